/// The end of the session, a set time after a lock was confirmed.
struct Logoff {
    private enum Phase {
        case counting
        /// It is due, and waits for a probe to find the lock in place.
        case verifying
        case done
    }

    /// After a sleep in which it fell due, the owner gets this long to unlock.
    private static let reprieve: Duration = .seconds(60)

    private var phase = Phase.counting
    private var reprieveEnd: Instant?

    private func due(lockedSince: Instant?, _ configuration: Configuration) -> Instant? {
        guard phase != .done, let lockedSince, let after = configuration.logoffAfter else { return nil }
        return max(lockedSince + after, reprieveEnd ?? lockedSince)
    }

    func deadline(lockedSince: Instant?, _ configuration: Configuration) -> Instant? {
        phase == .counting ? due(lockedSince: lockedSince, configuration) : nil
    }

    mutating func resumed(lockedSince: Instant?, _ context: EventContext) {
        guard reprieveEnd == nil, context.hasReached(due(lockedSince: lockedSince, context.configuration)) else {
            return
        }
        reprieveEnd = context.now + Self.reprieve
        phase = .counting
    }

    /// Work is at stake, so it acts only on a probe that has just found the lock in place.
    mutating func needsProbe(lockedSince: Instant?, _ context: EventContext) -> Bool {
        guard phase != .done else { return false }
        let wasCounting = phase == .counting
        phase = context.hasReached(due(lockedSince: lockedSince, context.configuration)) ? .verifying : .counting
        return wasCounting && phase == .verifying
    }

    mutating func lockFoundInPlace(since lockedSince: Instant?, _ context: inout EventContext) {
        guard context.hasReached(due(lockedSince: lockedSince, context.configuration)) else { return }
        phase = .done
        context.report(.logoff)
        if let command = context.configuration.logoff {
            context.run(command, as: "logoff", reason: "logoff")
        } else {
            context.order(.endSession)
        }
    }
}
