/// The lock as the rest of the core sees it. It holds at most one episode, the schedule of that episode's probes, and
/// the state that outlasts an episode.
struct Lock {
    /// How an episode ended, or came to a halt by failing closed.
    enum Outcome: Equatable {
        /// The screen was unlocked. `method` is how xlull tried to lock, and `authors` are the methods that the lock is
        /// credited to. They include `method` unless some other program's locker came first.
        case unlocked(LockEnding, authors: [LockMethod], method: LockMethod?)
        /// A lock that was never proven has ended.
        case ended
        /// The command locked nothing, and the user is back.
        case abandoned
        case failed(LockError, isClosed: Bool)

        var keepsScreenShut: Bool {
            if case .failed(_, let isClosed) = self { isClosed } else { false }
        }
    }

    /// The state of the lock after `advance` has done everything that was due.
    struct Progress {
        let state: State?
        let hasNoEpisode: Bool
        let isPending: Bool
        let isConfirmed: Bool
        let isEnding: Bool
        let isDesktopActive: Bool
    }

    /// What came of a probe.
    struct ProbeResult {
        var result: LockEpisode.Result?
        /// A demand that must be made again, because the lock that was thought to satisfy it had already gone.
        var unmetDemand: LockReason?
    }

    private let canWitness: Bool
    private var episode: LockEpisode?
    private var probes = ProbeSchedule()
    /// The times at which to probe for a lock screen, after a sign of one such as a grab of the keyboard.
    private var looks: [Instant] = []
    private var logoff = Logoff()
    /// A demand that came during an episode. It is kept until a probe has shown whether the episode still satisfies it.
    private var unverifiedDemand: LockReason?
    /// True if the X server has left that probe unanswered. The demand is still kept, but nobody waits for it.
    private var isDemandStalled = false
    private var presumed = PresumedLock()
    /// The time at which a request to the desktop to unlock counts as failed. Nil if no such request is open.
    private var desktopUnlockExpiry: Instant?
    /// True while a console or another session is on the screen.
    private var isInBackground = false
    /// True if the real xss-lock was running when xlull last looked for it.
    var isBesideXSSLock = false
    /// Why the last lock failed. The next proven lock clears it.
    private(set) var error: LockError?
    /// True if the last lock command only led back to xlull, by asking for a lock or for sleep. Running that command
    /// again on waking could put the machine back to sleep.
    private(set) var wasLoopback = false

    init(canWitness: Bool) {
        self.canWitness = canWitness
    }

    var hasNoEpisode: Bool { episode == nil }
    var isConfirmed: Bool { episode?.provenLock?.isHolding ?? false }
    var isAboutToEnd: Bool { episode?.provenLock?.isHolding == false || episode?.unlockRequest != nil }
    var isFailedClosed: Bool { episode?.isFailedClosed ?? false }
    /// True once this episode has had a proven lock. It stays true while a crashed locker is started again.
    var hasBeenProven: Bool { episode?.firstProofAt != nil }
    var setsLockedHint: Bool { hasBeenProven && !presumed.isHintSet }
    /// True if the only sign of a lock is logind's LockedHint or the desktop's active screensaver.
    var isPresumed: Bool { presumed.isPresumingLock }
    var isHintUp: Bool { presumed.isHintUp }

    /// The state that the lock gives the session, or nil if the idle count decides the state.
    var state: State? { episode?.state }

    /// True while whoever asked for the lock is still waiting for the result.
    var isPending: Bool { (unverifiedDemand != nil && !isDemandStalled) || episode?.isPending == true }

    /// True if a pending lock was explicitly asked for. Sleep waits for such a lock even if sleep is not set to lock.
    var isAwaitedBySleep: Bool { isPending && episode?.isAskedFor == true }

    /// True under an adopted locker that has forked. Such a locker may belong to any command that xlull has run, such
    /// as the notifier.
    var isOfUnknownOrigin: Bool {
        episode?.provenLock.map { $0.command == nil && $0.locker.client.processName == nil } ?? false
    }

    var isAboutToRunCommand: Bool {
        if case .preparing = episode?.phase { true } else { false }
    }

