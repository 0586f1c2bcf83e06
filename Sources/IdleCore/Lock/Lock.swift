/// The lock of one absence, from clearing the windows through tries and the fallback to the unlock.
struct Lock {
    /// How it came to an end.
    enum Outcome: Equatable {
        case unlocked(wasSeen: Bool)
        case ended
        case abandoned
        case failed(String)
    }

    /// Where it stands once all that was due is done.
    struct Progress {
        let state: State?
        let isIdle: Bool
        let isPending: Bool
        let isEnding: Bool
        let isConfirmed: Bool
    }

    /// What came of a probe.
    struct ProbeResult {
        var sentEscape = false
        var outcome: Outcome?
        /// The lock that was thought to serve this demand had gone already.
        var unmetDemand: LockReason?
    }

    private enum Phase {
        case idle
        /// The next try starts at this time, once the windows are covered.
        case waiting(until: Instant)
        case probing
        case watching(Attempt)
    }

    private static var quickTries: Int { 3 }

    private var phase = Phase.idle
    private var probes = ProbeSchedule()
    private var finder = LockScreenFinder()
    private var logoff = Logoff()
    private var failures = 0
    private var usesFallback = false
    /// What subscribers were last told of this try: nil, locked, or locked and confirmed.
    private var reportedConfirmed: Bool?
    private var ranHook = false

    private(set) var reason = LockReason.timeout
    /// It stays through a crash, so that crashing the locker does not put off the log-off.
    private(set) var confirmedAt: Instant?
    private(set) var error: String?
    /// The last command led back to xlull. To run it again on waking could put the machine back to sleep.
    private(set) var wasLoopback = false
    /// Another program has set logind's LockedHint.
    private(set) var hint = false
    /// A demand that came while the screen was thought locked. It stands until a probe bears that out.
    private(set) var unmetDemand: LockReason?

    private(set) var attempt: Attempt? {
        get { if case .watching(let attempt) = phase { attempt } else { nil } }
        set { if let newValue { phase = .watching(newValue) } }
    }

    var isIdle: Bool {
        if case .idle = phase { true } else { false }
    }

    /// Whoever asked for the lock is still waiting to hear.
    var isPending: Bool { !isIdle && (attempt?.isSettled != true || unmetDemand != nil) }

    var isConfirmed: Bool { attempt?.seenAt != nil }
    var setsLockedHint: Bool { confirmedAt != nil && !hint }

    /// Whether this job is the lock command, and has yet to lock.
    func isPending(on job: JobID?) -> Bool {
        guard let job else { return false }
        return job == attempt?.job && isPending
    }

    /// Nil while the timeline runs.
    func state(requireLock: Bool) -> State? {
        guard let attempt else { return isIdle ? nil : .locking }
        if attempt.seenAt != nil || attempt.isPresumed { return .locked }
        if attempt.isUserBack, !requireLock, !attempt.isLoopback, attempt.grab == .free { return nil }
        return attempt.isSettled ? .grace : .locking
    }

    func deadline(under configuration: Configuration) -> Instant? {
        .earliest(phaseDeadline, logoff.deadline(lockedSince: confirmedAt, configuration))
    }

    private var phaseDeadline: Instant? {
        switch phase {
        case .idle, .probing: nil
        case .waiting(let time): time
        case .watching: probes.deadline
        }
    }

    /// Starts a lock unless one is under way. Returns whether it did.
    mutating func demand(_ reason: LockReason, _ context: inout EventContext) -> Bool {
        if reason == .logind || reason == .screensaver { noteLoopback(at: context.now) }
        if attempt?.seenAt != nil {
            unmetDemand = reason
            probeSoon(at: context.now)
        }
        if !isIdle {
            // The command runs once per absence, unless a person asks again.
            guard let attempt, attempt.isSpent else { return false }
            let isNewAbsence = attempt.isUserBack && !attempt.isLoopback
            guard isNewAbsence || (attempt.isSettled && reason != .sleep) else { return false }
        }
        self.reason = reason
        (failures, usesFallback, wasLoopback) = (0, false, false)
        phase = .waiting(until: context.now)
        context.report(.locking(reason))
        return true
    }

    mutating func noteLoopback(isCertain: Bool = false, at now: Instant) {
        attempt?.noteLoopback(isCertain: isCertain, at: now)
        if attempt?.isSettled == false { probeSoon(at: now) }
    }

