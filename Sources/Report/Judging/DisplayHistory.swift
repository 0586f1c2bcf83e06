import Control
import IdleCore

/// Folds the events of one display, in order, into its desk's counts and findings.
struct DisplayHistory {
    private enum Screen: Equatable {
        /// No line has shown the state yet. A log can begin in the middle of a lock.
        case unknown
        case open
        case locked(since: Int, isProven: Bool)
    }

    /// The longest normal gap between two lines. A daemon writes a line every hour, and syslog may be a little behind.
    static let longestSilence = 65 * 60_000
    /// The time that a locker is allowed for coming up. The limit in a daemon's own settings does not include this
    /// time.
    private static let lockingTime = 5000

    /// The limit that was given for the report, or nil to judge each daemon by its own settings.
    private let givenLimit: Int?
    private var last: Entry?
    private var screen = Screen.unknown
    /// True if the locker of the current lock has failed and is being retried, so that the next `locked` event belongs
    /// to the same lock.
    private var isRelocking = false
    private var hasBeenProven = false
    /// The start time of a lock that has neither come up nor failed yet. If the lock command locks nothing, the
    /// `locking` line is the only trace of it.
    private var lockingSince: Int?
    private var openIdleTime = OpenIdleTime()
    private var switches = Switches()
    private var isAsleep = false

    init(limit: Int?) {
        givenLimit = limit
    }

    /// The time of the last line if the daemon must write another within the hour, and otherwise nil.
    var awaitedSince: Int? {
        last.flatMap { $0.isStop || $0.isOfOldRelease || isAsleep ? nil : $0.time }
    }

    /// True if a lock was begun, and the log does not tell what came of it.
    var isLocking: Bool { lockingSince != nil }

    /// True if the screen is unlocked, or if its lock was never proven and so may not be a lock at all.
    private var mayBeOpen: Bool {
        if case .locked(_, let isProven) = screen { !isProven && !hasBeenProven } else { screen == .open }
    }

    mutating func add(_ entry: Entry, to desk: inout Desk) {
        if let last, !last.isStop { passTime(from: last, to: entry, &desk) }
        if entry.lostBefore > 0 {
            desk.note(
                .lostLines, at: entry.time, "\(counted(entry.lostBefore, "line")) could not be written before this")
        }
        follow(entry, &desk)
        switches.follow(entry, &desk)
        if let givenLimit, switches.hideAbsences(over: givenLimit) { desk.blindSpots.insert(.limitBelowTimeout) }
        last = entry
    }

    mutating func finish(_ desk: inout Desk) {
        endAbsence(&desk)
        endLock(at: last?.time ?? 0, &desk)
        giveUpLocking(at: last?.time ?? 0, &desk)
    }

    private mutating func passTime(from last: Entry, to entry: Entry, _ desk: inout Desk) {
        if case .started = entry.event, entry.time - last.time > Self.longestSilence { return }
        // A gap before a `sleep` line is normal: a sleep that logind has not announced is logged only after the wake.
        if entry.time - last.time > Self.longestSilence, awaitedSince != nil, entry.event != .sleep {
            desk.blindSpots.insert(.silence)
        } else {
            desk.days?.paint(shade, from: last.time, to: entry.time)
        }
    }

    private var shade: Days.Shade {
        switch screen {
        case .locked(_, let isProven): isProven ? .locked : .unproven
        case .open, .unknown: switches.isAnyOff ? .disabled : screen == .open ? .open : .nothing
        }
    }

