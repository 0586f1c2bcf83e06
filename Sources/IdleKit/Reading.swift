internal import IdleCore
internal import Synchronization

/// What can be read of a timer, as it was when its thread last looked.
struct Reading {
    var isEnabled: Bool
    /// No input counts.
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

    /// With the application's input that the thread has not seen yet.
    func including(timely: Instant, late: Instant) -> Reading {
        let latest = staysTimedOut ? timely : max(timely, late)
        guard !isDeaf, latest > lastInput else { return self }
        var reading = self
        reading.lastInput = latest
        reading.hasTimedOut = false
        return reading
    }
}

/// Where the timer's thread leaves its readings. That thread may be waiting for the X server, and a reader must not.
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
