/// Every decision that the daemon makes: the small machines of this module, composed.
///
/// It reads no clock and touches nothing. Events go in with their time, orders come out, and `deadline` says when
/// it next needs `Event.timePassed`.
package struct SessionMachine {
    package private(set) var configuration: Configuration
    private var lifecycle = Lifecycle.new
    private var enablement: Enablement
    private var sleep = Sleep.awake
    private var activity: ActivityMonitor
    private var count: IdleCount
    private var protection: Protection
    private var lock: Lock
    private var pending = PendingRequests()
    private var outputs = Outputs()

    /// `canWitness`: the X server has the RECORD extension. `sealed`: the rules that an earlier daemon left sealed.
    package init(_ configuration: Configuration, canWitness: Bool, sealed: [String], at now: Instant) {
        self.configuration = configuration
        protection = Protection(configuration, sealed: sealed)
        lock = Lock(canWitness: canWitness)
        enablement = configuration.startDisabled ? .disabled(until: nil) : .enabled
        activity = ActivityMonitor(configuration, at: now)
        count = IdleCount(configuration, at: now)
    }

    package mutating func handle(_ event: Event, at now: Instant) -> [Effect] {
        var context = outputs.beginEvent(at: now, configuration: configuration, idle: now - count.lastInput)
        if case .new = lifecycle { start(&context) }
        // Late input does not undo a lock.
        if !event.bearsOnPastDeadlines { advance(&context) }
        apply(event, &context)
        advance(&context)
        return outputs.endEvent(context, levels: levels(at: now))
    }

    package var deadline: Instant? {
        switch lifecycle {
        case .stopped:
            return nil
        case .stopping(let stop):
            return .earliest(stop.deadline, count.stepQueueDeadline)
        case .new, .running:
            return .earliest(
                activity.deadline, count.deadline(in: countMode), lock.deadline(under: configuration),
                protection.deadline, enablement.pauseEnd,
                outputs.levels.holdsSleep ? sleep.releaseAt : nil)
        }
    }

    /// Whether `Event.idleSampled` should come before anything else that happens now.
    package func wantsSample(at now: Instant) -> Bool {
        if case .new = lifecycle { return true }
        return activity.wantsSample(at: now) || count.wantsSample(in: countMode, at: now)
    }

    package func status(at now: Instant) -> Status {
        Status(
            state: lockState ?? count.state, isEnabled: enablement.isEnabled, idle: now - count.lastInput,
            remaining: countMode == .everything ? count.remaining(at: now) : nil, timeout: count.timeout,
            isConfirmed: lock.isConfirmed, inhibitors: configuration.heedsInhibitors ? count.inhibitors.all : [],
            cleared: protection.cleared, sealed: protection.sealed, disabledFor: enablement.pauseEnd.map { $0 - now },
            lockError: lock.error,
            problems: configuration.problems)
    }

    /// Nothing is under way but the count.
    package var isAtRest: Bool { !awaitsPerson && pending.isEmpty }

    private var awaitsPerson: Bool { count.state != .active || !lock.isIdle }
    private var lockState: State? { lock.state }
    private var isLockingOrLocked: Bool { lockState == .locking || lockState == .locked }

    private var countMode: IdleCount.Mode {
        guard enablement.isEnabled else { return .off }
        return lockState == nil ? .everything : .stepsOnly
    }

    private func levels(at now: Instant) -> Outputs.Levels {
        Outputs.Levels(
            inputSelection: activity.selection,
            holdsSleep: configuration.onSleep == .lock && sleep.mayBeHeld(isLockPending: lock.isPending, at: now),
            lockedHint: lock.setsLockedHint, idleHint: count.isAway && lifecycle.isRunning)
    }

    private mutating func apply(_ event: Event, _ context: inout EventContext) {
        let now = context.now
        switch event {
        case .timePassed: break
        case .inputHeard(let input): hear(input, &context)
        case .idleSampled(let sample): read(sample, &context)
        case .saverActivated(let notice): saverActivated(notice, &context)
        case .windowsSeen(let windows): protection.see(windows, &context)
        case .windowsClosed(let ids): protection.forget(ids, &context)
        case .windowUsed(let id): protection.use(id, at: now)
        case .pointerFound(let ids): protection.pointerFound(over: ids, context)
        case .coverClicked(let id):
            if lifecycle.isRunning, !isLockingOrLocked, protection.click(id, &context) { demandLock(.reveal, &context) }
        case .serverSynced(let didAnswer): pending.serverSynced(didAnswer: didAnswer, &context)
        case .displayProbed(let probe): probed(probe, &context)
        case .processEnded(let job, let exit):
            lock.processEnded(job, exit, at: now)
            count.processEnded(job, exit)
            protection.processEnded(job, exit, &context)
        case .grabsWitnessed(let reports): lock.witnessed(reports, &context)
        case .followedProcessEnded(let pid, let exit): lock.followedProcessEnded(pid, exit, at: now)
        case .processesFound(let found): lock.heirsFound(found, &context)
        case .lockerSignalled, .displayChanged: lock.probeSoon(at: now)
        case .lockDemanded(let reason): demandLock(reason, &context)
        case .unlockDemanded: lock.requestUnlock(.logind, at: now)
        case .lockedHintChanged(let isSet):
            lock.setHint(isSet, at: now)
            if isSet, lock.isIdle { demandLock(.adopted, &context) }
        case .desktopInspected(let facts): count.desktopAnswered(facts.inhibitors(under: configuration))
        case .inhibitorsChanged(let source, let list):
            count.setInhibitors(list, where: { $0.source == source }, &context)
        case .sleepAnnounced(let limit): prepareForSleep(limit: limit, &context)
        case .resumed(let slept, let sample): resume(slept: slept, sample: sample, &context)
        case .requested(let request, let client): serve(request, for: client, &context)
        case .clientEnded(let id): count.setInhibitors([], where: { $0.source == .program && $0.key == id }, &context)
        case .reconfigured(let new): reconfigure(new, &context)
        case .terminated(let reason): stop(reason, by: nil, &context)
        }
    }

    /// Does all that is due. Each stage takes the result of the one that must come before it.
    private mutating func advance(_ context: inout EventContext) {
        guard lifecycle.isRunning else { return advanceStop(&context) }
        let mode = endPauseIfDue(&context)
        let absence = count.advance(in: mode, pointer: activity.pointer, &context)
        let windows = advanceWindows(after: absence, &context)
        let lockProgress = lock.advance(
            areWindowsCovered: windows.areSettled,
            sleepReleaseAt: configuration.onSleep == .lock ? sleep.releaseAt : nil, &context)
        let pace = count.finishAdvance(isLocking: lockProgress.state == .locking, &context)
        activity.advance(at: pace, isExpectant: windows.awaitInput || !lockProgress.isIdle, context)
        pending.answerFinished(windows: windows, lock: lockProgress, isEnabled: mode != .off, &context)
    }

    private mutating func advanceWindows(
        after absence: IdleCount.Progress, _ context: inout EventContext
    ) -> Protection.Progress {
        if absence.timedOut { protection.clearAll(.idle, &context) }
        if absence.isLockDue { demandLock(.timeout, &context) }
        return protection.advance(isCounting: enablement.isEnabled, &context)
    }
}

