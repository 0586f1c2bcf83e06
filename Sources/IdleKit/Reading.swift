internal import IdleCore
internal import Synchronization

/// A snapshot of a timer's state, as of the engine's last update.
struct Reading {
    var isEnabled: Bool
    /// True if input is ignored, because the timer is disabled or is staying timed out.
    var isDeaf: Bool
    var staysTimedOut: Bool
    var hasTimedOut: Bool
    var timeout: Duration
    var lastInput: Instant

    func idle(at now: Instant) -> Duration {
        isEnabled ? now - lastInput : .zero
    }

    func remaining(at now: Instant) -> Duration? {
        guard isEnabled else { return nil }
        return hasTimedOut ? .zero : max(lastInput + timeout - now, .zero)
    }

    /// Returns this reading, updated with the application's input that the timer's thread has not seen yet.
    func including(timely: Instant, late: Instant) -> Reading {
        let latest = staysTimedOut ? timely : max(timely, late)
        guard !isDeaf, latest > lastInput else { return self }
        var reading = self
        reading.lastInput = latest
        reading.hasTimedOut = false
        return reading
    }
}

/// Holds the timer's latest reading under a lock of its own. The timer's thread may be waiting for the X server, and a
/// caller that only reads must not have to wait too.
final class Dial: Sendable {
    private let latest: Mutex<Reading>
    private let stamp: ActivityStamp

    init(_ reading: Reading, stamp: ActivityStamp) {
        latest = Mutex(reading)
        self.stamp = stamp
    }

    var reading: Reading {
        let (timely, late) = stamp.read()
        return latest.withLock { $0 }.including(timely: timely, late: late)
    }

    func show(_ reading: Reading) {
        latest.withLock { $0 = reading }
    }
}
