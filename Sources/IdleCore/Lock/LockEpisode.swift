/// One lock, from the demand through every try to the unlock. docs/architecture.md has the diagram.
struct LockEpisode {
    enum Phase {
        /// The next try starts at this time, once the windows are covered.
        case awaitingCovers(notBefore: Instant)
        /// The command is about to start. This phase lasts only while some program holds a grab.
        case preparing
        case attempting(LockAttempt)
        case proven(ProvenLock)
        /// Every try has failed, and the shield keeps the screen shut.
        case failedClosed(retryFrom: Instant)
    }

    /// What the rest of the daemon knows when a probe comes.
    struct Circumstances {
        let isHintSet: Bool
        let isBeforeSleep: Bool
        let isInBackground: Bool
        let isLoggingOff: Bool
        let isBesideXSSLock: Bool
        let heardUntil: Instant
    }

    /// What came of a probe.
    enum Result: Equatable {
        /// A step has been taken to free a grab.
        case tookStep(fakingInput: Bool)
        case proven(fakingInput: Bool)
        /// The episode is over, unless it has failed closed.
        case concluded(Lock.Outcome, wasLoopback: Bool = false)
    }

    var phase: Phase
    var unlockRequest: UnlockRequest?
    /// When a program last told the desktop's lock screen to deactivate, which needs no password.
    var desktopDismissedAt: Instant?
    var tries: LockTries
    var evidence: LockEvidence
    var processes = LockerProcesses()
    var shield = Shield()
    var grabFreeing = GrabFreeing()
    var record: LockRecord
    /// True if a try of this round has found that the desktop's lock is switched off.
    var isDesktopSwitchedOff = false
    private var redraws = Redraws()

    init(_ tries: LockTries, canWitness: Bool, record: LockRecord, _ context: EventContext) {
        self.tries = tries
        self.record = record
        let letsDesktopGoFirst =
            tries.reason == .sleep && context.desktopLocker?.profile.quirks.contains(.goesFirstAtSleep) == true
        phase = .awaitingCovers(notBefore: context.now + (letsDesktopGoFirst ? LockTiming.desktopsHeadStart : .zero))
        evidence = LockEvidence(isAvailable: canWitness)
    }

    // MARK: Where it stands

    var firstProofAt: Instant? { record.firstProofAt }
    /// True if every try has failed, and only the shield has kept the screen shut since.
    var isFailedClosed: Bool { tries.hasGivenUp }

    var isAskedFor: Bool { tries.isAskedFor }

    var attempt: LockAttempt? {
        if case .attempting(let attempt) = phase { attempt } else { nil }
    }

    var provenLock: ProvenLock? {
        if case .proven(let lock) = phase { lock } else { nil }
    }

    /// True while whoever asked for the lock is still waiting for the result.
    var isPending: Bool {
        switch phase {
        case .awaitingCovers, .preparing: true
        case .attempting(let attempt): !attempt.isSettled || evidence.isTimingLockScreen
        case .proven(let lock): !lock.isHolding
        case .failedClosed: false
        }
    }

    /// The state that the episode gives the session, or nil if the idle count decides the state.
    var state: State? {
        guard let attempt else { return provenLock == nil ? .locking : .locked }
        if attempt.isPresumed { return .locked }
        if attempt.isUserBack, !shield.isUp { return nil }
        return attempt.isSettled ? .grace : .locking
    }

    /// Which windows the next probe reads. Under a lock that holds, it skips the unchanged windows under the shield, so
    /// an event costs the same however many windows the shield hides.
    var probeDepth: DisplayProbe.Depth {
        provenLock?.isHolding == true && shield.isUp ? .changes(watching: shield.watched) : .windows
    }

    /// Returns when to probe next even if no event arrives, or nil if time alone cannot change anything.
    func nextProbe(after now: Instant) -> Instant? {
        let poll = now + LockTiming.poll
        switch phase {
        case .preparing: return poll
        case _ where unlockRequest != nil: return poll
        case .awaitingCovers, .failedClosed: return nil
        case .attempting(let attempt):
            let isWatched = attempt.isWatched(at: now) || evidence.isTimingLockScreen
            return isWatched ? now + attempt.pollInterval(at: now) : nil
        case .proven(let lock): return .earliest(lock.nextProbe(after: now), processes.recheck(after: now))
        }
    }

