/// One run of the lock command, or one adopted lock screen: the evidence so far, and what it adds up to.
struct Attempt {
    enum Verdict: Equatable {
        /// The lock is over, or the command was told to stop.
        case unlocked
        /// The command ran for a while and ended well, but no lock was ever seen.
        case ended
        /// The command locked nothing, and the user is back.
        case abandoned
        case crashed(String)
        case failed(String)
        /// A failure that the same command would only repeat.
        case hopeless(String)
        /// The command only led back to xlull.
        case loopedBack
    }

    /// How long a lock has to show itself.
    static var watchTime: Duration { .seconds(10) }
    /// How long another program gets to lock after the command has ended.
    private static var handover: Duration { .seconds(2) }
    /// A held shortcut key is a grab too, and is let go by then.
    private static var menuTime: Duration { .milliseconds(500) }

    private static var menuFailure: String { "ended while another program held the keyboard" }

    /// Nil when adopted.
    let job: JobID?
    private(set) var startedAt: Instant
    private(set) var grab: Grab
    private(set) var seenAt: Instant?
    /// The command has run long enough on a free keyboard to count as a lock, though none was seen.
    private(set) var isPresumed = false
    /// Nobody need wait for it any longer.
    private(set) var isSettled = false
    /// While it ran, xlull was asked to lock or told of sleep, perhaps by the command itself.
    private(set) var isLoopback = false
    /// When the last of its processes ended.
    private(set) var endedAt: Instant?

    private var wasFree: Bool
    private var wasGrabbed = false
    private var wasRecognised = false
    private var screenSince: Instant?
    private var goneSince: Instant?
    private var leaderEnding: ProcessExit?
    private var crash: (ending: ProcessExit, at: Instant)?
    private var firstInput: Instant?
    private var lastInput: Instant?
    private var sentEscape = false
    /// The command itself asked xlull to lock.
    private var isOwnLoopback = false
    private var askedToEndAt: Instant?
    private var wasForced = false

    init(job: JobID?, grab: Grab, isSeen: Bool = false, at now: Instant) {
        self.job = job
        self.grab = grab
        startedAt = now
        wasFree = grab == .free
        if job == nil { (endedAt, leaderEnding) = (now, ProcessExit(status: 0)) }
        if isSeen { see(at: now) }
    }

    var isRunning: Bool { endedAt == nil }
    /// The command is over, and has locked nothing so far.
    var isSpent: Bool { seenAt == nil && !isRunning && !isPresumed }
    var isUserBack: Bool { isSpent && firstInput != nil }
    /// The last probe found the lock in place.
    var isUp: Bool { seenAt != nil && goneSince == nil && grab != .unknown }

    mutating func processEnded(_ ending: ProcessExit, at now: Instant) {
        if ending.isLeader { leaderEnding = ending }
        if ending.crashSignal != nil { crash = (ending, now) }
        if !ending.othersRemain { endedAt = now }
    }

    mutating func inputHeard(at now: Instant) {
        (firstInput, lastInput) = (firstInput ?? now, now)
    }

    mutating func noteLoopback(isCertain: Bool, at now: Instant) {
        guard seenAt == nil, now - startedAt < Self.watchTime else { return }
        (isLoopback, isOwnLoopback, isSettled) = (true, isOwnLoopback || isCertain, false)
    }

    mutating func askToEnd(at now: Instant) {
        (askedToEndAt, wasForced) = (now, false)
    }

    /// It has been told to end, and has not had its time for that yet.
    func isEnding(at now: Instant) -> Bool {
        askedToEndAt.map { now - $0 < .seconds(3) } ?? false
    }

    /// Whether the lock screen has outlived its SIGTERM, as a setuid one does. True once at most.
    mutating func needsForce(at now: Instant) -> Bool {
        guard let askedToEndAt, isUp, !wasForced else { return false }
        wasForced = now - askedToEndAt >= .seconds(1)
        return wasForced
    }

    /// Time asleep is no time in which the locker could have worked.
    mutating func skip(_ slept: Duration) {
        startedAt = startedAt + slept
    }

    /// Whether to close a menu now. True once at most.
    mutating func wantsEscape(at now: Instant) -> Bool {
        guard job != nil, seenAt == nil, !wasFree, !sentEscape, now - startedAt >= Self.menuTime else { return false }
        sentEscape = grab == .held || (grab.isLockScreen && isRunning)
        return sentEscape
    }

