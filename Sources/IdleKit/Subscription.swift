internal import Dispatch
internal import Synchronization

/// A closure's subscription to an ``IdleTimer``. Dropping it does not cancel it.
public final class Subscription: Sendable {
    private let queue = DispatchQueue(label: "IdleKit.subscription")
    private let handler: Mutex<(@Sendable (IdleTimer.Event) -> Void)?>

    fileprivate init(_ handler: @escaping @Sendable (IdleTimer.Event) -> Void) {
        self.handler = Mutex(handler)
    }

    /// No call starts after this returns. One that is under way goes on to its end.
    public func cancel() {
        // The handler is released outside the lock: it may hold the last reference to anything.
        _ = handler.withLock { $0.take() }
    }

    /// Returns whether it still wants events.
    fileprivate func deliver(_ event: IdleTimer.Event) -> Bool {
        guard handler.withLock({ $0 != nil }) else { return false }
        queue.async { self.handler.withLock { $0 }?(event) }
        return true
    }

    /// Lets go of the handler once it has had its events, and on its own queue: it may hold the timer.
    fileprivate func finish() {
        queue.async { self.cancel() }
    }
}

/// All who listen to one timer. Handing one an event never waits for it.
final class Subscribers {
    private var streams: [AsyncStream<IdleTimer.Event>.Continuation] = []
    private var closures: [Subscription] = []
    /// Those who subscribe after a failure are told of it too.
    private var last: IdleTimer.Event?

    deinit {
        for stream in streams { stream.finish() }
    }

    func addStream() -> AsyncStream<IdleTimer.Event> {
        let (stream, continuation) = AsyncStream<IdleTimer.Event>.makeStream(bufferingPolicy: .bufferingNewest(256))
        streams.append(continuation)
        if let last { end(with: last) }
        return stream
    }

    func add(_ handler: @escaping @Sendable (IdleTimer.Event) -> Void) -> Subscription {
        let subscription = Subscription(handler)
        closures.append(subscription)
        if let last { end(with: last) }
        return subscription
    }

    func publish(_ event: IdleTimer.Event) {
        streams.removeAll { if case .terminated = $0.yield(event) { true } else { false } }
        closures.removeAll { !$0.deliver(event) }
    }

    func end(with event: IdleTimer.Event) {
        publish(event)
        for stream in streams { stream.finish() }
        for closure in closures { closure.finish() }
        streams = []
        closures = []
        last = event
    }
}
