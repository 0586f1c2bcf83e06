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
    /// With nil, the grace lasts until the next input.
    package var grace: Duration?
    package var maxInhibit: Duration? = .zero

    package private(set) var phase: Phase = .active
    package private(set) var lastInput: Instant
    /// When the last inhibitor let go, or nil while one holds.
    private var releasedAt: Instant?
    /// A failed lock is tried again a whole timeout after this.
    private var retryFrom: Instant
    /// New settings have made the timeout overdue, and its warning runs until then.
    private var notBefore: Instant

    package init(timeout: Duration, at now: Instant) {
        self.timeout = timeout
        lastInput = now
        releasedAt = now
        retryFrom = now
        notBefore = now
    }

    /// The moment that idle time counts from once inhibitors have had their say. Nil while they hold without limit.
    var origin: Instant? {
        Instant.earliest(releasedAt, ceiling.map { $0 - timeout }).map { max($0, lastInput) }
    }

    /// The latest that inhibitors can make the timeout.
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

    /// When the grace ends. The wait after a failed lock does not put this off.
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

    /// Takes one step that is due. Call it until it returns nil.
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

    /// A person is here: the count starts afresh, and a warning or a grace is over.
    package mutating func restart(at now: Instant) -> Transition? {
        lastInput = max(lastInput, now)
        return cancel()
    }

    /// Moves the count for input that is learnt of afterwards. What came after a deadline does not undo it.
    package mutating func credit(inputAt moment: Instant, isCounting: Bool = true) {
        let awaitsTimeout = isCounting && !isInGrace
        if awaitsTimeout, let timeoutAt, moment > timeoutAt { return }
        lastInput = max(lastInput, moment)
    }

    package mutating func cancel() -> Transition? {
        defer { phase = .active }
        return phase == .active ? nil : .cancelled
    }

    /// The timeout comes now, as waking from sleep can make it. The last input stays where it was.
    package mutating func expire(at now: Instant) -> Transition? {
        guard !isInGrace else { return nil }
        phase = .grace(until: grace.map { now + $0 })
        return .timedOut
    }

    mutating func setInhibited(_ isInhibited: Bool, at now: Instant) {
        releasedAt = isInhibited ? nil : releasedAt ?? now
    }

    /// An inhibitor that held for an instant.
    mutating func postpone(from moment: Instant) {
        releasedAt = releasedAt.map { max($0, moment) }
    }

    /// After a change of the times. The timeout is never later for it than it was before.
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

    /// An inhibitor that held has let go now, unless it shows itself again.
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