    private mutating func follow(_ entry: Entry, _ desk: inout Desk) {
        switch entry.event {
        case .started(let isSuccessor):
            start(entry, isSuccessor: isSuccessor, &desk)
        case .stopped(let isSessionOver):
            if mayBeOpen { measure(entry, &desk) }
            giveUpLocking(at: entry.time, &desk)
            finish(&desk)
            if !isSessionOver { desk.blindSpots.insert(.stopped) }
        case .timeout, .locking, .absence:
            // These events do not occur under a proven lock, so the `unlocked` line must have been lost.
            if !mayBeOpen { endLock(at: last?.time ?? entry.time, &desk) }
            measure(entry, &desk)
            if entry.event == .absence { return endAbsence(&desk) }
            giveUpLocking(at: entry.time, &desk)
            if entry.event == .locking, screen == .open { lockingSince = entry.time }
        case .locked(let isProven):
            lock(entry, isProven: isProven, &desk)
        case .confirmed:
            if case .locked = screen {} else { lock(entry, isProven: false, &desk) }
            if !hasBeenProven { measure(entry, &desk) }
            prove(at: entry.time, &desk)
        case .unlocked:
            endLock(at: entry.time, &desk)
            guard hasBeenProven else { break }
            // The daemon restarts its idle time at the unlock, so the measurement starts afresh too.
            endAbsence(&desk)
            openIdleTime = OpenIdleTime()
        case .active:
            // The user is back, and the lock command had not locked anything.
            if case .locked(_, isProven: false) = screen { endLock(at: entry.time, &desk) }
            giveUpLocking(at: .max, &desk)
        case .lockFailed(_, isRetrying: true):
            isRelocking = screen != .open && screen != .unknown
        case .lockFailed(let error, isRetrying: false):
            endLock(at: entry.time, &desk)
            lockingSince = nil
            desk.note(.failed, at: entry.time, error)
        case .sleep:
            isAsleep = true
        case .resume(let slept):
            let start = min(entry.time - slept, isAsleep ? last?.time ?? entry.time : entry.time)
            openIdleTime.leaveOut(from: start, to: entry.time)
            desk.days?.paint(.asleep, from: start, to: entry.time)
            isAsleep = false
        case .alive(let mayBeLocked, _):
            if !mayBeLocked, screen == .unknown { screen = .open }
            if mayBeOpen { measure(entry, &desk) }
            isAsleep = false
        case .logMoved:
            desk.note(.lostLines, at: entry.time, "--set has moved the log, so lines may be elsewhere")
        case .enabled, .disabled, .other:
            break
        }
    }

    private mutating func start(_ entry: Entry, isSuccessor: Bool, _ desk: inout Desk) {
        if isSuccessor {
            return desk.note(.killed, at: entry.time, "the daemon was killed, and its successor went on")
        }
        if let last, !last.isStop, entry.lostBefore == 0 {
            let text = "the daemon had been killed, or the machine had lost power; the line before is "
            desk.note(.killed, at: entry.time, text + "\(lengthText(entry.time - last.time)) older")
        }
        finish(&desk)
        self = DisplayHistory(limit: givenLimit)
        screen = .open
    }

    // MARK: Locks

    private mutating func lock(_ entry: Entry, isProven: Bool, _ desk: inout Desk) {
        if !isRelocking {
            endLock(at: entry.time, &desk)
            desk.locks += 1
            hasBeenProven = false
        }
        (isRelocking, lockingSince) = (false, nil)
        if !hasBeenProven { measure(entry, &desk) }
        if hasBeenProven, case .locked(let since, _) = screen { openIdleTime.leaveOut(from: since, to: entry.time) }
        screen = .locked(since: entry.time, isProven: false)
        if isProven { prove(at: entry.time, &desk) }
    }

    private mutating func prove(at time: Int, _ desk: inout Desk) {
        if !hasBeenProven { desk.provenLocks += 1 }
        hasBeenProven = true
        screen = .locked(since: time, isProven: true)
        endAbsence(&desk)
    }

    private mutating func endLock(at time: Int, _ desk: inout Desk) {
        defer { (screen, isRelocking) = (.open, false) }
        guard case .locked(let since, let isProven) = screen else { return }
        if hasBeenProven { openIdleTime.leaveOut(from: since, to: time) }
        if !isProven { desk.note(.unproven, at: since, "no lock screen was seen to hold the keyboard") }
    }

    private mutating func giveUpLocking(at time: Int, _ desk: inout Desk) {
        guard let since = lockingSince.take(), time - since > Self.lockingTime else { return }
        desk.note(.unproven, at: since, "the lock command ran, and no lock screen was seen")
    }

    // MARK: Absences

    private mutating func measure(_ entry: Entry, _ desk: inout Desk) {
        guard let idle = entry.idle else { return }
        var limit = givenLimit
        if limit == nil, case .of(let own) = entry.limit == .untold ? switches.timeout : entry.limit { limit = own }
        let slack = givenLimit == nil ? Self.lockingTime : 0
        if let ended = openIdleTime.read(idle: idle, at: entry.time, limit: limit, slack: slack) {
            record(ended, &desk)
        }
    }

    private mutating func endAbsence(_ desk: inout Desk) {
        if let ended = openIdleTime.end() { record(ended, &desk) }
    }

    private func record(_ absence: OpenIdleTime.Absence, _ desk: inout Desk) {
        desk.longestOpenIdle = max(desk.longestOpenIdle ?? 0, absence.length)
        guard let limit = absence.brokenLimit else { return }
        // Rounding to whole seconds could make the length and the limit look the same.
        let length =
            absence.length - limit < 1000 ? Duration.milliseconds(absence.length).text : lengthText(absence.length)
        desk.note(
            .late, at: absence.end, "the desk stood open and idle for \(length); the limit was \(lengthText(limit))")
        desk.days?.paint(.late, from: absence.end - (absence.length - limit), to: absence.end)
    }
}
