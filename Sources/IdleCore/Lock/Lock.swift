/// The lock as the rest of the core sees it: at most one episode, when to probe for it, and what outlasts it.
struct Lock {
    /// How an episode came to an end, or to a halt.
    enum Outcome: Equatable {
        /// `method` was tried for the lock, and is among its `authors` unless some other program's locker came first.
        case unlocked(LockEnding, authors: [LockMethod], method: LockMethod?)
        /// What was presumed to be a lock has ended.
        case ended
        /// The command locked nothing, and the user is back.
        case abandoned
        case failed(LockError, isClosed: Bool)

        var keepsScreenShut: Bool {
            if case .failed(_, let isClosed) = self { isClosed } else { false }
        }
    }

    /// Where it stands once all that was due is done.
    struct Progress {
        let state: State?
        let isIdle: Bool
        let isPending: Bool
        let isConfirmed: Bool
        let isEnding: Bool
        let isDesktopActive: Bool
    }

    /// What came of a probe.
    struct ProbeResult {
        var result: LockEpisode.Result?
        /// The lock that was thought to serve this demand had gone already.
        var unmetDemand: LockReason?
    }

    private let canWitness: Bool
    private var episode: LockEpisode?
    private var probes = ProbeSchedule()
    /// When to look for the lock screen of a program that has taken the keyboard.
    private var looks: [Instant] = []
    private var logoff = Logoff()
    /// A demand that came during an episode. It stands until a probe has shown where that episode is.
    private var unverifiedDemand: LockReason?
    private var signs = PresumedLock()
    /// The desktop has been asked to unlock, and has until then.
    private var desktopUnlockExpiry: Instant?
    /// A console or another session is on the screen.
    private var isInBackground = false
    /// The real one was running when it was last looked for.
    var isBesideXSSLock = false
    /// Why the last lock failed, until one works.
    private(set) var error: LockError?
    /// The last command led back to xlull. To run it again on waking could put the machine back to sleep.
    private(set) var wasLoopback = false

    init(canWitness: Bool) {
        self.canWitness = canWitness
    }

    var isIdle: Bool { episode == nil }
    var isConfirmed: Bool { episode?.provenLock?.isHolding ?? false }
    var isFailedClosed: Bool { episode?.isFailedClosed ?? false }
    /// It stays so while a locker that has crashed is started again.
    var hasBeenProven: Bool { episode?.firstProofAt != nil }
    var setsLockedHint: Bool { hasBeenProven && !signs.isHintSet }
    /// Only LockedHint or the desktop's screensaver speaks of a lock.
    var isPresumed: Bool { signs.isPresumingLock }
    var isHintUp: Bool { signs.isHintUp }

    /// Nil while the count runs.
    var state: State? { episode?.state }

    /// Whoever asked for the lock is still waiting to hear.
    var isPending: Bool { unverifiedDemand != nil || episode?.isPending == true }

    /// A lock that somebody has asked for is waited for, also where sleep itself does not lock.
    var isAwaitedBySleep: Bool { isPending && episode?.isAskedFor == true }

    /// True under an adopted locker that has forked. It may belong to any command that xlull has run, such as the notifier.
    var isOfUnknownOrigin: Bool {
        episode?.provenLock.map { $0.command == nil && $0.locker.client.processName == nil } ?? false
    }

    var isAboutToRunCommand: Bool {
        if case .preparing = episode?.phase { true } else { false }
    }

    /// Whether this job is the lock command, and has yet to lock.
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