    // MARK: What happens

    /// Handles a further demand during the episode. Returns true if the demand starts a new round of tries.
    mutating func demand(_ reason: LockReason, requiring method: LockMethod?, _ context: inout EventContext) -> Bool {
        switch phase {
        case .attempting(let attempt) where attempt.yields(to: reason) || tries.givesWay(to: reason): break
        case .failedClosed: break
        case .awaitingCovers, .preparing, .attempting, .proven: return false
        }
        tries.startOver(for: reason, requiring: method)
        isDesktopSwitchedOff = false
        phase = .awaitingCovers(notBefore: context.now)
        context.report(.locking(reason))
        return true
    }

    mutating func changeAttempt(_ change: (inout LockAttempt) -> Void) {
        guard var attempt else { return }
        change(&attempt)
        phase = .attempting(attempt)
    }

    mutating func inputHeard(_ context: inout EventContext) {
        let now = context.now
        changeAttempt { $0.inputHeard(at: now) }
        if case .failedClosed(let retryFrom) = phase, now >= retryFrom {
            _ = demand(tries.reason, requiring: nil, &context)
        }
    }

    /// Leaves the time spent asleep out of the try's timers, since no locker could lock or give up during it.
    mutating func skip(_ slept: Duration) {
        changeAttempt { $0.skip(slept) }
        evidence.skip(slept)
    }

