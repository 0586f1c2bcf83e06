import CLinux
import Glibc

/// Notices that the machine has slept, from the clocks alone.
package final class SleepWatch {
    /// More than the two clocks ever drift apart without a sleep.
    private static let shortestSleep: Duration = .milliseconds(100)

    private let watch: EventLoop.Watch
    private var asleepSoFar: Duration

    /// A resume wakes a wall-clock timer that cancels on a change of that clock. So does setting the clock, which
    /// `newSleep` tells apart.
    package init(on loop: EventLoop) throws(SystemError) {
        let timer = try Descriptor { timerfd_create(CLOCK_REALTIME, O_CLOEXEC | O_NONBLOCK) }
        asleepSoFar = Self.timeAsleep().upperBound
        Self.arm(timer)
        watch = loop.watch(timer) {
            timer.resetCounter()
            Self.arm(timer)
        }
    }

    /// How long the machine has slept since this was last asked.
    package func newSleep() -> Duration? {
        let asleep = Self.timeAsleep()
        let slept = asleep.lowerBound - asleepSoFar
        guard slept > Self.shortestSleep else { return nil }
        asleepSoFar = asleep.upperBound
        return slept
    }

    /// Two clocks cannot be read at once, and the process may be held up between them.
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
