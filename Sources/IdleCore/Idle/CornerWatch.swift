/// Notices the pointer coming to rest in a corner that locks. It looks only when the listener asks, so never polls.
struct CornerWatch {
    private enum Phase {
        /// The pointer must enter the corner anew each time, or an unlock would be followed by another lock.
        case spent
        case outside
        case resting(until: Instant)
    }

    private var phase = Phase.spent

    var deadline: Instant? {
        if case .resting(let due) = phase { due } else { nil }
    }

    /// Returns whether to lock.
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

    /// A look that was due did not come, because the server does not answer.
    mutating func advance(to now: Instant) {
        if now.hasReached(deadline) { phase = .outside }
    }
}
