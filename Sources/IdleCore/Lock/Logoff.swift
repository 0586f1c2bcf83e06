/// The end of the session, a set time after a lock was confirmed.
struct Logoff {
    private enum Phase: Equatable {
        case counting
        /// It is due, and waits for a probe to find the lock in place.
        case verifying
        case ordered(at: Instant)
    }

    /// After a sleep in which it fell due, the owner gets this long to unlock.
    private static let reprieve: Duration = .seconds(60)

    /// A key at the lock screen may be part of the owner's password, so the log-off waits this long after each.
    private static let typingPause: Duration = .seconds(10)
    /// A passer-by who goes on typing puts it off by no more than this.
    private static let longestTyping: Duration = .seconds(30)

    /// A log-off that has not ended the session by then has failed, or was none.
    private static let longest: Duration = .seconds(60)

    private var phase = Phase.counting
    private var reprieveEnd: Instant?
    private var lastWake: Instant?
    private var lastPress: Instant?

    private var orderedAt: Instant? {
        if case .ordered(let time) = phase { time } else { nil }
    }

    func isUnderWay(at now: Instant) -> Bool {
        orderedAt.map { now - $0 < Self.longest } ?? false
    }

    private func due(lockedSince: Instant?, _ configuration: Configuration) -> Instant? {
        guard orderedAt == nil, let lockedSince, let after = configuration.logoffAfter else { return nil }
        let due = max(lockedSince + after, reprieveEnd ?? lockedSince)
        guard let lastPress, lastPress > lockedSince else { return due }
        return max(due, min(lastPress + Self.typingPause, due + Self.longestTyping))
    }

    mutating func pressHeard(at now: Instant) {
        lastPress = now
    }

    func deadline(lockedSince: Instant?, _ configuration: Configuration) -> Instant? {
        phase == .counting ? due(lockedSince: lockedSince, configuration) : nil
    }

    /// There is one reprieve, or a machine that keeps waking would never log off. A wake with nobody there does not use
    /// it up.
    mutating func resumed(from wake: Sleep.Wake, lockedSince: Instant?, _ context: EventContext) {
        if wake.isRepeated, reprieveEnd == lastWake.map({ $0 + Self.reprieve }) { reprieveEnd = nil }
        lastWake = context.now
        guard reprieveEnd == nil, context.hasReached(due(lockedSince: lockedSince, context.configuration)) else {
            return
        }
        reprieveEnd = context.now + Self.reprieve
        phase = .counting
    }

    /// Work is at stake, so it acts only on a probe that has just found the lock in place.
    mutating func needsProbe(lockedSince: Instant?, _ context: EventContext) -> Bool {
        guard orderedAt == nil else { return false }
        let wasCounting = phase == .counting
        phase = context.hasReached(due(lockedSince: lockedSince, context.configuration)) ? .verifying : .counting
        return wasCounting && phase == .verifying
    }

    mutating func lockFoundInPlace(since lockedSince: Instant?, _ context: inout EventContext) {
        guard context.hasReached(due(lockedSince: lockedSince, context.configuration)) else { return }
        phase = .ordered(at: context.now)
        context.report(.logoff)
        if let command = context.configuration.logoff {
            context.run(command, as: "logoff", reason: "logoff")
        } else {
            context.order(.endSession)
        }
    }
}

extension Logoff {
    func write(to notes: inout Notes) {
        notes.add("logoff", orderedAt, reprieveEnd, lastPress)
    }

    mutating func resume(from notes: Notes, at now: Instant) {
        guard var row = notes["logoff"] else { return }
        phase = row.take(upTo: now).map(Phase.ordered) ?? .counting
        reprieveEnd = row.take(upTo: now + Self.reprieve)
        lastPress = row.take(upTo: now)
    }
}
