/// Notices the pointer coming to rest in a corner that locks. It looks only when the listener asks, so never polls.
struct CornerWatch {
    private(set) var deadline: Instant?
    /// The pointer must enter the corner anew each time, or an unlock would be followed by another lock.
    private var isArmed = false

    /// Returns whether to lock.
    mutating func look(at pointer: Pointer?, corners: Corners, lastInput: Instant, now: Instant) -> Bool {
        guard let pointer, corners.action(at: pointer) == .lock else {
            (isArmed, deadline) = (true, nil)
            return false
        }
        guard isArmed else { return false }
        let due = deadline ?? lastInput + corners.delay
        (isArmed, deadline) = now >= due ? (false, nil) : (true, due)
        return now >= due
    }

    /// A look that was due did not come, because the server does not answer.
    mutating func advance(to now: Instant) {
        if let due = deadline, now >= due { deadline = nil }
    }
}
