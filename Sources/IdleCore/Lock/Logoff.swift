/// Ends the user's session a set time after a lock was proven.
struct Logoff {
    private enum Phase: Equatable {
        case counting
        /// The log-off is due, and waits for a probe to find the lock in place.
        case verifying
        case ordered(at: Instant)
    }

    /// If the log-off fell due during sleep, the owner gets this long after the wake to unlock.
    private static let reprieve: Duration = .seconds(60)

    /// A key at the lock screen may be part of the owner's password, so the log-off waits this long after each key.
    private static let typingPause: Duration = .seconds(10)
    /// The longest that typing can postpone the log-off, so that a passer-by cannot hold it off.
    private static let longestTyping: Duration = .seconds(30)

    /// A log-off command that has not ended the session after this long has failed, or was not really a log-off.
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

    /// Grants the reprieve if the log-off fell due during the sleep. There is only one reprieve, or a machine that
    /// keeps waking would never log off. A wake with nobody present does not use the reprieve up.
    mutating func resumed(from wake: Sleep.Wake, lockedSince: Instant?, _ context: EventContext) {
        if wake.isRepeated, reprieveEnd == lastWake.map({ $0 + Self.reprieve }) { reprieveEnd = nil }
        lastWake = context.now
        guard reprieveEnd == nil, context.hasReached(due(lockedSince: lockedSince, context.configuration)) else {
            return
        }
        reprieveEnd = context.now + Self.reprieve
        phase = .counting
    }

    /// Returns true if the log-off has just fallen due. Unsaved work is at stake, so the log-off goes ahead only after
    /// a fresh probe has found the lock in place.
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