// MARK: - Input

extension SessionMachine {
    private mutating func hear(_ input: Input, _ context: inout EventContext) {
        let finding = activity.hear(input, at: context.now)
        if input == .motion, case .person = finding { protection.pointerMoved(&context) }
        credit(finding, &context)
    }

    private mutating func read(_ sample: IdleSample, _ context: inout EventContext) {
        count.follow(sample.saverTimes, under: configuration)
        let finding = activity.read(sample, at: context.now)
        // Only the pointer's place shows a person in a sample.
        if case .person = finding { protection.pointerMoved(&context) }
        credit(finding, &context)
        count.inhibitIfSaverIsOff(&context)
        if activity.isCornerLockDue(lastInput: count.lastInput, context) { demandLock(.corner, &context) }
    }

    private mutating func credit(_ finding: ActivityMonitor.Finding?, _ context: inout EventContext) {
        switch finding {
        case .person: personArrived(&context)
        case .pastInput(let moment): count.credit(inputAt: moment, in: countMode)
        // A release restores nothing: it may be the end of the shortcut that asked for the lock.
        case .release: count.credit(inputAt: context.now, in: .off)
        case .softwareReset(let moment): count.postpone(from: moment, &context)
        case nil: break
        }
    }

    private mutating func personArrived(_ context: inout EventContext) {
        let wasHeldByLock = lockState != nil
        lock.inputHeard(&context)
        if wasHeldByLock, lockState == nil { context.report(.active) }
        restartCount(&context)
        if !isLockingOrLocked { protection.restoreIdle(context) }
    }