    /// Returns true if the process was started for this lock.
    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, at now: Instant) -> Bool {
        var wasInquiry = false
        changeAttempt { attempt in
            attempt.processEnded(job, exit, at: now)
            wasInquiry = attempt.desktop.processEnded(job, exit)
        }
        if var lock = provenLock {
            lock.processEnded(job, exit, at: now)
            phase = .proven(lock)
        }
        if case .awaitingCovers = phase, exit.isLeader, job == tries.jobs.last {
            phase = .awaitingCovers(notBefore: now)
        }
        return wasInquiry || tries.jobs.contains(job)
    }

    /// Returns true if the process was one of the locker's.
    mutating func followedProcessEnded(_ pid: Int, _ exit: ProcessExit?, at now: Instant) -> Bool {
        processes.processEnded(pid, exit, at: now)
    }

    mutating func followedProcessIsZombie(_ pid: Int) {
        processes.processIsZombie(pid)
    }

    mutating func processesFound(_ found: [NamedProcess], _ context: inout EventContext) {
        grabFreeing.processesFound(found)
        if provenLock != nil { processes.follow(heirsAmong: found, of: tries.jobs, &context) }
    }

    mutating func witnessed(_ report: GrabReport, _ context: inout EventContext) {
        let now = context.now
        evidence.record(report, at: now)
        let scene = scene(DisplayProbe(grabbed: []), context)
        guard attempt != nil else { return }
        processes.followLocker(in: report, scene, &context)
        // A locker that asks only once may have ended before its name could be read, so any client's refusal counts.
        if case .refused(let devices, _) = report, !scene.lockersGrabs.contains(devices) {
            changeAttempt { $0.refused(devices, at: now) }
        }
    }

    mutating func requestUnlock(_ cause: UnlockCause, at now: Instant) {
        unlockRequest = UnlockRequest(cause, at: now)
    }

    /// Starts the next try if it is due and the windows are covered. Returns true if so: the try then needs a probe.
    mutating func beginTryIfDue(areWindowsCovered: Bool, at now: Instant) -> Bool {
        guard case .awaitingCovers(let notBefore) = phase, now >= notBefore, areWindowsCovered else { return false }
        phase = .preparing
        grabFreeing = GrabFreeing()
        return true
    }

    /// Raises the shield because the machine is about to sleep, unless the lock is proven or the desktop guards itself.
    mutating func shieldUnlessProven(_ context: inout EventContext) {
        guard provenLock == nil, shield.purpose == nil || shield.purpose == .grabFreeing else { return }
        if let desktop = context.desktopLocker, desktop.isActive, desktop.profile.quirks.contains(.guardsItself) {
            return
        }
        shield.use(for: .sleep)
        shield.order(&context)
    }

    /// Takes down the shield and the witness, and runs `on-unlock` if it is due. `isLockLeftUp` means that the daemon
    /// is exiting under a lock screen, and then `on-unlock` must not run.
    mutating func close(isLockLeftUp: Bool = false, _ context: inout EventContext) {
        shield.use(for: nil)
        shield.order(&context)
        evidence.setOn(false, &context)
        if !isLockLeftUp { record.close(for: tries.reason, &context) }
    }

    // MARK: Probes

    /// Handles the result of a probe. A nil probe means that the X server does not answer. A locker is then started
    /// regardless, and nothing is concluded about the display.
    mutating func probed(_ probe: DisplayProbe?, _ circumstances: Circumstances, _ context: inout EventContext)
        -> Result?
    {
        if context.hasReached(unlockRequest?.expiry) { unlockRequest = nil }
        guard let probe else {
            guard case .preparing = phase else { return nil }
            return runCommand(circumstances, &context)
        }
        evidence.noteProbe(probe)
        let scene = scene(probe, context)
        let result = judge(scene, circumstances, &context)
        if case .concluded(let outcome, _) = result, !outcome.keepsScreenShut { return result }
        settle(in: scene, &context)
        redraws.order(for: provenLock?.locker ?? scene.desktopsLocker, in: scene, &context)
        return result
    }

    /// Handles a probe while the daemon exits. Nothing is judged any more, but the session may be ending: the locker
    /// then dies, and so does the window manager, whose windows the X server puts on top of the shield.
    mutating func keepDeskHidden(_ probe: DisplayProbe, _ context: inout EventContext) {
        if firstProofAt != nil, !probe.grabbed.contains(.keyboard) { shield.use(for: .guarding) }
        shield.place(in: scene(probe, context), under: provenLock?.locker)
        shield.order(&context)
    }

    private func scene(_ probe: DisplayProbe, _ context: EventContext) -> Scene {
        Scene(
            probe: probe, configuration: context.configuration, desktop: context.desktopLocker,
            isDesktopSwitchedOff: isDesktopSwitchedOff, jobs: tries.jobs, ledger: evidence.ledger, attempt: attempt)
    }

    private mutating func judge(_ scene: Scene, _ circumstances: Circumstances, _ context: inout EventContext)
        -> Result?
    {
        switch phase {
        case .attempting(let attempt):
            return judge(attempt, in: scene, circumstances, &context)
        case .proven(let lock):
            return judge(lock, in: scene, circumstances, &context)
        case .preparing where unlockRequest == nil || scene.lockScreen != nil:
            return prepare(in: scene, circumstances, &context)
        case .awaitingCovers, .preparing, .failedClosed:
            return unlockRequest.map { endUnproven($0.cause, &context) }
        }
    }

    /// Brings the shield and the witness in line with the phase.
    private mutating func settle(in scene: Scene, _ context: inout EventContext) {
        switch phase {
        case .proven(let lock):
            shield.use(for: lock.shieldPurpose(isDeskHidden: shield.hidesDesk, at: context.now))
            evidence.setOn(false, &context)
        case .attempting(let attempt):
            if shield.purpose == .grabFreeing, attempt.isSettled { shield.use(for: nil) }
            let mayYetLock = attempt.command?.isOver == false || attempt.isWatched(at: context.now)
            evidence.setOn(mayYetLock || evidence.isTimingLockScreen, &context)
        case .failedClosed:
            shield.use(for: .failedClosed)
            evidence.setOn(false, &context)
        case .awaitingCovers, .preparing:
            if shield.purpose == .failedClosed { shield.use(for: .guarding) }
        }
        if provenLock?.locker.has(.guardsItself) ?? scene.isSelfGuarded { shield.use(for: nil) }
        shield.place(in: scene, under: provenLock?.locker)
        shield.order(&context)
    }
}
