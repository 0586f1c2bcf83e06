/// When the display is next probed. A lock that holds is probed only when something has happened.
struct ProbeSchedule {
    private(set) var deadline: Instant?
    private var last: Instant?

    /// Schedules a probe at once, or `LockTiming.shortestProbeGap` after the last probe if that is later.
    mutating func soon(_ now: Instant) {
        add(max(now, last.map { $0 + LockTiming.shortestProbeGap } ?? now))
    }

    mutating func add(_ time: Instant?) {
        deadline = .earliest(deadline, time)
    }

    /// Returns true if a probe is due, and counts that probe as made.
    mutating func advance(to now: Instant) -> Bool {
        guard now.hasReached(deadline) else { return false }
        deadline = nil
        last = now
        return true
    }
}
