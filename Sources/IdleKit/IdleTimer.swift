/// Tells you when the user has gone, and when they are back. It needs no daemon.
///
///     let timer = try IdleTimer(timeout: .seconds(300), warning: .seconds(20))
///     let events = timer.events
///     timer.enable()
///     for await event in events where event == .timeout { showLogin() }
///
/// Every member may be used from any thread, and reading a time or a flag never waits for the X server.
/// The timer has one thread of its own, which ends, with its descriptors and its subscriptions, when the last
/// reference to the timer goes.
public final class IdleTimer: Sendable {
    /// What subscribers are told.
    public enum Event: Equatable, Sendable {
        /// The timeout is this near.
        case warning(remaining: Duration)
        /// The user has gone. It comes once an absence.
        case timeout
        /// A warning or a timeout is over: there was activity, or the timer was reset or disabled.
        case active
        /// Activity can no longer be seen, and this is the last event. Treat it as you would a timeout.
        case failed(IdleError)
    }

    /// Whose activity counts.
    public struct Source: Sendable {
        var usesDisplay: Bool
        var display: String?
        var window: UInt32?

        /// The application reports its own input, with ``IdleTimer/handleEvent()``. No X server is needed.
        public static let application: Source = Source(usesDisplay: false)

        /// Keys, clicks, the wheel, motion and touch anywhere on a display; nil is `$DISPLAY`.
        public static func display(_ name: String? = nil) -> Source {
            Source(usesDisplay: true, display: name)
        }

        /// Typing, clicking and scrolling in one X window, or in its dialogs.
        public static func window(_ id: UInt32, display: String? = nil) -> Source {
            Source(usesDisplay: true, display: display, window: id)
        }
    }

    /// What the machine's sleep does to the count.
    public enum SleepMode: Sendable {
        /// The timeout comes the moment the machine wakes.
        case timeOut
        /// Time asleep is idle time.
        case count
        /// A fresh count begins on waking.
        case restart
    }

    private let stamp: ActivityStamp
    private let dial: Dial
    private let worker: Worker<TimerEngine>

    /// Makes a timer that is not yet enabled.
    ///
    /// - Parameters:
    ///   - timeout: The idle time at which ``Event/timeout`` comes. It is brought within 1 ms and 30 days.
    ///   - warning: How long before the timeout ``Event/warning(remaining:)`` comes. Zero is no warning.
    ///   - source: Whose activity counts.
    ///   - sleepMode: What the machine's sleep does.
    ///   - clock: A clock for tests. With one, real time and real sleep do not count.
    /// - Throws: ``IdleError`` if the display or the window cannot be used.
    public init(
        timeout: Duration, warning: Duration = .zero, source: Source = .display(), sleepMode: SleepMode = .timeOut,
        clock: (any Clock<Duration>)? = nil
    ) throws(IdleError) {
        let time = clock.map { TimeSource($0) }
        let stamp = ActivityStamp(time)
        let countdown = Countdown(timeout: timeout, warning: warning, sleepMode: sleepMode, at: stamp.now)
        let dial = Dial(countdown.reading, stamp: stamp)
        self.stamp = stamp
        self.dial = dial
        worker = try Worker { loop, wake in
            try TimerEngine(countdown, source: source, stamp: stamp, dial: dial, time: time, on: loop, wake: wake)
        }
    }

    /// The idle time at which the timeout comes. A change keeps the time idle, so a shorter one can be due at once.
    public var timeout: Duration {
        get { dial.reading.timeout }
        set { worker.use { $0.change { countdown, _ in countdown.timeout = newValue } } }
    }

    /// Whether a timeout stays, whatever input follows, until ``reset()``, ``enable()`` or ``disable()``. A login
    /// needs that: typing the password must not end it. False at first.
    public var staysTimedOut: Bool {
        get { dial.reading.staysTimedOut }
        set { worker.use { $0.change { countdown, _ in countdown.staysTimedOut = newValue } } }
    }

    /// Whether it is counting.
    public var isEnabled: Bool { dial.reading.isEnabled }

    /// The time since the last activity, ``enable()`` or ``reset()``. Zero while disabled.
    ///
    /// For a whole display it can be up to 0.3 seconds too long, since reading it never asks the X server.
    public var idleTime: Duration { dial.reading.idle(at: stamp.now) }

    /// The time until the timeout: zero once it has come, and nil while disabled.
    public var remainingTime: Duration? { dial.reading.remaining(at: stamp.now) }

    /// Starts a fresh count. It needs no activity first.
    public func enable() {
        worker.use { $0.change { $0.setEnabled(true, at: $1) } }
    }

    /// Stops counting, and listens to nothing, until `enable()`.
    public func disable() {
        worker.use { $0.change { $0.setEnabled(false, at: $1) } }
    }

    /// Counts as activity, and tells subscribers at once.
    public func reset() {
        worker.use { $0.change { $0.reset(at: $1) } }
    }

    /// Reports activity to a timer whose source is the application. Call it for every input event:
    /// it takes no lock, allocates nothing and never enters the kernel. For that reason ``Event/active`` can follow it
    /// by up to 250 ms.
    public func handleEvent() {
        stamp.mark()
    }

    /// The events from now on. Each use of this property is a subscription of its own, which keeps the newest 256
    /// events for a slow reader, and ends with the timer.
    public var events: AsyncStream<Event> { worker.use { $0.subscribers.addStream() } }

    /// A notice of activity, at most once an interval, for keeping a server's session alive.
    ///
    /// Activity that comes too soon after a notice is told when the interval is over, unless the timer has been
    /// disabled or has timed out by then. ``handleEvent()`` wakes nobody, so its notice can be an interval late. One
    /// notice waits for a slow reader, and the next may follow it closely. The stream ends with the timer.
    ///
    /// - Parameter interval: It is brought within 10 ms and 30 days.
    public func activity(every interval: Duration) -> AsyncStream<Void> {
        worker.use { $0.activity(every: interval) }
    }

    /// Calls `handler` with each event from now on, in order, on a queue of its own, until the subscription is
    /// cancelled or the timer goes. A handler that holds the timer strongly keeps it from going.
    @discardableResult
    public func subscribe(_ handler: @escaping @Sendable (Event) -> Void) -> Subscription {
        worker.use { $0.subscribers.add(handler) }
    }
}
