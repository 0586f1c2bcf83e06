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

    /// False if there is no deadline.
    package func hasReached(_ deadline: Instant?) -> Bool {
        deadline.map { self >= $0 } ?? false
    }

    /// The first of some deadlines, of which any may be absent.
    package static func earliest(_ deadlines: Instant?...) -> Instant? {
        deadlines.compactMap { $0 }.min()
    }
}
