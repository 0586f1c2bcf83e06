import CLinux
import Glibc

/// Notices that the machine has slept, from the clocks alone.
package final class SleepWatch {
    /// The smallest gain that counts as a sleep. The two clocks never drift this far apart without one.
    private static let shortestSleep: Duration = .milliseconds(100)

    private let watch: EventLoop.Watch
    private var asleepSoFar: Duration

    /// Wakes the loop at each resume, through a wall-clock timer with `TFD_TIMER_CANCEL_ON_SET`. Setting the clock
    /// triggers that timer too, and `newSleep` tells the two cases apart.
    package init(on loop: EventLoop) throws(SystemError) {
        let timer = try Descriptor { timerfd_create(CLOCK_REALTIME, O_CLOEXEC | O_NONBLOCK) }
        asleepSoFar = Self.timeAsleep().upperBound
        Self.arm(timer)
        watch = loop.watch(timer) {
            timer.resetCounter()
            Self.arm(timer)
        }
    }

    /// Returns how long the machine has slept since the last call, or nil if it has not slept.
    package func newSleep() -> Duration? {
        let asleep = Self.timeAsleep()
        let slept = asleep.lowerBound - asleepSoFar
        guard slept > Self.shortestSleep else { return nil }
        asleepSoFar = asleep.upperBound
        return slept
    }

    /// Returns the total time asleep since boot. The result is a range, because the two clocks cannot be read at once
    /// and the process may be delayed between the readings.
    private static func timeAsleep() -> ClosedRange<Duration> {
        let awakeBefore = Clocks.awake
        let sinceBoot = Clocks.sinceBoot
        let awakeAfter = Clocks.awake
        return (sinceBoot - awakeAfter)...(sinceBoot - awakeBefore)
    }

    private static func arm(_ timer: Descriptor) {
        var value = itimerspec()
        value.it_value.tv_sec = .max
        timerfd_settime(timer.number, Int32(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET), &value, nil)
    }
}
