import CLinux

package enum Clocks {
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
        return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
    }
}

extension Duration {
    package var nanoseconds: Int {
        Int(components.seconds) * 1_000_000_000 + Int(components.attoseconds / 1_000_000_000)
    }
}

/// Wakes the loop at a time since boot.
package final class Alarm {
    private let timer: Descriptor
    private var due: Duration?

    package init(on loop: EventLoop) throws(SystemError) {
        timer = try Descriptor { timerfd_create(CLOCK_BOOTTIME, O_CLOEXEC | O_NONBLOCK) }
        loop.watch(timer.number) { [self] in
            _ = try? timer.read(upTo: 8)
            due = nil
        }
    }

    package func set(to time: Duration?) {
        guard time != due else { return }
        due = time
        // Zero turns the timer off.
        let nanoseconds = time.map { max($0.nanoseconds, 1) } ?? 0
        var value = itimerspec()
        value.it_value = timespec(tv_sec: nanoseconds / 1_000_000_000, tv_nsec: nanoseconds % 1_000_000_000)
        timerfd_settime(timer.number, Int32(TFD_TIMER_ABSTIME), &value, nil)
    }
}

/// Notices that the machine has slept, from the clocks alone.
package final class SleepWatch {
    private let timer: Descriptor
    private var asleepSoFar: Duration

    /// A resume wakes a wall-clock timer that cancels on a change of that clock. So does setting the clock, which
    /// `newSleep` tells apart.
    package init(on loop: EventLoop) throws(SystemError) {
        timer = try Descriptor { timerfd_create(CLOCK_REALTIME, O_CLOEXEC | O_NONBLOCK) }
        asleepSoFar = Self.asleep().most
        arm()
        loop.watch(timer.number) { [self] in
            _ = try? timer.read(upTo: 8)
            arm()
        }
    }

    /// How long the machine has slept since this was last asked.
    package func newSleep() -> Duration? {
        let (least, most) = Self.asleep()
        let slept = least - asleepSoFar
        guard slept > .milliseconds(100) else { return nil }
        asleepSoFar = most
        return slept
    }

    /// Two clocks cannot be read at once, and the process may be held up between them.
    private static func asleep() -> (least: Duration, most: Duration) {
        let (before, boot, after) = (Clocks.awake, Clocks.sinceBoot, Clocks.awake)
        return (boot - after, boot - before)
    }

    private func arm() {
        var value = itimerspec()
        value.it_value.tv_sec = .max
        timerfd_settime(timer.number, Int32(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET), &value, nil)
    }
}
