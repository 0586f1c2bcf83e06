import Glibc

package enum Clocks {
    /// Blocks the calling thread for the whole duration, even if a signal arrives. The daemon's loop never waits for
    /// its deadlines in this way.
    package static func pause(for duration: Duration) {
        let nanoseconds = max(duration, .zero).nanoseconds
        var rest = timespec(tv_sec: nanoseconds / 1_000_000_000, tv_nsec: nanoseconds % 1_000_000_000)
        while nanosleep([rest], &rest) != 0, errno == EINTR {}
    }

    /// The time since boot. This clock keeps running while the machine sleeps, and cannot be set.
    package static var sinceBoot: Duration { read(CLOCK_BOOTTIME) }
    package static var since1970: Duration { read(CLOCK_REALTIME) }
    /// The same as `sinceBoot`, for hot code in which the arithmetic of `Duration` would be most of the cost.
    package static var nanosecondsSinceBoot: Int {
        var time = timespec()
        clock_gettime(CLOCK_BOOTTIME, &time)
        return time.tv_sec &* 1_000_000_000 &+ time.tv_nsec
    }
    /// The time that the machine has been awake. This clock stops while the machine sleeps.
    static var awake: Duration { read(CLOCK_MONOTONIC) }

    private static func read(_ clock: clockid_t) -> Duration {
        var time = timespec()
        clock_gettime(clock, &time)
        return Duration(time)
    }
}

extension Duration {
    package var nanoseconds: Int {
        Int(components.seconds) * 1_000_000_000 + Int(components.attoseconds / 1_000_000_000)
    }
}
