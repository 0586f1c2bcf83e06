internal import Desktop
internal import IdleCore
internal import Linux
internal import Synchronization

/// The times of the application's own input, written from any thread without a lock.
///
/// One time would not do: input just after a deadline would hide whether there was any before it. So input that
/// keeps the count alive and input that ends an absence are kept apart.
final class ActivityStamp: Sendable {
    private let time: TimeSource?
    /// All in nanoseconds.
    private let timely = Atomic(0)
    private let late = Atomic(0)
    private let timeout = Atomic(0)

    init(_ time: TimeSource?) {
        self.time = time
    }

    var now: Instant { time?.now() ?? .now }

    func mark() {
        let now = time?.now().sinceBoot.nanoseconds ?? Clocks.nanosecondsSinceBoot
        if now &- timely.load(ordering: .relaxed) < timeout.load(ordering: .relaxed) {
            timely.store(now, ordering: .relaxed)
        } else {
            late.store(now, ordering: .relaxed)
        }
    }

    func read() -> (timely: Instant, late: Instant) {
        (
            Instant(sinceBoot: .nanoseconds(timely.load(ordering: .relaxed))),
            Instant(sinceBoot: .nanoseconds(late.load(ordering: .relaxed)))
        )
    }

    /// Tells it of the count as the timer has it.
    func follow(lastInput: Instant, timeout: Duration) {
        timely.max(lastInput.sinceBoot.nanoseconds, ordering: .relaxed)
        self.timeout.store(timeout.nanoseconds, ordering: .relaxed)
    }
}