    mutating func probed(_ grab: Grab, hint: Bool, requireLock: Bool, at now: Instant) -> Verdict? {
        self.grab = grab
        wasFree = wasFree || grab == .free
        screenSince = grab.isLockScreen ? screenSince ?? now : nil
        // Lockers show their window while they are still failing to get the keyboard, for up to 4 s.
        let hasStayed = screenSince.map { now - $0 >= .seconds(5) } ?? false
        let isGrabbed = grab == .held || grab.isLockScreen
        if seenAt != nil || hint || hasStayed || (wasFree && isGrabbed) {
            see(at: now)
            return judgeSeen(hint: hint, at: now)
        }
        return grab.isLockScreen
            ? nil : judgeFailure(requireLock: requireLock, at: now) ?? judgeUnseen(requireLock: requireLock, at: now)
    }

    private mutating func see(at now: Instant) {
        (seenAt, isSettled) = (seenAt ?? now, true)
        wasGrabbed = wasGrabbed || grab == .held || grab.isLockScreen
        wasRecognised = wasRecognised || grab.isLockScreen
    }

    private mutating func judgeSeen(hint: Bool, at now: Instant) -> Verdict? {
        guard grab != .unknown else { return nil }
        // Once the lock screen has been recognised, a grab without it is a menu or a game on an open desk.
        let isHolding = wasGrabbed ? grab.isLockScreen || (grab == .held && !wasRecognised) : hint && !isInUse
        if isHolding, !hasLostToMenu(at: now) {
            goneSince = nil
            // The lock has outlived the crash, which was some other child's.
            if let crash, now - crash.at >= .seconds(1) { self.crash = nil }
            return nil
        }
        if let crash, !isEnding(at: now) { return .crashed(crash.ending.text) }
        // The server can tell of a locker's death before the kernel tells how it died.
        let since = goneSince ?? now
        goneSince = since
        guard (!isRunning && grab == .free) || now - since >= .milliseconds(250) else { return nil }
        return hasLostToMenu(at: now) ? .failed(Self.menuFailure) : .unlocked
    }

    /// The grab that was taken for the lock was a menu's, opened while the locker was starting.
    private func hasLostToMenu(at now: Instant) -> Bool {
        guard grab == .held, job != nil, askedToEndAt == nil, now - startedAt < Self.watchTime,
            let ending = leaderEnding
        else { return false }
        // A command that asks an unknown locker to lock ends well, and leaves just such a grab.
        return !ending.wasAskedToStop && (ending.status != 0 || wasRecognised)
    }

    /// Someone is using a free keyboard, long after a lock should have shown itself.
    private var isInUse: Bool {
        grab == .free && lastInput.map { $0 - startedAt >= Self.watchTime } ?? false
    }

    private func judgeFailure(requireLock: Bool, at now: Instant) -> Verdict? {
        if let crash { return .crashed(crash.ending.text) }
        guard let ending = leaderEnding else { return nil }
        if ending.couldNotStart { return .hopeless(ending.text) }
        if grab == .held {
            return now - startedAt >= Self.menuTime ? .failed(Self.menuFailure) : nil
        }
        if ending.wasAskedToStop, !requireLock || askedToEndAt != nil { return .unlocked }
        if ending.status != 0 { return isOwnLoopback ? .loopedBack : .failed(ending.text) }
        return isLoopback && endedAt.map { now - $0 >= Self.handover } ?? false ? .loopedBack : nil
    }

    private mutating func judgeUnseen(requireLock: Bool, at now: Instant) -> Verdict? {
        let isOverdue = now - startedAt >= Self.watchTime
        if (requireLock && isOverdue) || (isRunning && isInUse) { return .hopeless("showed no lock screen") }
        guard !requireLock else { return nil }
        guard let endedAt else {
            isPresumed = isPresumed || isOverdue || (wasFree && now - startedAt >= .seconds(1))
            isSettled = isOverdue
            return nil
        }
        if isLoopback { return nil }
        if isPresumed { return .ended }
        isSettled = now - endedAt >= Self.handover
        return firstInput.map { now - max($0, endedAt) >= Self.handover } ?? false ? .abandoned : nil
    }
}
