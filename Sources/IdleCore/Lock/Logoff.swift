/// The end of the session, a set time after a lock was confirmed.
struct Logoff {
    private var isDone = false
    private var askedForProbe = false
    /// After a sleep in which it fell due, the owner gets this long to unlock.
    private var reprieve: Instant?

    private func due(_ lock: Lock, _ configuration: Configuration) -> Instant? {
        guard !isDone, let confirmedAt = lock.confirmedAt, let after = configuration.logoffAfter else { return nil }
        return max(confirmedAt + after, reprieve ?? confirmedAt)
    }

    func deadline(_ lock: Lock, _ configuration: Configuration) -> Instant? {
        askedForProbe ? nil : due(lock, configuration)
    }

    mutating func resumed(_ lock: Lock, _ context: EventContext) {
        guard reprieve == nil, let due = due(lock, context.configuration), due <= context.now else { return }
        (reprieve, askedForProbe) = (context.now + .seconds(60), false)
    }

    /// Work is at stake, so it acts only on a probe that has just found the lock in place.
    mutating func advance(_ lock: inout Lock, _ context: EventContext) {
        guard let due = due(lock, context.configuration) else { return }
        if context.now >= due, !askedForProbe { lock.probeSoon(at: context.now) }
        askedForProbe = context.now >= due
    }

    mutating func probed(_ lock: Lock, _ context: inout EventContext) {
        guard let due = due(lock, context.configuration), context.now >= due, lock.attempt?.isUp == true else { return }
        isDone = true
        context.report(.logoff)
        if let command = context.configuration.logoff {
            context.run(command, as: "logoff", reason: "logoff")
        } else {
            context.order(.endSession)
        }
    }
}
