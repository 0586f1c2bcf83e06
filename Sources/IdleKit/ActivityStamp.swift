internal import Desktop
internal import IdleCore
internal import Linux
internal import Synchronization

/// The times of the application's own input, written from any thread without a lock.
///
/// A single timestamp is not enough, because input just after the timeout would overwrite the evidence of input just
/// before it. So `timely` holds the latest input that came before the timeout, and `late` the latest that came after.
final class ActivityStamp: Sendable {
    private let time: TimeSource?
    /// `timely`, `late` and `timeout` are in nanoseconds.
    private let timely = Atomic(0)
    private let late = Atomic(0)
    private let timeout = Atomic(0)
    /// True if there was input since the last `takeMark()`. The timestamps cannot show input at the very instant at
    /// which a count began, which is common with a test's clock.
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

    /// Returns true if there was input since the last call.
    func takeMark() -> Bool {
        isMarked.exchange(false, ordering: .acquiring)
    }

    func read() -> (timely: Instant, late: Instant) {
        (
            Instant(sinceBoot: .nanoseconds(timely.load(ordering: .relaxed))),
            Instant(sinceBoot: .nanoseconds(late.load(ordering: .acquiring)))
        )
    }

    /// Takes over the timer's last input and timeout, which `mark()` needs to tell timely input from late input. Also
    /// clears `late` if the timer has seen that value, so that input which the timer ignored cannot count afterwards.
    func follow(_ reading: Reading, havingSeen seen: Instant) {
        timely.max(reading.lastInput.sinceBoot.nanoseconds, ordering: .relaxed)
        timeout.store(reading.hasTimedOut ? 0 : reading.timeout.nanoseconds, ordering: .relaxed)
        _ = late.compareExchange(expected: seen.sinceBoot.nanoseconds, desired: 0, ordering: .releasing)
    }
}
