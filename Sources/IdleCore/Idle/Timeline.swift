/// The count from the last input through the warning and the timeout to the end of the grace.
package struct Timeline: Sendable {
    package enum Phase: Equatable, Sendable {
        case active
        case warning
        case grace(until: Instant?)
    }

    package enum Transition: Equatable, Sendable {
        case warned, timedOut, graceEnded, cancelled
    }

    package var timeout: Duration
    package var warn: Duration = .zero
    /// The time from the timeout to the lock. With nil, the grace lasts until the next input.
    package var grace: Duration?
    package var maxInhibit: Duration? = .zero

    package private(set) var phase: Phase = .active
    package private(set) var lastInput: Instant
    /// When the last inhibitor ended, or nil while an inhibitor holds.
    private var releasedAt: Instant?
    /// A failed lock is tried again a full timeout after this time.
    private var retryFrom: Instant
    /// The earliest time for the timeout. If new settings make the timeout overdue, its warning runs until this time.
    private var notBefore: Instant

    package init(timeout: Duration, at now: Instant) {
        self.timeout = timeout
        lastInput = now
        releasedAt = now
        retryFrom = now
        notBefore = now
    }

    /// The moment from which idle time counts, allowing for inhibitors. Nil while an inhibitor holds without limit.
    var origin: Instant? {
        Instant.earliest(releasedAt, ceiling.map { $0 - timeout }).map { max($0, lastInput) }
    }

    /// The latest time to which inhibitors can postpone the timeout, or nil if there is no limit.
    var ceiling: Instant? {
        maxInhibit.map { lastInput + max($0, timeout) }
    }

    /// Whether an inhibitor could still put the timeout off.
    func mayBeInhibited(at now: Instant) -> Bool {
        guard let maxInhibit else { return true }
        return maxInhibit > timeout && now < lastInput + maxInhibit
    }

    package var timeoutAt: Instant? {
        origin.map { max(max($0, retryFrom) + timeout, notBefore) }
    }

    /// When the grace ends and the lock is due. The wait after a failed lock does not postpone this time.
    var lockDue: Instant? {
        guard let origin, let grace else { return nil }
        return max(origin + timeout, notBefore) + grace
    }

    package var deadline: Instant? {
        switch phase {
        case .active: timeoutAt.map { $0 - warn }
        case .warning: timeoutAt
        case .grace(let end): end
        }
    }

    package var isInGrace: Bool {
        if case .grace = phase { true } else { false }
    }

    /// Makes the next transition that is due, and returns it. Call this until it returns nil.
    package mutating func advance(to now: Instant) -> Transition? {
        if case .grace(let end) = phase {
            guard let end, now >= end else { return nil }
            phase = .active
            return .graceEnded
        }
        guard let timeoutAt, now >= timeoutAt - warn else { return cancel() }
        if now >= timeoutAt {
            phase = .grace(until: grace.map { timeoutAt + $0 })
            return .timedOut
        }
        guard phase == .active else { return nil }
        phase = .warning
        return .warned
    }

    /// Restarts the count for a person's input, and cancels any warning or grace.
    package mutating func restart(at now: Instant) -> Transition? {
        lastInput = max(lastInput, now)
        return cancel()
    }

    /// Restarts the count from input that is discovered afterwards. Input that came after the timeout was due does not
    /// undo the timeout.
    package mutating func credit(inputAt moment: Instant, isCounting: Bool = true) {
        let awaitsTimeout = isCounting && !isInGrace
        if awaitsTimeout, let timeoutAt, moment > timeoutAt { return }
        lastInput = max(lastInput, moment)
    }

    package mutating func cancel() -> Transition? {
        defer { phase = .active }
        return phase == .active ? nil : .cancelled
    }

    /// Makes the timeout happen now, as a wake from sleep can require. The time of the last input is unchanged.
    package mutating func expire(at now: Instant) -> Transition? {
        guard !isInGrace else { return nil }
        phase = .grace(until: grace.map { now + $0 })
        return .timedOut
    }

    mutating func setInhibited(_ isInhibited: Bool, at now: Instant) {
        releasedAt = isInhibited ? nil : releasedAt ?? now
    }

    /// Postpones the timeout for an inhibitor that held only for an instant, at `moment`.
    mutating func postpone(from moment: Instant) {
        releasedAt = releasedAt.map { max($0, moment) }
    }

    /// Leaves time for a full warning after the settings have changed. This never delays the timeout beyond
    /// `earlierTimeout`, which is when it was due before the change.
    mutating func leaveTimeToWarn(from now: Instant, atMostUntil earlierTimeout: Instant?) {
        notBefore = .earliest(now + warn, earlierTimeout) ?? now
    }

    mutating func retry(from now: Instant) {
        retryFrom = now
    }
}

extension Timeline {
    func write(to notes: inout Notes) {
        notes.add(
            "timeline", lastInput, releasedAt, retryFrom, notBefore, phase == .warning, isInGrace ? deadline : nil)
    }

    /// Restores the state from the notes. An inhibitor that was holding counts as having ended now, unless it is
    /// reported again.
    mutating func resume(from notes: Notes, at now: Instant) {
        guard var row = notes["timeline"] else { return }
        lastInput = row.take(upTo: now) ?? now
        releasedAt = row.take(upTo: now) ?? now
        retryFrom = row.take(upTo: now) ?? now
        notBefore = row.take(upTo: now + warn) ?? now
        if row.takeFlag() { phase = .warning }
        if let end = row.take(upTo: now + (grace ?? .zero)) { phase = .grace(until: end) }
    }
}
