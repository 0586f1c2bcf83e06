import Glibc

package enum Clocks {
    /// The daemon's loop never waits like this.
    package static func pause(for duration: Duration) {
        usleep(UInt32(duration.nanoseconds / 1000))
    }

    /// Goes on through sleep, and is never set.
    package static var sinceBoot: Duration { read(CLOCK_BOOTTIME) }
    package static var since1970: Duration { read(CLOCK_REALTIME) }
    /// The same as `sinceBoot`, for a path where the arithmetic of `Duration` would be most of the cost.
    package static var nanosecondsSinceBoot: Int {
        var time = timespec()
        clock_gettime(CLOCK_BOOTTIME, &time)
        return time.tv_sec &* 1_000_000_000 &+ time.tv_nsec
    }
    /// Stands still in sleep.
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
