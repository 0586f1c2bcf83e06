import CLinux
import Glibc

/// Wakes the loop at a time since boot.
package final class Alarm {
    private let timer: Descriptor
    private var watch: EventLoop.Watch?
    private var due: Duration?

    package init(on loop: EventLoop, onRing: @escaping () -> Void = {}) throws(SystemError) {
        timer = try Descriptor { timerfd_create(CLOCK_BOOTTIME, O_CLOEXEC | O_NONBLOCK) }
        watch = loop.watch(timer) { [weak self, timer] in
            timer.resetCounter()
            self?.due = nil
            onRing()
        }
    }

    package func set(to time: Duration?) {
        guard time != due else { return }
        due = time
        // An all-zero value disarms the timer, so a real time is made at least one nanosecond.
        var value = itimerspec()
        if let time {
            let parts = max(time.nanoseconds, 1).quotientAndRemainder(dividingBy: 1_000_000_000)
            value.it_value.tv_sec = parts.quotient
            value.it_value.tv_nsec = parts.remainder
        }
        timerfd_settime(timer.number, Int32(TFD_TIMER_ABSTIME), &value, nil)
    }
}
