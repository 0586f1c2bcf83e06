import Control
import IdleCore

/// Folds the events of one display, in order, into its desk's counts and findings.
struct DisplayHistory {
    private enum Screen: Equatable {
        /// A log can begin in the middle of a lock.
        case unknown
        case open
        case locked(since: Int, isProven: Bool)
    }

    /// A daemon writes a line every hour, and syslog may be a little behind.
    static let longestSilence = 65 * 60_000
    /// A daemon's own settings do not count the time that a locker takes to come up.
    private static let lockingTime = 5000

    /// Nil leaves it to the daemon's own settings.
    private let givenLimit: Int?
    private var last: Entry?
    private var screen = Screen.unknown
    /// The locker of the present lock has failed, and the next `locked` belongs to the same lock.
    private var isRelocking = false
    private var hasBeenProven = false
    /// When a lock was begun that has neither come up nor failed. A command that locks nothing leaves no other line.
    private var lockingSince: Int?
    private var openIdleTime = OpenIdleTime()
    private var switches = Switches()
    private var isAsleep = false

    init(limit: Int?) {
        givenLimit = limit
    }

    /// The time of the last line, if another must follow it within the hour.
    var awaitedSince: Int? {
        last.flatMap { $0.isStop || $0.isOfOldRelease || isAsleep ? nil : $0.time }
    }

    /// True if a lock was begun, and the log does not tell what came of it.
    var isLocking: Bool { lockingSince != nil }

    /// A lock that is not proven may be none.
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
        // A sleep that logind has not announced is logged after the wake.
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
            // After a proven lock, `unlocked` has been lost.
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
            // The daemon counts from the unlock.
            endAbsence(&desk)
            openIdleTime = OpenIdleTime()
        case .active:
            // The user has come back to a lock command that locked nothing.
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
        // Whole seconds could make the two look the same.
        let length =
            absence.length - limit < 1000 ? Duration.milliseconds(absence.length).text : lengthText(absence.length)
        desk.note(
            .late, at: absence.end, "the desk stood open and idle for \(length); the limit was \(lengthText(limit))")
        desk.days?.paint(.late, from: absence.end - (absence.length - limit), to: absence.end)
    }
}
