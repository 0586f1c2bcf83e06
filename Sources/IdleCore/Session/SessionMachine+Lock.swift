/// The lock, and the sleeps and session switches that call for a lock.
extension SessionMachine {
    mutating func demandLock(_ reason: LockReason, requiring method: LockMethod? = nil, _ context: inout EventContext) {
        if configuration.neverLocks, lock.hasNoEpisode, reason != .reveal, reason != .adopted {
            return protection.clearAll(.idle, &context)
        }
        guard lifecycle.isRunning, lock.demand(reason, requiring: method, &context) else { return }
        if reason == .adopted, count.state == .warning { secondStage.expect(at: count.timeoutAt, configuration) }
        killer.arm(at: context.now)
        count.yieldToLock()
        if !lock.isFailedClosed { outputs.showMessage(nil, &context) }
        protection.clearAll(.lock, &context)
    }

    /// Demands a lock for a request that xss-lock receives too. If xlull imitates only xautolock and the real xss-lock
    /// is running, the locking is left to xss-lock.
    mutating func demandSharedLock(_ reason: LockReason, _ context: inout EventContext) {
        let mayLeaveIt = configuration.isLike(.xautolock) && !configuration.isLike(.xssLock)
        lock.isBesideXSSLock = false
        if mayLeaveIt, configuration.policy.written.isEmpty { context.order(.findXSSLock) }
        demandLock(reason, &context)
    }

    mutating func probed(_ probe: DisplayProbe?, _ context: inout EventContext) {
        guard lifecycle.isRunning else { return probedWhileStopping(probe, &context) }
        let scene = probe.map { Scene(probe: $0, configuration: configuration, desktop: context.desktopLocker) }
        if let locker = scene?.lockScreen {
            count.spareNotifier(locker.client.job)
            if lock.hasNoEpisode { return demandLock(.adopted, &context) }
        }
        if lock.hasNoEpisode, scene?.showsDesktopLock(isHintUp: lock.isHintUp) == true {
            return demandLock(.adopted, &context)
        }
        let wasPresumed = lock.isPresumed
        let probed = lock.probed(probe, isBeforeSleep: sleep.isAnnounced, heardUntil: heardUntil, &context)
        if wasPresumed, !lock.isPresumed { protection.restoreIdle(context) }
        if let scene { protection.probed(scene, isLocked: lock.isConfirmed || scene.showsDesktopScreen, &context) }
        switch probed.result {
        case .tookStep(let fakesInput):
            if fakesInput { activity.expectFakeInput(at: context.now) }
        case .proven(let fakesInput):
            if fakesInput { activity.expectFakeInput(at: context.now) }
            // The idle count may be running again: the lock command may have locked nothing, and another program may
            // lock after the user has come back.
            if count.state != .active { protection.clearAll(.lock, &context) }
            count.yieldToLock()
            outputs.showMessage(nil, &context)
        case .concluded(let outcome, _):
            conclude(outcome, &context)
        case nil:
            break
        }
        if let reason = probed.unmetDemand { demandLock(reason, &context) }
        settlePostponed(isServerStalled: probe == nil, &context)
    }

    private mutating func conclude(_ outcome: Lock.Outcome, _ context: inout EventContext) {
        switch outcome {
        case .unlocked(let ending, let authors, let method):
            outputs.showMessage(nil, &context)
            // The time under the lock must not be logged as an absence from an unlocked desk.
            count.lastPerson = context.now
            restartCount(&context)
            // An unlock by fingerprint or by logind's Unlock involves no input, so a blank screen would stay blank.
            context.desktop(.wakeScreen)
            // The kernel does not say who sent the signal that ended the locker. The user's own hook may have sent it,
            // and that must not count as a password.
            let mayBeUsersDoing = ending == .authenticated(.signal) && outputs.hasRunUsersCommand
            let spared = Protection.Spared(after: ending, ofLockBy: mayBeUsersDoing ? [] : authors)
            protection.restoreAll(sparing: spared, context)
            if let method { doubtfulLocker = ending == .unknown || !authors.contains(method) ? method : nil }
        case .ended:
            // The command may have run a lock that X cannot see, or may be a slow script that locked nothing.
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

    /// Applies a change to the signs of a lock, and clears or restores the windows to match. Under a presumed lock the
    /// idle count runs on, and the windows come back without a password, as they do in the grace.
    mutating func changeSigns(_ context: inout EventContext, _ change: (inout Lock, inout EventContext) -> Void) {
        let wasPresumed = lock.isPresumed
        change(&lock, &context)
        if lock.isPresumed { protection.clearAll(.presumedLock, &context) }
        if wasPresumed, !lock.isPresumed, !count.isAway { protection.restoreIdle(context) }
    }

    /// Handles a click on a cover, which may call for a locker. If a locker's last run did not lift the
    /// seal, the next locker is tried. That holds whether the run failed, locked nothing, or ended in a way
    /// that xlull cannot interpret.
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
        // The timeout's command may be a suspend, which must not run again straight after the wake.
        if configuration.repeatLocker, !lock.hasNoEpisode || configuration.onSleep == .lock {
            count.retry(from: context.now)
        }
        if lock.wasLoopback { return count.retry(from: context.now) }
        switch configuration.onSleep {
        case .lock:
            // A lock that was started for this sleep is not demanded again. A proven lock is the exception, because it
            // may have ended since the proof.
            if !wake.wasAnnounced || lock.hasNoEpisode || lock.isConfirmed { demandLock(.sleep, &context) }
        case .count:
            break
        case .restart:
            restartCount(&context)
            protection.restartCounts(context)
        }
    }
}