    /// True if `job` is the lock command, and the lock is still pending.
    func isPending(on job: JobID?) -> Bool {
        guard let job else { return false }
        return job == episode?.attempt?.command?.job && isPending
    }

    func isLoggingOff(at now: Instant) -> Bool {
        logoff.isUnderWay(at: now)
    }

    func deadline(under configuration: Configuration) -> Instant? {
        guard let episode else { return .earliest(looks.first, desktopUnlockExpiry) }
        let logoffDue = logoff.deadline(lockedSince: episode.firstProofAt, configuration)
        guard case .awaitingCovers(let notBefore) = episode.phase else { return .earliest(probes.deadline, logoffDue) }
        return .earliest(probes.deadline, logoffDue, notBefore)
    }

    // MARK: What happens

    /// Starts a lock unless one is under way. Returns true if it started an episode or a new round of tries.
    mutating func demand(_ reason: LockReason, requiring method: LockMethod?, _ context: inout EventContext) -> Bool {
        if reason == .logind || reason == .screensaver { noteLoopback(.possible, at: context.now) }
        if episode == nil {
            episode = LockEpisode(
                LockTries(for: reason, requiring: method), canWitness: canWitness, record: presumed.takeRecord(),
                context)
            context.report(.locking(reason))
        } else if episode?.demand(reason, requiring: method, &context) == false {
            unverifiedDemand = reason
            isDemandStalled = false
            probes.add(context.now)
            return false
        }
        wasLoopback = false
        return true
    }

    mutating func noteLoopback(_ kind: LockAttempt.Loopback, at now: Instant) {
        episode?.changeAttempt { $0.noteLoopback(kind, at: now) }
        probeSoon(at: now)
    }

    /// Records a sleep, which the lock command may have caused. When xlull imitates xautolock and sleep does not lock,
    /// a suspend is a valid "locker", so the sleep does not count as a loopback.
    mutating func noteSleep(_ context: EventContext) {
        let maySuspend = context.configuration.isLike(.xautolock) && context.configuration.onSleep != .lock
        if !maySuspend { episode?.changeAttempt { $0.noteSleep(at: context.now) } }
        probeSoon(at: context.now)
    }

    mutating func sessionSwitched(isInFront: Bool, at now: Instant) {
        isInBackground = !isInFront
        episode?.changeAttempt { $0.sessionSwitched(isInFront: isInFront, at: now) }
        probeSoon(at: now)
    }

    mutating func resumed(from wake: Sleep.Wake, _ context: EventContext) {
        episode?.skip(wake.slept)
        if !wake.wasAnnounced { noteSleep(context) }
        logoff.resumed(from: wake, lockedSince: episode?.firstProofAt, context)
        probeSoon(at: context.now)
    }

    mutating func probeSoon(at now: Instant) {
        if episode != nil { probes.soon(now) }
    }

    /// Requests a probe on behalf of the rest of the core. If there is an episode, it sees that probe too.
    mutating func requestProbe(_ context: inout EventContext) {
        if hasNoEpisode { context.desktop(.probeDisplay(.windowsIfGrabbed)) } else { probes.add(context.now) }
    }

    mutating func inputHeard(_ context: inout EventContext) {
        wasLoopback = false
        episode?.inputHeard(&context)
        presumed.inputHeard()
        if hasNoEpisode, presumed.isInDoubt { requestProbe(&context) }
        probeSoon(at: context.now)
    }

    /// Probes soon, and again once a lock screen has had the time to map its window.
    mutating func lookForLockScreen(at now: Instant) {
        guard hasNoEpisode else { return probeSoon(at: now) }
        // A program that grabs repeatedly must not postpone the first probe.
        let soon = now + LockTiming.poll
        looks = [min(looks.first ?? soon, soon), now + LockTiming.windowAfterProof]
    }

    mutating func pressHeard(at now: Instant) {
        logoff.pressHeard(at: now)
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, at now: Instant) {
        if episode?.processEnded(job, exit, at: now) == true { probes.add(now) }
    }