    /// Starts a lock unless one is under way. Returns whether it did.
    mutating func demand(_ reason: LockReason, requiring method: LockMethod?, _ context: inout EventContext) -> Bool {
        if reason == .logind || reason == .screensaver { noteLoopback(.possible, at: context.now) }
        if episode == nil {
            episode = LockEpisode(
                LockTries(for: reason, requiring: method), canWitness: canWitness, record: signs.takeRecord(), context)
            context.report(.locking(reason))
        } else if episode?.demand(reason, requiring: method, &context) == false {
            unverifiedDemand = reason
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

    /// Under xautolock, a suspend is as good a "locker" as any.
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

    /// For the rest of the core, whose probes an episode sees too.
    mutating func requestProbe(_ context: inout EventContext) {
        if isIdle { context.desktop(.probeDisplay(.windowsIfGrabbed)) } else { probes.add(context.now) }
    }

    mutating func inputHeard(_ context: inout EventContext) {
        wasLoopback = false
        episode?.inputHeard(&context)
        signs.inputHeard()
        if isIdle, signs.isInDoubt { requestProbe(&context) }
        probeSoon(at: context.now)
    }

    mutating func keyboardGranted(at now: Instant) {
        guard isIdle else { return probeSoon(at: now) }
        // A program that grabs again and again must not put the first look off.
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
        signs.hintChanged(isSet: isSet, isIdle: isIdle, &context)
        if isSet || !isIdle { requestProbe(&context) }
    }

    mutating func desktopChanged(_ context: inout EventContext) {
        let isActive = context.desktopLocker?.isActive == true
        signs.desktopChanged(isActive: isActive, isIdle: isIdle, &context)
        // The window that shows Cinnamon's lock comes later than the signal.
        if isActive || !isIdle { keyboardGranted(at: context.now) }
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
        signs.mayHintBeAnothers = true
    }

    mutating func hintFound(_ context: inout EventContext) {
        signs.hintFound()
        if isIdle, signs.isInDoubt { requestProbe(&context) }
    }

    mutating func requestUnlock(_ cause: UnlockCause, _ context: inout EventContext) {
        let now = context.now
        // The desktop hears logind's Unlock by itself.
        if cause == .request, signs.isDesktopActive, let service = context.desktopLocker?.profile.service {
            context.order(.unlockDesktop(service))
            desktopUnlockExpiry = now + LockTiming.unlockRequest
        }
        guard episode != nil else { return }
        episode?.requestUnlock(cause, at: now)
        unverifiedDemand = nil
        probes.add(now)
    }

    /// At the daemon's exit.
    mutating func withdraw(isSessionOver: Bool, _ context: inout EventContext) {
        let isLocked = state == .locked || isSessionOver
        episode?.close(isLockLeftUp: isLocked, &context)
    }

    // MARK: Succession

    func write(to notes: inout Notes) {
        notes.add("lock", unverifiedDemand)
        if let error { notes.add("lock-error", more: error.words) }
        if let episode { episode.write(to: &notes) } else { signs.presumed?.write(to: &notes) }
        logoff.write(to: &notes)
    }

    mutating func resume(from inheritance: Inheritance, _ context: inout EventContext) {
        episode = LockEpisode(from: inheritance, canWitness: canWitness, &context)
        var row = inheritance.notes["lock"]
        error = inheritance.notes["lock-error"].flatMap { LockError(words: Array($0.words)) }
        guard episode != nil else {
            signs.presumed = LockRecord(from: inheritance.notes, at: context.now)
            return
        }
        unverifiedDemand = row?.takeCase()
        logoff.resume(from: inheritance.notes, at: context.now)
    }

    // MARK: Advancing

    /// `sleepReleaseAt`: a sleep that wants a lock goes ahead then, or as soon as nothing is pending.
    mutating func advance(areWindowsCovered: Bool, sleepReleaseAt: Instant?, _ context: inout EventContext) -> Progress
    {
        let now = context.now
        if now.hasReached(looks.first), isIdle { context.desktop(.probeDisplay(.topIfAnothersGrab)) }
        looks.removeAll { $0 <= now }
        if now.hasReached(desktopUnlockExpiry) || !signs.isDesktopActive { desktopUnlockExpiry = nil }
        if logoff.needsProbe(lockedSince: episode?.firstProofAt, context) { probes.add(now) }
        let beginsTry = episode?.beginTryIfDue(areWindowsCovered: areWindowsCovered, at: now) ?? false
        if beginsTry { probes.add(now) }
        if probes.advance(to: now) {
            context.desktop(.probeDisplay(beginsTry ? .windowsIfGrabbed : episode?.probeDepth ?? .windows))
        }
        if let sleepReleaseAt, now >= sleepReleaseAt || !isPending { episode?.shieldUnlessProven(&context) }
        return Progress(
            state: state, isIdle: isIdle, isPending: isPending, isConfirmed: isConfirmed,
            isEnding: episode?.unlockRequest != nil || desktopUnlockExpiry != nil,
            isDesktopActive: signs.isDesktopActive)
    }

    mutating func probed(_ probe: DisplayProbe?, isBeforeSleep: Bool, _ context: inout EventContext) -> ProbeResult {
        if isIdle, let probe {
            signs.probed(isDeskOpen: !probe.grabbed.contains(.keyboard) && !isInBackground, &context)
        }
        let circumstances = LockEpisode.Circumstances(
            isHintSet: signs.isHintSet, isBeforeSleep: isBeforeSleep, isInBackground: isInBackground,
            isLoggingOff: isLoggingOff(at: context.now), isBesideXSSLock: isBesideXSSLock)
        let result = episode?.probed(probe, circumstances, &context)
        if case .concluded(let outcome, let wasLoopback) = result {
            self.wasLoopback = wasLoopback
            return ProbeResult(result: result, unmetDemand: conclude(outcome, &context))
        }
        guard let episode else { return ProbeResult() }
        if case .tookStep = result { probes.soon(context.now) }
        if case .proven = result {
            error = nil
            signs.forgetHint()
        }
        let isAboutToEnd = episode.provenLock?.isHolding == false || episode.unlockRequest != nil
        if probe == nil || !isAboutToEnd { unverifiedDemand = nil }
        if probe != nil, isConfirmed { logoff.lockFoundInPlace(since: episode.firstProofAt, &context) }
        probes.add(episode.nextProbe(after: context.now))
        return ProbeResult(result: result)
    }

    /// Returns a demand that has not been met.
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
        signs.forgetHint()
        return unmetDemand
    }
}
