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
    /// The times cannot show input at the very instant at which a count began, as is usual with a test's clock.
    private let isMarked = Atomic(false)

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
        isMarked.store(true, ordering: .releasing)
    }

    /// Whether there was input since the last call.
    func takeMark() -> Bool {
        isMarked.exchange(false, ordering: .acquiring)
    }

    func read() -> (timely: Instant, late: Instant) {
        (
            Instant(sinceBoot: .nanoseconds(timely.load(ordering: .relaxed))),
            Instant(sinceBoot: .nanoseconds(late.load(ordering: .acquiring)))
        )
    }

    /// Tells it of the count as the timer has it. The late input that the timer has seen is forgotten, so that input
    /// which was ignored cannot count afterwards.
    func follow(_ reading: Reading, havingSeen seen: Instant) {
        timely.max(reading.lastInput.sinceBoot.nanoseconds, ordering: .relaxed)
        timeout.store(reading.hasTimedOut ? 0 : reading.timeout.nanoseconds, ordering: .relaxed)
        _ = late.compareExchange(expected: seen.sinceBoot.nanoseconds, desired: 0, ordering: .releasing)
    }
}
