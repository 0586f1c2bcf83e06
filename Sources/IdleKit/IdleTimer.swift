/// Tells you when the user has gone, and when they are back. It needs no daemon.
///
///     let timer = try IdleTimer(timeout: .seconds(300), warning: .seconds(20))
///     let events = timer.events
///     timer.enable()
///     for await event in events where event == .timeout { showLogin() }
///
/// Every member may be used from any thread, and reading a time or a flag never waits for the X server.
/// The timer has one thread of its own. Releasing the last reference to the timer ends that thread, closes the timer's
/// file descriptors and ends its subscriptions.
public final class IdleTimer: Sendable {
    /// An event that the timer sends to its subscribers.
    public enum Event: Equatable, Sendable {
        /// The timeout will come after `remaining`, unless there is activity first.
        case warning(remaining: Duration)
        /// The timeout has come, so the user counts as away. This event is sent once each time the user is away.
        case timeout
        /// A warning or a timeout is over: there was activity, or the timer was reset or disabled.
        case active
        /// Activity can no longer be seen, and this is the last event. Treat it as you would a timeout.
        case failed(IdleError)
    }

    /// The source of the input that counts as activity.
    public struct Source: Sendable {
        var usesDisplay: Bool
        var display: String?
        var window: UInt32?

        /// The application reports its own input, with ``IdleTimer/handleEvent()``. No X server is needed.
        public static let application: Source = Source(usesDisplay: false)

        /// Keys, clicks, the wheel, motion and touch anywhere on a display. A nil name means `$DISPLAY`.
        public static func display(_ name: String? = nil) -> Source {
            Source(usesDisplay: true, display: name)
        }

        /// Typing, clicking and scrolling in one X window, or in its dialogs.
        public static func window(_ id: UInt32, display: String? = nil) -> Source {
            Source(usesDisplay: true, display: display, window: id)
        }
    }

    /// How the timer treats the time during which the machine is suspended.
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
    ///   - timeout: The idle time at which ``Event/timeout`` comes. It is clamped to between 1 ms and 30 days.
    ///   - warning: How long before the timeout ``Event/warning(remaining:)`` comes. Zero means no warning.
    ///   - source: The input that counts as activity.
    ///   - sleepMode: How the timer treats the time during which the machine is suspended.
    ///   - clock: A clock for tests. If a clock is given, the timer ignores real time and real sleep.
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

    /// The idle time at which the timeout comes. Setting this property does not reset the idle time, so a shorter
    /// timeout can be due at once.
    public var timeout: Duration {
        get { dial.reading.timeout }
        set { worker.use { $0.change { countdown, _ in countdown.timeout = newValue } } }
    }

    /// True if the timer stays timed out, whatever input follows, until ``reset()``, ``enable()`` or ``disable()``. A
    /// login prompt needs this, because typing the password must not end the timeout. The default is false.
    public var staysTimedOut: Bool {
        get { dial.reading.staysTimedOut }
        set { worker.use { $0.change { countdown, _ in countdown.staysTimedOut = newValue } } }
    }

    /// True if the timer is counting.
    public var isEnabled: Bool { dial.reading.isEnabled }

    /// The time since the last activity, ``enable()`` or ``reset()``. Zero while disabled.
    ///
    /// For a whole display the value can be up to 0.3 seconds too high, since reading it never queries the X server.
    public var idleTime: Duration { dial.reading.idle(at: stamp.now) }

    /// The time until the timeout: zero once it has come, and nil while disabled.
    public var remainingTime: Duration? { dial.reading.remaining(at: stamp.now) }

    /// Starts a fresh count at once, without waiting for any activity first.
    public func enable() {
        worker.use { $0.change { $0.setEnabled(true, at: $1) } }
    }

    /// Stops counting and stops listening for input, until `enable()` is called.
    public func disable() {
        worker.use { $0.change { $0.setEnabled(false, at: $1) } }
    }

    /// Restarts the count as activity would, and tells subscribers at once.
    public func reset() {
        worker.use { $0.change { $0.reset(at: $1) } }
    }

    /// Reports activity to a timer whose source is the application. Call this method for every input event: it takes no
    /// lock, allocates nothing and makes no system call. Because it cannot wake the timer's thread, ``Event/active``
    /// can follow the call by up to 250 ms.
    public func handleEvent() {
        stamp.mark()
    }

    /// A stream of the events from now on. Each read of this property makes a separate subscription, which buffers the
    /// newest 256 events for a slow reader and ends with the timer.
    public var events: AsyncStream<Event> { worker.use { $0.subscribers.addStream() } }

    /// Returns a stream that reports activity at most once per interval, for keeping a server's session alive.
    ///
    /// Activity that comes too soon after a notice is reported when the interval is over, unless the timer has been
    /// disabled or has timed out by then. ``handleEvent()`` does not wake the timer's thread, so the notice for such a
    /// call can be one interval late. The stream buffers one notice for a slow reader, who may therefore get two in
    /// quick succession. The stream ends with the timer.
    ///
    /// - Parameter interval: The shortest time between two notices. It is clamped to between 10 ms and 30 days.
    public func activity(every interval: Duration) -> AsyncStream<Void> {
        worker.use { $0.activity(every: interval) }
    }

    /// Calls `handler` with each event from now on, in order, on a queue of its own, until the subscription is
    /// cancelled or the timer is deallocated. A handler that holds a strong reference to the timer keeps the timer
    /// alive.
    @discardableResult
    public func subscribe(_ handler: @escaping @Sendable (Event) -> Void) -> Subscription {
        worker.use { $0.subscribers.add(handler) }
    }
}
