/// Notices when the pointer comes to rest in a corner that locks. The pointer's position comes from the idle samples,
/// so there is no polling.
struct CornerWatch {
    private enum Phase {
        /// The corner cannot lock until the pointer has left it. Otherwise an unlock would be followed by another lock.
        case spent
        case outside
        case resting(until: Instant)
    }

    private var phase = Phase.spent

    var deadline: Instant? {
        if case .resting(let due) = phase { due } else { nil }
    }

    /// Notes the pointer's position, and returns true if the lock is due.
    mutating func look(at pointer: Pointer?, corners: Corners, lastInput: Instant, now: Instant) -> Bool {
        guard let pointer, corners.action(at: pointer) == .lock else {
            phase = .outside
            return false
        }
        if case .spent = phase { return false }
        let due = deadline ?? lastInput + corners.delay
        phase = now >= due ? .spent : .resting(until: due)
        return now >= due
    }

    /// Drops the deadline if it has passed with no sample, which happens when the server does not answer.
    mutating func advance(to now: Instant) {
        if now.hasReached(deadline) { phase = .outside }
    }
}