    mutating func followedProcessEnded(_ pid: Int, _ exit: ProcessExit?, at now: Instant) {
        if episode?.followedProcessEnded(pid, exit, at: now) == true { probes.add(now) }
    }

    mutating func followedProcessIsZombie(_ pid: Int) {
        episode?.followedProcessIsZombie(pid)
    }

    mutating func processesFound(_ found: [NamedProcess], _ context: inout EventContext) {
        episode?.processesFound(found, &context)
    }

    mutating func witnessed(_ reports: [GrabReport], _ context: inout EventContext) {
        let refusedBefore = episode?.attempt?.refusedGrabs
        for report in reports {
            episode?.witnessed(report, &context)
            if case .granted = report, episode != nil { probes.add(context.now) }
        }
        if probes.deadline == nil || episode?.attempt?.refusedGrabs != refusedBefore { probeSoon(at: context.now) }
    }

    mutating func setHint(_ isSet: Bool, _ context: inout EventContext) {
        presumed.hintChanged(isSet: isSet, hasNoEpisode: hasNoEpisode, &context)
        if isSet || !hasNoEpisode { requestProbe(&context) }
    }

    mutating func desktopChanged(_ context: inout EventContext) {
        let isActive = context.desktopLocker?.isActive == true
        presumed.desktopChanged(isActive: isActive, hasNoEpisode: hasNoEpisode, &context)
        // Cinnamon's lock window appears later than its D-Bus signal, so the probes are timed as after a grab.
        if isActive || !hasNoEpisode { lookForLockScreen(at: context.now) }
    }

    mutating func desktopHeardRequest(_ context: EventContext) {
        episode?.changeAttempt {
            $0.desktop.heard(whileActive: context.desktopLocker?.isActive == true, at: context.now)
        }
        probeSoon(at: context.now)
    }

    mutating func desktopDismissed(at now: Instant) {
        episode?.desktopDismissedAt = now
    }

    mutating func distrustHint() {
        presumed.mayHintBeAnothers = true
    }

    mutating func hintFound(_ context: inout EventContext) {
        presumed.hintFound()
        if hasNoEpisode, presumed.isInDoubt { requestProbe(&context) }
    }

    mutating func requestUnlock(_ cause: UnlockCause, _ context: inout EventContext) {
        let now = context.now
        // The desktop receives logind's Unlock signal itself, so only xlull's own requests are passed on.
        if cause == .request, presumed.isDesktopActive, let service = context.desktopLocker?.profile.service {
            context.order(.unlockDesktop(service))
            desktopUnlockExpiry = now + LockTiming.unlockRequest
        }
        guard episode != nil else { return }
        episode?.requestUnlock(cause, at: now)
        unverifiedDemand = nil
        probes.add(now)
    }

    // MARK: The daemon's exit

    var probeDeadline: Instant? { probes.deadline }

    mutating func keepDeskHidden(_ probe: DisplayProbe, _ context: inout EventContext) {
        episode?.keepDeskHidden(probe, &context)
    }

    /// Closes the episode.
    mutating func withdraw(isSessionOver: Bool, _ context: inout EventContext) {
        let isLocked = state == .locked || isSessionOver
        episode?.close(isLockLeftUp: isLocked, &context)
    }

    // MARK: Succession

    func write(to notes: inout Notes) {
        notes.add("lock", unverifiedDemand)
        if let error { notes.add("lock-error", more: error.words) }
        if let episode { episode.write(to: &notes) } else { presumed.presumed?.write(to: &notes) }
        logoff.write(to: &notes)
    }

    mutating func resume(from inheritance: Inheritance, _ context: inout EventContext) {
        episode = LockEpisode(from: inheritance, canWitness: canWitness, &context)
        var row = inheritance.notes["lock"]
        error = inheritance.notes["lock-error"].flatMap { LockError(words: Array($0.words)) }
        guard episode != nil else {
            presumed.presumed = LockRecord(from: inheritance.notes, at: context.now)
            return
        }
        unverifiedDemand = row?.takeCase()
        logoff.resume(from: inheritance.notes, at: context.now)
    }

    // MARK: Advancing