    mutating func probeSoon(at now: Instant) {
        probes.quicken(at: now, first: .zero)
    }

    mutating func inputHeard(at now: Instant) {
        wasLoopback = false
        attempt?.inputHeard(at: now)
        probes.quicken(at: now, first: .milliseconds(50), shortestGap: .milliseconds(100))
    }

    mutating func processEnded(_ job: JobID, _ ending: ProcessExit, at now: Instant) {
        guard attempt?.job == job else { return }
        attempt?.processEnded(ending, at: now)
        probeSoon(at: now)
    }

    mutating func setHint(_ isSet: Bool, at now: Instant) {
        hint = isSet
        probeSoon(at: now)
    }

    mutating func resumed(from wake: Sleep.Wake, _ context: EventContext) {
        attempt?.skip(wake.slept)
        probeSoon(at: context.now)
        if !wake.wasAnnounced { noteLoopback(at: context.now) }
        logoff.resumed(lockedSince: confirmedAt, context)
    }

    mutating func endLocker(_ context: inout EventContext) {
        if let job = attempt?.job, attempt?.isRunning == true { context.order(.end(job)) }
        if attempt?.seenAt != nil, attempt?.isRunning == false { finder.end(forcibly: false, &context) }
        attempt?.askToEnd(at: context.now)
        unmetDemand = nil
        probeSoon(at: context.now)
    }

    mutating func advance(areWindowsCovered: Bool, _ context: inout EventContext) -> Progress {
        if logoff.needsProbe(lockedSince: confirmedAt, context) { probeSoon(at: context.now) }
        advancePhase(areWindowsCovered: areWindowsCovered, &context)
        return Progress(
            state: state(requireLock: context.configuration.requireLock), isIdle: isIdle, isPending: isPending,
            isEnding: attempt?.isEnding(at: context.now) ?? false, isConfirmed: isConfirmed)
    }

    private mutating func advancePhase(areWindowsCovered: Bool, _ context: inout EventContext) {
        switch phase {
        case .idle, .probing:
            break
        case .waiting(let time):
            guard context.now >= time, areWindowsCovered else { return }
            phase = .probing
            context.desktop(.probeDisplay)
        case .watching(let attempt):
            let gap = attempt.isSpent && attempt.isSettled ? nil : context.configuration.timeout
            if probes.advance(to: context.now, otherwise: gap) { context.desktop(.probeDisplay) }
        }
    }

    mutating func interpret(_ probe: DisplayProbe, under configuration: Configuration) -> Grab {
        finder.interpret(probe, under: configuration)
    }

    mutating func probed(_ grab: Grab, isBeforeSleep: Bool, _ context: inout EventContext) -> ProbeResult {
        let demand = unmetDemand
        var result = judge(grab, isBeforeSleep: isBeforeSleep, &context)
        if result.outcome != nil {
            logoff = Logoff()
            result.unmetDemand = error == nil ? demand : nil
        } else if attempt?.isUp == true {
            logoff.lockFoundInPlace(since: confirmedAt, &context)
        }
        return result
    }

    private mutating func judge(_ grab: Grab, isBeforeSleep: Bool, _ context: inout EventContext) -> ProbeResult {
        if case .probing = phase { return ProbeResult(outcome: start(grab, isBeforeSleep: isBeforeSleep, &context)) }
        guard var attempt else { return ProbeResult() }
        let verdict = attempt.probed(grab, hint: hint, requireLock: context.configuration.requireLock, at: context.now)
        let sendsEscape = attempt.wantsEscape(at: context.now)
        if sendsEscape {
            context.desktop(.sendEscape)
            probes.quicken(at: context.now, first: .milliseconds(4))
        }
        if attempt.needsForce(at: context.now) { finder.end(forcibly: true, &context) }
        if grab == .unknown || (attempt.isUp && !attempt.isEnding(at: context.now)) { unmetDemand = nil }
        // A lock that has gone is looked at again soon, however seldom the probes had become.
        if attempt.seenAt != nil, !attempt.isUp, grab != .unknown {
            probes.quicken(at: context.now, first: .milliseconds(50), shortestGap: .milliseconds(50))
        }
        self.attempt = attempt
        announce(attempt, &context)
        return ProbeResult(sentEscape: sendsEscape, outcome: verdict.flatMap { conclude($0, of: attempt, &context) })
    }

    private func command(in configuration: Configuration) -> Command? {
        if usesFallback { return configuration.fallbackLocker }
        return (reason == .request ? configuration.nowLocker : nil) ?? configuration.locker
    }

