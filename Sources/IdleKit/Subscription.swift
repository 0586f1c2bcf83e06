internal import Dispatch
internal import Synchronization

/// A closure's subscription to an ``IdleTimer``. Releasing this object does not cancel the subscription.
public final class Subscription: Sendable {
    private let queue = DispatchQueue(label: "IdleKit.subscription")
    private let handler: Mutex<(@Sendable (IdleTimer.Event) -> Void)?>

    fileprivate init(_ handler: @escaping @Sendable (IdleTimer.Event) -> Void) {
        self.handler = Mutex(handler)
    }

    /// Ends the subscription. No call of the handler starts after this method returns, but a call that is already under
    /// way runs to its end.
    public func cancel() {
        // The handler is released outside the lock: it may hold the last reference to anything.
        _ = handler.withLock { $0.take() }
    }

    /// Queues a call of the handler. Returns false if the subscription has been cancelled.
    fileprivate func deliver(_ event: IdleTimer.Event) -> Bool {
        guard handler.withLock({ $0 != nil }) else { return false }
        queue.async { self.handler.withLock { $0 }?(event) }
        return true
    }

    /// Releases the handler after the queued events have been delivered. The release happens on the subscription's
    /// queue, because the handler may hold the last reference to the timer.
    fileprivate func finish() {
        queue.async { self.cancel() }
    }
}

/// The streams and closures that are subscribed to one timer. Publishing an event never waits for a subscriber.
final class Subscribers {
    private var streams: [AsyncStream<IdleTimer.Event>.Continuation] = []
    private var closures: [Subscription] = []
    /// The failure that ended the subscriptions, if any. It is kept so that later subscribers are told of it too.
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