    private mutating func restartCount(_ context: inout EventContext) {
        count.credit(inputAt: context.now, in: .off)
        takeCountBack(&context)
    }

    private mutating func takeCountBack(_ context: inout EventContext) {
        if count.state == .grace { protection.restoreIdle(context) }
        count.takeBack(&context)
    }

    private mutating func saverActivated(_ notice: SaverNotice, _ context: inout EventContext) {
        if notice.asksForLock {
            demandLock(.screensaver, &context)
        } else if !notice.isForced, configuration.followsServer {
            // The server's own timeout may be one that `xset s` has shortened since it was last read.
            context.desktop(.sampleIdle)
        }
    }
}

// MARK: - The lock, and sleep

extension SessionMachine {
    private mutating func demandLock(_ reason: LockReason, _ context: inout EventContext) {
        guard lifecycle.isRunning, lock.demand(reason, &context) else { return }
        count.yieldToLock(&context)
        if !lock.isFailedClosed { outputs.showMessage(nil, &context) }
        protection.clearAll(.lock, &context)
    }

    private mutating func probed(_ probe: DisplayProbe?, _ context: inout EventContext) {
        guard lifecycle.isRunning else { return }
        if let probe, let locker = Scene(probe: probe, configuration: configuration).lockScreen {
            count.spareNotifier(locker.client.job)
            if lock.isIdle { return demandLock(.adopted, &context) }
        }
        let probed = lock.probed(probe, isBeforeSleep: sleep.isAnnounced, &context)
        switch probed.result {
        case .sentEscape:
            activity.expectFakeInput(at: context.now)
        case .proven:
            // Another program may lock after the user has come back to a command that locked nothing.
            if count.state != .active { protection.clearAll(.lock, &context) }
            count.yieldToLock(&context)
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
        case .unlocked(let isAuthenticated):
            outputs.showMessage(nil, &context)
            restartCount(&context)
            protection.restoreAll(sparing: isAuthenticated ? .nothing : .allSeals, context)
        case .ended:
            // It may have been a lock that X cannot see, or a slow script that locked nothing.
            count.retry(from: context.now)
            protection.restoreAll(sparing: .allSeals, untilInput: true, context)
        case .abandoned:
            protection.restoreAll(sparing: .allSeals, untilInput: count.state == .grace, context)
        case .failed(let text, let isClosed):
            count.retry(from: context.now)
            protection.clearAll(.failure(text), &context)
            outputs.showMessage(isClosed ? .failedClosed(text) : .alarm("The screen is not locked: \(text)."), &context)
            pending.fail(.lock, because: text, &context)
        }
    }

    private mutating func prepareForSleep(limit: Duration, _ context: inout EventContext) {
        sleep.announce(limit: limit, &context)
        lock.noteSleep(at: context.now)
        if configuration.onSleep == .lock { demandLock(.sleep, &context) }
    }

