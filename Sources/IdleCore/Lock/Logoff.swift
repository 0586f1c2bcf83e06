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

    mutating func resumed(_ lock: Lock, _ turn: Turn) {
        guard reprieve == nil, let due = due(lock, turn.configuration), due <= turn.now else { return }
        (reprieve, askedForProbe) = (turn.now + .seconds(60), false)
    }

    /// Work is at stake, so it acts only on a probe that has just found the lock in place.
    mutating func advance(_ lock: inout Lock, _ turn: Turn) {
        guard let due = due(lock, turn.configuration) else { return }
        if turn.now >= due, !askedForProbe { lock.probeSoon(at: turn.now) }
        askedForProbe = turn.now >= due
    }

    mutating func probed(_ lock: Lock, _ turn: inout Turn) {
        guard let due = due(lock, turn.configuration), turn.now >= due, lock.attempt?.isUp == true else { return }
        isDone = true
        turn.report(.logoff)
        if let command = turn.configuration.logoff {
            turn.run(command, as: "logoff", reason: "logoff")
        } else {
            turn.order(.endSession)
        }
    }
}
