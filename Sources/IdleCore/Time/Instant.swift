/// A moment on a clock that goes on through sleep and ignores the wall clock. The core is told the time; it never asks.
package struct Instant: Comparable, Hashable, Sendable {
    package var sinceBoot: Duration

    package init(sinceBoot: Duration) {
        self.sinceBoot = sinceBoot
    }

    package static func < (left: Instant, right: Instant) -> Bool {
        left.sinceBoot < right.sinceBoot
    }

    package static func + (instant: Instant, duration: Duration) -> Instant {
        Instant(sinceBoot: instant.sinceBoot + duration)
    }

    package static func - (instant: Instant, duration: Duration) -> Instant {
        Instant(sinceBoot: instant.sinceBoot - duration)
    }

    package static func - (later: Instant, earlier: Instant) -> Duration {
        later.sinceBoot - earlier.sinceBoot
    }

    /// Returns true if this moment is at or after `deadline`, and false if there is no deadline.
    package func hasReached(_ deadline: Instant?) -> Bool {
        deadline.map { self >= $0 } ?? false
    }

    /// Returns the earliest of the deadlines that are not nil, or nil if there is none.
    package static func earliest(_ deadlines: Instant?...) -> Instant? {
        deadlines.compactMap { $0 }.min()
    }
}
