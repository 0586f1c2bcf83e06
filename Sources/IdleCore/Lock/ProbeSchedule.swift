/// When to probe the keyboard: on a widening schedule after something has happened, and otherwise seldom.
struct ProbeSchedule {
    private var since: Instant?
    private var shortestGap: Duration = .zero
    private(set) var deadline: Instant?

    mutating func quicken(at now: Instant, first: Duration, shortestGap: Duration = .milliseconds(4)) {
        (since, self.shortestGap) = (now, shortestGap)
        deadline = .earliest(deadline, now + first)
    }

    /// Returns whether a probe is due. `otherwise` is the gap once the quick ones are over.
    mutating func advance(to now: Instant, otherwise gap: Duration?) -> Bool {
        guard let due = deadline, now >= due else { return false }
        if let since, now - since < Attempt.watchTime {
            deadline = now + min(max((now - since) / 4, shortestGap), .milliseconds(500))
        } else {
            deadline = gap.map { now + $0 }
        }
        return true
    }
}