    private mutating func start(_ grab: Grab, isBeforeSleep: Bool, _ context: inout EventContext) -> Outcome? {
        let attempt: Attempt
        if grab.isLockScreen || hint {
            // After a failure, the window may be the last try's, still waiting for the keyboard.
            attempt = Attempt(job: nil, grab: grab, isSeen: failures == 0 || hint, at: context.now)
        } else if reason == .adopted, failures == 0 {
            return finish(.unlocked(wasSeen: true), &context)
        } else if let command = command(in: context.configuration) {
            let job = context.run(command, as: "locker", reason: reason.rawValue, holdsSleep: isBeforeSleep)
            attempt = Attempt(job: job, grab: grab, at: context.now)
        } else {
            return giveUp("there is no lock command", &context)
        }
        phase = .watching(attempt)
        probes = ProbeSchedule()
        probes.quicken(at: context.now, first: .milliseconds(4))
        announce(attempt, &context)
        return nil
    }

    private mutating func announce(_ attempt: Attempt, _ context: inout EventContext) {
        let isSeen = attempt.seenAt != nil
        guard isSeen || attempt.isPresumed, reportedConfirmed != isSeen else { return }
        context.report(reportedConfirmed == nil ? .locked(isConfirmed: isSeen) : .confirmed)
        reportedConfirmed = isSeen
        if isSeen { (confirmedAt, error, wasLoopback) = (confirmedAt ?? context.now, nil, false) }
        if !ranHook { context.hook(context.configuration.onLock, as: "on-lock", reason: reason.rawValue) }
        ranHook = true
    }

    private mutating func conclude(_ verdict: Attempt.Verdict, of attempt: Attempt, _ context: inout EventContext)
        -> Outcome?
    {
        switch verdict {
        case .unlocked: return finish(.unlocked(wasSeen: attempt.seenAt != nil), &context)
        case .ended: return finish(.ended, &context)
        case .abandoned: return finish(.abandoned, &context)
        case .crashed(let how): return fail(how, attempt, retryIn: .zero, &context)
        case .failed(let how): return fail(how, attempt, retryIn: .milliseconds(200), &context)
        case .hopeless(let how): return fail(how, attempt, retryIn: nil, &context)
        case .loopedBack:
            wasLoopback = true
            return fail(
                "only asks for a lock or for sleep, and nothing locked the screen", attempt, retryIn: nil, &context)
        }
    }

    private mutating func fail(_ how: String, _ attempt: Attempt, retryIn: Duration?, _ context: inout EventContext)
        -> Outcome?
    {
        let text = "the lock command (\(command(in: context.configuration)?.text ?? "none")) \(how)"
        if let job = attempt.job, attempt.isRunning, attempt.seenAt == nil, attempt.grab == .free {
            context.order(.end(job))
        }
        (reportedConfirmed, unmetDemand) = (nil, nil)
        // A lock that held for a while is always put back: crashing the locker must not be a way in.
        failures = attempt.seenAt.map { context.now - $0 >= .seconds(2) } ?? false ? 1 : failures + 1
        if let retryIn, failures < Self.quickTries {
            phase = .waiting(until: context.now + retryIn)
        } else if !usesFallback, context.configuration.fallbackLocker != nil {
            (usesFallback, failures, phase) = (true, 1, .waiting(until: context.now))
        } else {
            return giveUp(text, &context)
        }
        context.report(.lockFailed(text, isRetrying: true))
        return nil
    }

    private mutating func giveUp(_ text: String, _ context: inout EventContext) -> Outcome? {
        context.report(.lockFailed(text, isRetrying: false))
        let hook = context.configuration.onLockFailure
        context.hook(hook, as: "on-lock-failure", reason: reason.rawValue, facts: ["XLULL_ERROR=\(text)"])
        return finish(.failed(text), &context)
    }

    private mutating func finish(_ outcome: Outcome, _ context: inout EventContext) -> Outcome {
        if case .failed(let text) = outcome {
            error = text
        } else if outcome != .abandoned {
            context.report(.unlocked)
            if ranHook { context.hook(context.configuration.onUnlock, as: "on-unlock", reason: reason.rawValue) }
        }
        (phase, confirmedAt, reportedConfirmed, unmetDemand) = (.idle, nil, nil, nil)
        (ranHook, hint) = (false, false)
        return outcome
    }
}