    private mutating func resume(slept: Duration, sample: IdleSample?, _ context: inout EventContext) {
        guard let wake = sleep.wake(after: slept, &context) else { return }
        lock.resumed(from: wake, context)
        credit(activity.wake(sample, slept: slept, at: context.now), &context)
        count.woke(at: context.now)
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

// MARK: - Requests

extension SessionMachine {
    private mutating func serve(_ request: Request, for client: Client, _ context: inout EventContext) {
        let answer: Answer
        if !lifecycle.isRunning {
            answer = .now(.error(.failed, "the daemon is exiting"))
        } else if let forbidden = configuration.prohibition(
            of: request, isEnabled: enablement.isEnabled, isFailedClosed: lock.isFailedClosed)
        {
            answer = .forbidden(forbidden)
        } else {
            answer = grant(request, to: client, &context)
        }
        pending.take(answer, to: request, from: client, &context)
    }

    private mutating func grant(_ request: Request, to client: Client, _ context: inout EventContext) -> Answer {
        switch request {
        case .enable: enable(by: client, &context)
        case .disable(let duration): disable(for: duration, by: client, &context)
        case .toggle where enablement.isEnabled: disable(for: nil, by: client, &context)
        case .toggle: enable(by: client, &context)
        case .lock where lock.isPending(on: client.job):
            lock.noteLoopback(.certain, at: context.now)
            return .now(.error(.failed, "the lock command cannot be xlull --lock"))
        case .lock: demandLock(.request, &context)
        case .unlock: lock.requestUnlock(.request, at: context.now)
        case .reset: personArrived(&context)
        case .clear: protection.clearAll(.request, &context)
        case .restore where isLockingOrLocked:
            return .now(.error(.failed, "windows are not restored while the screen is locked"))
        case .restore:
            let keptAny = protection.restoreAll(sparing: .policySeals, context)
            if keptAny { return .forbidden("showing a window without an unlock") }
        case .inhibit(let name, let reason):
            let inhibitor = Inhibitor(source: .program, name: name, reason: reason, key: client.id)
            count.setInhibitors([inhibitor], where: { _ in false }, &context)
            return .now(.inhibiting)
        case .status: return .now(.status(status(at: context.now)))
        case .watch: return .now(.watching(status(at: context.now)))
        case .reload: return .afterReload
        case .exit: stop(.request, by: client, &context)
        }
        return .whenDone
    }

    private mutating func enable(by client: Client?, _ context: inout EventContext) {
        let wasDisabled = !enablement.isEnabled
        enablement = .enabled
        if wasDisabled { context.report(.enabled(by: client)) }
        guard configuration.policy.timeout == nil else { return }
        restartCount(&context)
        if wasDisabled { protection.restartCounts(context) }
    }

    private mutating func disable(for duration: Duration?, by client: Client, _ context: inout EventContext) {
        let limit = configuration.policy.latestPauseEnd(lastInput: count.lastInput, now: context.now)
        enablement.disable(until: duration.map { context.now + $0 }, limit: limit)
        context.report(.disabled(for: enablement.pauseEnd.map { max($0 - context.now, .zero) }, by: client))
        takeCountBack(&context)
    }

    private mutating func endPauseIfDue(_ context: inout EventContext) -> IdleCount.Mode {
        if context.hasReached(enablement.pauseEnd) { enable(by: nil, &context) }
        return countMode
    }
}

// MARK: - Starting, reloading and stopping

extension SessionMachine {
    private mutating func start(_ context: inout EventContext) {
        lifecycle = .running
        context.desktop(.setInterests(DesktopInterests(configuration)))
        let problems = configuration.problems
        context.report(.started(timeout: count.timeout, policy: configuration.policy.source, problems: problems))
        if !enablement.isEnabled { context.report(.disabled(for: nil, by: nil)) }
        if let first = problems.first {
            let more = problems.count > 1 ? " (and \(problems.count - 1) more: see xlull --check)" : ""
            outputs.showMessage(.alarm("xlull: \(first)\(more)"), &context)
        }
        // An earlier daemon may have left a lock screen up.
        context.desktop(.probeDisplay(.windowsIfGrabbed))
    }

    private mutating func reconfigure(_ new: Configuration, _ context: inout EventContext) {
        configuration = new
        context.configuration = new
        context.desktop(.setInterests(DesktopInterests(new)))
        count.configure(new)
        protection.reconfigure(&context)
        lock.probeSoon(at: context.now)
        if !lock.isFailedClosed { outputs.showMessage(nil, &context) }
        context.report(.reloaded(timeout: count.timeout))
        let limit = new.policy.latestPauseEnd(lastInput: count.lastInput, now: context.now)
        enablement.shortenPause(to: new.policy.allowDisable ? limit : context.now)
    }

    /// Puts back all that xlull has changed. A lock screen stays.
    private mutating func stop(_ reason: StopReason, by client: Client?, _ context: inout EventContext) {
        guard lifecycle.isRunning else { return }
        lifecycle = .stopping(Lifecycle.Stop(reason, by: client, at: context.now))
        count.stop(&context)
        lock.withdraw(&context)
        protection.withdraw(&context)
        pending.fail(.lock, because: "the daemon exited before the lock was proven", &context)
    }

    private mutating func advanceStop(_ context: inout EventContext) {
        guard case .stopping(let stop) = lifecycle else { return }
        guard count.finishUndoing(isOutOfTime: context.hasReached(stop.deadline), &context) else { return }
        lifecycle = .stopped
        context.report(.stopped(stop.reason, by: stop.client))
        pending.answerAll(&context)
        context.order(.quit(stop.exitStatus(under: configuration.policy)))
    }
}
