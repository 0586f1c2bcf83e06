/// The lock, and the sleeps and switches that call for one.
extension SessionMachine {
    mutating func demandLock(_ reason: LockReason, requiring method: LockMethod? = nil, _ context: inout EventContext) {
        if configuration.neverLocks, lock.isIdle, reason != .reveal, reason != .adopted {
            return protection.clearAll(.idle, &context)
        }
        guard lifecycle.isRunning, lock.demand(reason, requiring: method, &context) else { return }
        if reason == .adopted, count.state == .warning { secondStage.expect(at: count.timeoutAt, configuration) }
        killer.arm(at: context.now)
        count.yieldToLock()
        if !lock.isFailedClosed { outputs.showMessage(nil, &context) }
        protection.clearAll(.lock, &context)
    }

    /// For a request that xss-lock hears too. Beside the real one, a line that was xautolock's leaves it to that.
    mutating func demandSharedLock(_ reason: LockReason, _ context: inout EventContext) {
        let mayLeaveIt = configuration.isLike(.xautolock) && !configuration.isLike(.xssLock)
        lock.isBesideXSSLock = false
        if mayLeaveIt, configuration.policy.written.isEmpty { context.order(.findXSSLock) }
        demandLock(reason, &context)
    }

    mutating func probed(_ probe: DisplayProbe?, _ context: inout EventContext) {
        guard lifecycle.isRunning else { return lifecycle.probed(probe) }
        let scene = probe.map { Scene(probe: $0, configuration: configuration, desktop: context.desktopLocker) }
        if let locker = scene?.lockScreen {
            count.spareNotifier(locker.client.job)
            if lock.isIdle { return demandLock(.adopted, &context) }
        }
        if lock.isIdle, scene?.showsDesktopLock(isHintUp: lock.isHintUp) == true {
            return demandLock(.adopted, &context)
        }
        let wasPresumed = lock.isPresumed
        let probed = lock.probed(probe, isBeforeSleep: sleep.isAnnounced, &context)
        if wasPresumed, !lock.isPresumed { protection.restoreIdle(context) }
        if let scene { protection.probed(scene, isLocked: lock.isConfirmed || scene.showsDesktopScreen, &context) }
        switch probed.result {
        case .tookStep(let fakesInput):
            if fakesInput { activity.expectFakeInput(at: context.now) }
        case .proven(let fakesInput):
            if fakesInput { activity.expectFakeInput(at: context.now) }
            // Another program may lock after the user has come back to a command that locked nothing.
            if count.state != .active { protection.clearAll(.lock, &context) }
            count.yieldToLock()
            outputs.showMessage(nil, &context)
        case .concluded(let outcome, _):
            conclude(outcome, &context)
        case nil:
            break
        }
        if let reason = probed.unmetDemand { demandLock(reason, &context) }
    }

    private mutating func conclude(_ outcome: Lock.Outcome, _ context: inout EventContext) {
        switch outcome {
        case .unlocked(let ending, let authors, let method):
            outputs.showMessage(nil, &context)
            // The time under the lock was no absence from an open desk.
            count.lastPerson = context.now
            restartCount(&context)
            // A fingerprint or logind's Unlock is no input, and would leave a blank screen blank.
            context.desktop(.wakeScreen)
            // The kernel does not tell who sent a signal, and the user's own hook is no stand-in for a password.
            let mayBeUsersDoing = ending == .authenticated(.signal) && outputs.hasRunUsersCommand
            let spared = Protection.Spared(after: ending, ofLockBy: mayBeUsersDoing ? [] : authors)
            protection.restoreAll(sparing: spared, context)
            if let method { doubtfulLocker = ending == .unknown || !authors.contains(method) ? method : nil }
        case .ended:
            // It may have been a lock that X cannot see, or a slow script that locked nothing.
            count.retry(from: context.now)
            protection.restoreAll(sparing: .allSeals, untilInput: true, context)
        case .abandoned:
            protection.restoreAll(sparing: .allSeals, untilInput: count.state == .grace, context)
        case .failed(let error, let isClosed):
            count.retry(from: context.now)
            protection.clearAll(.failure, &context)
            outputs.showMessage(isClosed ? .failedClosed(error) : .notLocked(error), &context)
            pending.fail(.lock, because: error.text, &context)
        }
    }

    /// The count runs on under a presumed lock, and the windows come back without a password, as they do in the grace.
    mutating func changeSigns(_ context: inout EventContext, _ change: (inout Lock, inout EventContext) -> Void) {
        let wasPresumed = lock.isPresumed
        change(&lock, &context)
        if lock.isPresumed { protection.clearAll(.presumedLock, &context) }
        if wasPresumed, !lock.isPresumed, !count.isAway { protection.restoreIdle(context) }
    }

    /// A click on a cover, which may call for a locker. A locker that has not lifted the seal gives way to the next,
    /// whether it failed, locked nothing, or ended in a way that xlull cannot read.
    mutating func click(_ id: WindowID, hasPolkit: Bool, _ context: inout EventContext) {
        guard lifecycle.isRunning, !isLockingOrLocked, let rule = protection.click(id, hasPolkit: hasPolkit, &context)
        else { return }
        let named =
            rule.lockers ?? [context.lockers.first, configuration.plainLocker.map { .command($0) }].compactMap { $0 }
        let lockers = named.filter { $0 != .desktop || context.desktopLocker?.isAtHand == true }
        let locker = lockers.first { $0 != doubtfulLocker } ?? lockers.first ?? named.first
        doubtfulLocker = locker
        demandLock(.reveal, requiring: locker, &context)
    }

    mutating func sessionSwitched(isInFront: Bool, _ context: inout EventContext) {
        if isInFront { activity.expectServerReset(at: context.now) }
        if !isInFront, configuration.lockOnSwitch { demandLock(.sessionSwitch, &context) }
        lock.sessionSwitched(isInFront: isInFront, at: context.now)
    }

    mutating func prepareForSleep(limit: Duration, _ context: inout EventContext) {
        sleep.announce(limit: limit, &context)
        lock.noteSleep(context)
        if configuration.onSleep == .lock { demandLock(.sleep, &context) }
    }

    mutating func resume(slept: Duration, sample: IdleSample?, _ context: inout EventContext) {
        guard let wake = sleep.wake(after: slept, &context) else { return }
        lock.resumed(from: wake, context)
        credit(activity.wake(sample, slept: slept, at: context.now), &context)
        count.woke(slept: slept, &context)
        killer.woke(at: context.now)
        secondStage.cancel()
        // The timeout's command may be a suspend, which must not follow the wake at once.
        if configuration.repeatLocker, !lock.isIdle || configuration.onSleep == .lock { count.retry(from: context.now) }
        if lock.wasLoopback { return count.retry(from: context.now) }
        switch configuration.onSleep {
        case .lock:
            // What was started for this sleep is not started again, unless it was proven and may have gone since.
            if !wake.wasAnnounced || lock.isIdle || lock.isConfirmed { demandLock(.sleep, &context) }
        case .count:
            break
        case .restart:
            restartCount(&context)
            protection.restartCounts(context)
        }
    }
}
