/// The lock as the rest of the core sees it: at most one episode, when to probe for it, and what outlasts it.
struct Lock {
    /// How an episode came to an end, or to a halt.
    enum Outcome: Equatable {
        /// `isAuthenticated`: by the orderly end of a proven lock, or by logind's word.
        case unlocked(isAuthenticated: Bool)
        /// What was presumed to be a lock has ended.
        case ended
        /// The command locked nothing, and the user is back.
        case abandoned
        case failed(String, isClosed: Bool)

        var keepsScreenShut: Bool {
            if case .failed(_, let isClosed) = self { isClosed } else { false }
        }
    }

    /// Where it stands once all that was due is done.
    struct Progress {
        let state: State?
        let isIdle: Bool
        let isPending: Bool
        let isEnding: Bool
    }

    /// What came of a probe.
    struct ProbeResult {
        var result: Episode.Result?
        /// The lock that was thought to serve this demand had gone already.
        var unmetDemand: LockReason?
    }

    /// logind's LockedHint, where it is not this daemon's own.
    private enum ForeignHint {
        case unset
        /// Another program has set it, which proves a lock.
        case set
        /// It is older than the daemon, and proves nothing: one that was killed under a lock leaves it set.
        case leftOver
    }

    private let canWitness: Bool
    private var episode: Episode?
    private var probes = ProbeSchedule()
    private var logoff = Logoff()
    /// A demand that came during an episode. It stands until a probe has shown where that episode is.
    private var unverifiedDemand: LockReason?
    private var hint = ForeignHint.unset
    /// A console or another session is on the screen.
    private var isInBackground = false
    /// The real one was running when it was last looked for.
    var isBesideXSSLock = false
    /// Why the last lock failed, until one works.
    private(set) var error: String?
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
    var setsLockedHint: Bool { hasBeenProven && hint != .set }

    /// Nil while the count runs.
    var state: State? { episode?.state }

    /// Whoever asked for the lock is still waiting to hear.
    var isPending: Bool { unverifiedDemand != nil || episode?.isPending == true }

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
        guard let episode else { return nil }
        let logoffDue = logoff.deadline(lockedSince: episode.firstProofAt, configuration)
        guard case .awaitingCovers(let notBefore) = episode.phase else { return .earliest(probes.deadline, logoffDue) }
        return .earliest(probes.deadline, logoffDue, notBefore)
    }

    // MARK: What happens

    /// Starts a lock unless one is under way. Returns whether it did.
    mutating func demand(_ reason: LockReason, _ context: inout EventContext) -> Bool {
        if reason == .logind || reason == .screensaver { noteLoopback(.possible, at: context.now) }
        if episode == nil {
            episode = Episode(reason, canWitness: canWitness, &context)
        } else if episode?.demand(reason, &context) == false {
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
        logoff.resumed(lockedSince: episode?.firstProofAt, context)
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
        checkLeftOverHint(&context)
        probeSoon(at: context.now)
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

    mutating func setHint(_ isSet: Bool, at now: Instant) {
        hint = isSet ? .set : .unset
        probeSoon(at: now)
    }

    mutating func hintFound(_ context: inout EventContext) {
        if hint == .unset { hint = .leftOver }
        checkLeftOverHint(&context)
    }

    private func checkLeftOverHint(_ context: inout EventContext) {
        if hint == .leftOver, isIdle { context.desktop(.probeDisplay(.windowsIfGrabbed)) }
    }

    /// Only on a desk that is plainly open. The hint may be that of a console locker, or of one that is not known.
    private mutating func clearLeftOverHint(if probe: DisplayProbe?, _ context: inout EventContext) {
        let isDeskOpen = probe?.grabbed.contains(.keyboard) == false && !isInBackground
        guard hint == .leftOver, isDeskOpen else { return }
        hint = .unset
        context.order(.setLockedHint(false))
    }

    mutating func requestUnlock(_ cause: UnlockCause, at now: Instant) {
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

    // MARK: Advancing

    /// `sleepReleaseAt`: a sleep that wants a lock goes ahead then, or as soon as nothing is pending.
    mutating func advance(areWindowsCovered: Bool, sleepReleaseAt: Instant?, _ context: inout EventContext) -> Progress
    {
        let now = context.now
        if logoff.needsProbe(lockedSince: episode?.firstProofAt, context) { probes.add(now) }
        let beginsTry = episode?.beginTryIfDue(areWindowsCovered: areWindowsCovered, at: now) ?? false
        if beginsTry { probes.add(now) }
        if probes.advance(to: now) { context.desktop(.probeDisplay(beginsTry ? .windowsIfGrabbed : .windows)) }
        if let sleepReleaseAt, now >= sleepReleaseAt || !isPending { episode?.shieldUnlessProven(&context) }
        return Progress(
            state: state, isIdle: isIdle, isPending: isPending, isEnding: episode?.unlockRequest != nil)
    }

    mutating func probed(_ probe: DisplayProbe?, isBeforeSleep: Bool, _ context: inout EventContext) -> ProbeResult {
        if isIdle { clearLeftOverHint(if: probe, &context) }
        let circumstances = Episode.Circumstances(
            isHintSet: hint == .set, isBeforeSleep: isBeforeSleep, isInBackground: isInBackground,
            isLoggingOff: isLoggingOff(at: context.now), isBesideXSSLock: isBesideXSSLock)
        let result = episode?.probed(probe, circumstances, &context)
        if case .concluded(let outcome, let wasLoopback) = result {
            self.wasLoopback = wasLoopback
            return ProbeResult(result: result, unmetDemand: conclude(outcome, &context))
        }
        guard let episode else { return ProbeResult() }
        if case .tookStep = result { probes.soon(context.now) }
        if case .proven(let evidence) = result {
            error = nil
            // The hint is xlull's from here on. Another program's would pass for a lock after this locker's crash.
            if evidence != .hint { hint = .unset }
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
        if case .failed(let text, _) = outcome {
            error = text
            unmetDemand = nil
        }
        guard !outcome.keepsScreenShut else { return nil }
        episode?.close(&context)
        episode = nil
        probes = ProbeSchedule()
        logoff = Logoff()
        if hint == .set { hint = .unset }
        return unmetDemand
    }
}
