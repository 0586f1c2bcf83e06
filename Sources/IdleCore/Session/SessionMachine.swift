/// Makes every decision of the daemon, by composing the small state machines of this module.
///
/// It reads no clock and does no I/O. Events go in with their time, orders come out, and `deadline` says when it next
/// needs `Event.timePassed`.
package struct SessionMachine {
    package internal(set) var configuration: Configuration
    /// True if `xlull-start` will start a successor when this daemon ends.
    package var isKept: Bool = false
    /// The time up to which all news of processes and buses has been handled, or nil if none is ever late. A slow X
    /// server can keep the daemon from reading that news for seconds.
    package var heardUntil: Instant?
    var lifecycle = Lifecycle.new
    var succession: Succession?
    var enablement: Enablement
    var sleep = Sleep()
    var activity: ActivityMonitor
    var count: IdleCount
    var protection: Protection
    var lock: Lock
    var killer = Killer()
    var secondStage = SecondStage()
    var xsetTimeout = XsetTimeout()
    /// The locker whose last run has not shown that a password was given.
    var doubtfulLocker: LockMethod?
    var desktopLockers = DesktopLockers()
    var suspendsSaver = false
    var service = SaverService()
    var pending = PendingRequests()
    var outputs: Outputs

    /// `canWitness` is true if the X server has the RECORD extension. `sealed` has the names of the rules that an
    /// earlier daemon left sealed. `waiting` has the events that came while the daemon was starting, and have yet to be
    /// handled. The first probe needs their news of the desktop, or it would take a blank screen for a lock to adopt.
    package init(
        _ configuration: Configuration, canWitness: Bool, sealed: [String], waiting: [Event] = [],
        inheriting inheritance: Inheritance? = nil, at now: Instant
    ) {
        self.configuration = configuration
        succession = inheritance.map(Succession.due)
        outputs = Outputs(after: inheritance?.notes)
        for case .desktopLockerChanged(let locker) in waiting { desktopLockers.note(locker) }
        protection = Protection(configuration, sealed: sealed)
        lock = Lock(canWitness: canWitness)
        enablement = configuration.startDisabled ? .disabled(until: nil) : .enabled
        activity = ActivityMonitor(configuration, at: now)
        count = IdleCount(configuration, at: now)
    }

    package mutating func handle(_ event: Event, at now: Instant) -> [Effect] {
        var context = outputs.beginEvent(
            at: now, configuration: configuration, idle: now - count.lastInput, idleness: idleness(at: now))
        context.desktopLocker = desktopLocker
        context.isProbesAnswer = event.answersProbe
        switch lifecycle {
        case .new: start(&context)
        case .running, .stopping: break
        case .stopped: return []
        }
        // Deadlines that have passed are handled before most events, so that late input does not undo a
        // lock that is due.
        if !event.bearsOnPastDeadlines { advance(&context) }
        apply(event, &context)
        advance(&context)
        if context.hasReached(outputs.aliveAt), lifecycle.isRunning, !context.hasReported {
            context.report(
                .alive(state, isEnabled: enablement.isEnabled, timeout: count.timeout, policy: configuration.policy))
        }
        return outputs.endEvent(context, levels: levels(at: now))
    }

    package var deadline: Instant? {
        switch lifecycle {
        case .stopped:
            return nil
        case .stopping(let stop):
            return .earliest(stop.deadline, count.stepQueueDeadline, stop.hasWithdrawn ? nil : lock.probeDeadline)
        case .new, .running:
            return .earliest(
                activity.deadline, count.deadline(in: countMode), lock.deadline(under: configuration),
                protection.deadline, enablement.pauseEnd, followUpDeadline, sleep.overAt, outputs.aliveAt,
                outputs.levels.holdsSleep ? sleep.releaseAt : nil, sleep.isAnnounced ? service.closingUntil : nil)
        }
    }

    /// Whether `Event.idleSampled` should come before anything else that happens now.
    package func wantsSample(at now: Instant) -> Bool {
        if case .new = lifecycle { return true }
        return activity.wantsSample(at: now) || count.wantsSample(in: countMode, at: now)
    }

    package func status(at now: Instant) -> Status {
        Status(
            state: state, isEnabled: enablement.isEnabled,
            idle: now - count.lastInput,
            remaining: countMode == .everything ? count.remaining(at: now) : nil, timeout: count.timeout,
            isConfirmed: lock.isConfirmed, inhibitors: configuration.heedsInhibitors ? count.inhibitors.heeded : [],
            cleared: protection.cleared, sealed: protection.sealed, disabledFor: enablement.pauseEnd.map { $0 - now },
            lockError: lock.error?.text,
            problems: configuration.problems)
    }

    /// The problems that keep a running daemon from locking, whatever its settings are.
    package var findings: [Finding] {
        var findings = lock.error.map { [Finding(.lockFailed, "the last lock failed: \($0.text)")] } ?? []
        if lockState == .grace { findings.append(Finding(.lockFailed, "the lock command has locked nothing")) }
        if state == .locked, !lock.isConfirmed {
            findings.append(Finding(.lockUnproven, "the screen is said to be locked, and no lock screen is seen"))
        }
        if !enablement.isEnabled {
            findings.append(Finding(.disabled, "the daemon is disabled", fix: "Run xlull --enable"))
        }
        return findings
    }

    /// Whether xlull is disabled. The daemon passes this on to the xautolock line that would take its place.
    package var pause: Enablement { enablement }

    /// Sets up the state, before the first event, when one line of a pair takes over as the daemon from the other. The
    /// imitated program would have been counting all along, so the idle count starts at `idle`.
    package mutating func takeOver(_ takeover: Takeover, idle: Duration, at now: Instant) {
        count = IdleCount(configuration, at: now - min(idle, now.sinceBoot))
        enablement = takeover.pause ?? enablement
        limitPause(at: now)
    }

    package var hasStopped: Bool {
        if case .stopped = lifecycle { true } else { false }
    }

    /// True if nothing is under way except the idle count.
    package var isAtRest: Bool { !awaitsPerson && pending.isEmpty }

    private var awaitsPerson: Bool { count.state != .active || !lock.hasNoEpisode }
    var desktopLocker: DesktopLocker? { desktopLockers.current(expecting: configuration.desktopLocker) }
    var lockState: State? { lock.state }
    private var state: State { lockState ?? (lock.isPresumed ? .locked : count.state) }
    var isLockingOrLocked: Bool { lockState == .locking || lockState == .locked }
    var mayBeLocked: Bool { isLockingOrLocked || lock.isPresumed }

    private var desk: StepSituation.Desk {
        lockState == .locking ? .locking : lock.isConfirmed ? .locked : mayBeLocked ? .unproven : .open
    }

    var countMode: IdleCount.Mode {
        guard enablement.isEnabled, stopReason == nil else { return .off }
        let mayLock = lockState == nil || (lockState == .grace && configuration.repeatLocker)
        return mayLock && count.timeout != nil ? .everything : .stepsOnly
    }

    package func idleness(at now: Instant) -> Idleness {
        Idleness(
            time: now - count.lastPerson, isExact: !activity.isRestingFromPerson(at: now),
            limit: enablement.isEnabled ? count.idleLimit : nil)
    }

    private func levels(at now: Instant) -> Outputs.Levels {
        let awaitsLock = configuration.onSleep == .lock || lock.isAwaitedBySleep
        let isSleepEarly = awaitsLock && (lock.isPending || service.closingUntil != nil)
        // IdleHint is not set just before the lock command runs, because logind's work on it would slow the
        // locker's start.
        let isIdleHintDue = count.isAway && (outputs.levels.idleHint || !lock.isAboutToRunCommand)
        let desktop = desktopLocker
        let isServiceDesktops = [desktop?.profile, configuration.desktopLocker].contains {
            $0?.desktop?.ownsService == true
        }
        return Outputs.Levels(
            inputSelection: activity.selection, notice: configuration.notice,
            banner: desktop?.isActive == true ? nil : count.banner(foretelling: protection.actionAtTimeout),
            longestIdle: count.timeout, followsPower: configuration.needsPower,
            holdsSleep: (awaitsLock || configuration.beforeSleep != nil)
                && sleep.mayBeHeld(isEarly: isSleepEarly, at: now),
            // The hints are cleared when the daemon exits, because nothing would clear them after the unlock.
            lockedHint: lock.setsLockedHint && lifecycle.isRunning, idleHint: isIdleHintDue && lifecycle.isRunning,
            claimsService: !configuration.leavesServiceToLocker && !isServiceDesktops,
            isSaverActive: service.isActive)
    }

    private mutating func apply(_ event: Event, _ context: inout EventContext) {
        let now = context.now
        switch event {
        case .timePassed: break
        case .inputHeard(let input): hear(input, &context)
        case .idleSampled(let sample): read(sample, &context)
        case .saverActivated(let cause): saverActivated(by: cause, &context)
        case .saverReset: saverWasReset(&context)
        case .screenWoken: activity.expectFakeInput(at: now)
        case .windowsSeen(let windows):
            protection.see(windows, &context)
            reconcileWindows()
        case .windowsClosed(let ids): protection.forget(ids, &context)
        case .windowUsed(let id): protection.use(id, at: now)
        case .pointerFound(let ids): protection.pointerFound(over: ids, context)
        case .coverClicked(let id): click(id, hasPolkit: true, &context)
        case .serverSynced(let didAnswer): pending.serverSynced(didAnswer: didAnswer, &context)
        case .displayProbed(let probe):
            probed(probe, &context)
            finishSuccession(&context)
        case .processEnded(let job, let exit):
            lock.processEnded(job, exit, at: now)
            count.processEnded(job, exit, &context)
            sleep.processEnded(job, exit)
            if let id = protection.processEnded(job, exit, &context) { click(id, hasPolkit: false, &context) }
        case .outputCaptured(let job, let output): count.outputCaptured(job, output)
        case .keyboardGranted, .xscreensaverChanged: lock.lookForLockScreen(at: now)
        case .grabsWitnessed(let reports): lock.witnessed(reports, &context)
        case .followedProcessEnded(let pid, let exit): lock.followedProcessEnded(pid, exit, at: now)
        case .followedProcessIsZombie(let pid): lock.followedProcessIsZombie(pid)
        case .processesFound(let found): lock.processesFound(found, &context)
        case .lockerSignalled, .displayChanged: lock.probeSoon(at: now)
        case .xssLockSought(let isRunning): lock.isBesideXSSLock = isRunning
        case .lockDemanded(let reason): demandSharedLock(reason, &context)
        case .unlockDemanded: requestUnlock(.logind, &context)
        case .lockedHintChanged(let isSet): changeSigns(&context) { $0.setHint(isSet, &$1) }
        case .desktopLockerChanged(let locker):
            desktopLockers.note(locker)
            context.desktopLocker = desktopLocker
            changeSigns(&context) { $0.desktopChanged(&$1) }
        case .desktopHeardRequest: lock.desktopHeardRequest(context)
        case .desktopDismissed: lock.desktopDismissed(at: now)
        case .lockedHintFound: lock.hintFound(&context)
        case .sessionMayBeShared: lock.distrustHint()
        case .sessionSwitched(let isInFront): sessionSwitched(isInFront: isInFront, &context)
        case .desktopInspected(let facts):
            count.desktopAnswered(facts, hearsBus: service.hearsFilms, &context)
        case .resetSuspectsFound(let found): count.judgeReset(given: found, hearsBus: service.hearsFilms, &context)
        case .serviceChanged(let isServing): service.isServing = isServing
        case .desktopInhibitorsChanged(let areHeard): service.hearsDesktop = areHeard
        case .heartbeat(let name): count.postpone(from: now, for: .heartbeat(from: name), &context)
        case .inhibitorsChanged(let source, let list):
            count.setInhibitors(list, where: { $0.source == source }, &context)
        case .powerChanged(let isOnBattery): count.powerChanged(isOnBattery: isOnBattery, &context)
        case .sleepAnnounced(let limit): prepareForSleep(limit: limit, &context)
        case .resumed(let slept, let sample): resume(slept: slept, sample: sample, &context)
        case .requested(let request, let client): receive(request, from: client, &context)
        case .clientEnded(let id): count.setInhibitors([], where: { $0.source == .program && $0.key == id }, &context)
        case .reconfigured(let new, let change): reconfigure(new, after: change, &context)
        case .terminated(let reason): stop(reason, by: nil, &context)
        }
    }

    /// Does everything that is due. Each stage takes the result of the stage that must come before it.
    private mutating func advance(_ context: inout EventContext) {
        guard lifecycle.isRunning else { return advanceStop(&context) }
        let mode = endPauseIfDue(&context)
        if context.hasReached(sleep.overAt) { sleep.stopWaitingForLogind(&context) }
        advanceXsetTimeout(&context)
        let absence = count.advance(in: mode, desk: desk, pointer: activity.pointer, &context)
        let windows = advanceWindows(after: absence, &context)
        if windows.needsProbe { lock.requestProbe(&context) }
        if windows.areSettled { advanceSuccession(&context) }
        let lockProgress = lock.advance(
            areWindowsCovered: windows.areSettled && succession == nil,
            sleepReleaseAt: configuration.onSleep == .lock ? sleep.releaseAt : nil, &context)
        advanceFollowUps(&context)
        suspendSaverWhileInhibited(&context)
        service.follow(lock, isBeforeSleep: sleep.isAnnounced, at: context.now)
        let pace = count.finishAdvance(
            keepsNotifier: lockProgress.state == .locking || lock.isOfUnknownOrigin, &context)
        activity.advance(
            at: pace, isExpectant: windows.awaitInput || !lockProgress.hasNoEpisode || lock.isPresumed, context)
        pending.answerFinished(windows: windows, lock: lockProgress, isEnabled: mode != .off, &context)
    }

    private mutating func advanceWindows(
        after absence: IdleCount.Progress, _ context: inout EventContext
    ) -> Protection.Progress {
        if absence.timedOut { protection.clearAll(.idle, &context) }
        if absence.isLockDue {
            if configuration.repeatLocker { count.retry(from: context.now) }
            demandLock(.timeout, &context)
        }
        let circumstances = Protection.Circumstances(
            isEnabled: enablement.isEnabled,
            isForetelling: count.showsBanner && count.state != .active
                && (configuration.grace > .zero || configuration.neverLocks
                    || configuration.rules.contains { $0.action == .close }),
            isLocked: mayBeLocked, areGrabsLockers: lock.isConfirmed || context.desktopLocker?.isActive == true)
        return protection.advance(in: circumstances, &context)
    }
}