    /// Does whatever is due. `sleepReleaseAt` is the time at which a sleep that wants a lock goes ahead regardless. The
    /// sleep goes ahead sooner if no lock is pending.
    mutating func advance(areWindowsCovered: Bool, sleepReleaseAt: Instant?, _ context: inout EventContext) -> Progress
    {
        let now = context.now
        if now.hasReached(looks.first), hasNoEpisode { context.desktop(.probeDisplay(.topIfAnothersGrab)) }
        looks.removeAll { $0 <= now }
        if now.hasReached(desktopUnlockExpiry) || !presumed.isDesktopActive { desktopUnlockExpiry = nil }
        if logoff.needsProbe(lockedSince: episode?.firstProofAt, context) { probes.add(now) }
        let beginsTry = episode?.beginTryIfDue(areWindowsCovered: areWindowsCovered, at: now) ?? false
        if beginsTry {
            probes.add(now)
            probe(.windowsIfGrabbed, &context)
        } else {
            probeIfDue(episode?.probeDepth ?? .windows, &context)
        }
        if let sleepReleaseAt, now >= sleepReleaseAt || !isPending { episode?.shieldUnlessProven(&context) }
        return Progress(
            state: state, hasNoEpisode: hasNoEpisode, isPending: isPending, isConfirmed: isConfirmed,
            isEnding: episode?.unlockRequest != nil || desktopUnlockExpiry != nil,
            isDesktopActive: presumed.isDesktopActive)
    }

    /// Orders a probe that is due, but not in answer to a probe. Answers are handled before any other event, so on a
    /// slow X server one probe would follow another for ever, and the daemon would hear of nothing else.
    mutating func probeIfDue(_ depth: DisplayProbe.Depth, _ context: inout EventContext) {
        if !context.isProbesAnswer { probe(depth, &context) }
    }

    private mutating func probe(_ depth: DisplayProbe.Depth, _ context: inout EventContext) {
        if probes.advance(to: context.now) { context.desktop(.probeDisplay(depth)) }
    }

    mutating func probed(
        _ probe: DisplayProbe?, isBeforeSleep: Bool, heardUntil: Instant?, _ context: inout EventContext
    ) -> ProbeResult {
        if hasNoEpisode, let probe {
            presumed.probed(isDeskOpen: !probe.grabbed.contains(.keyboard) && !isInBackground, &context)
            presumed.redrawScreensaver(in: probe, &context)
        }
        let circumstances = LockEpisode.Circumstances(
            isHintSet: presumed.isHintSet, isBeforeSleep: isBeforeSleep, isInBackground: isInBackground,
            isLoggingOff: isLoggingOff(at: context.now), isBesideXSSLock: isBesideXSSLock,
            heardUntil: heardUntil ?? context.now)
        let result = episode?.probed(probe, circumstances, &context)
        if case .concluded(let outcome, let wasLoopback) = result {
            self.wasLoopback = wasLoopback
            return ProbeResult(result: result, unmetDemand: conclude(outcome, &context))
        }
        guard let episode else { return ProbeResult() }
        if case .tookStep = result { probes.soon(context.now) }
        if case .proven = result {
            error = nil
            presumed.forgetHint()
        }
        isDemandStalled = probe == nil
        if probe != nil, !isAboutToEnd { unverifiedDemand = nil }
        if probe != nil, isConfirmed { logoff.lockFoundInPlace(since: episode.firstProofAt, &context) }
        probes.add(episode.nextProbe(after: context.now))
        return ProbeResult(result: result)
    }

    /// Records the outcome, and drops the episode unless it has failed closed. Returns any demand that is still unmet.
    private mutating func conclude(_ outcome: Outcome, _ context: inout EventContext) -> LockReason? {
        var unmetDemand = unverifiedDemand.take()
        if case .failed(let cause, _) = outcome {
            error = cause
            unmetDemand = nil
        }
        guard !outcome.keepsScreenShut else { return nil }
        episode?.close(&context)
        episode = nil
        probes = ProbeSchedule()
        logoff = Logoff()
        presumed.forgetHint()
        return unmetDemand
    }
}
