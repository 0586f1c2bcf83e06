internal import IdleCore

/// The streams of `IdleTimer.activity(every:)`.
final class ActivityNotices {
    private struct Subscriber {
        let stream: AsyncStream<Void>.Continuation
        let interval: Duration
        /// Activity up to here has been told of, or came before the subscription.
        var toldUntil: Instant
        var quietUntil: Instant?
    }

    private static let shortestInterval: Duration = .milliseconds(10)

    private var subscribers: [Subscriber] = []
    private var hasEnded = false

    deinit {
        end()
    }

    /// When activity that had to wait is told.
    var deadline: Instant? { subscribers.compactMap { $0.quietUntil }.min() }
    /// How often to look for activity that wakes nobody.
    var shortestInterval: Duration? { subscribers.map { $0.interval }.min() }

    func addStream(every interval: Duration, at now: Instant) -> AsyncStream<Void> {
        let (stream, continuation) = AsyncStream<Void>.makeStream(bufferingPolicy: .bufferingNewest(1))
        let interval = min(max(interval, Self.shortestInterval), .longestSetting)
        subscribers.append(Subscriber(stream: continuation, interval: interval, toldUntil: now))
        if hasEnded { end() }
        return stream
    }

    /// `lastActivity` is nil while there must be no notice.
    func advance(to now: Instant, lastActivity: Instant?) {
        subscribers = subscribers.compactMap { subscriber in
            var subscriber = subscriber
            if now.hasReached(subscriber.quietUntil) { subscriber.quietUntil = nil }
            guard subscriber.quietUntil == nil, let lastActivity, lastActivity > subscriber.toldUntil else {
                return subscriber
            }
            if case .terminated = subscriber.stream.yield() { return nil }
            subscriber.toldUntil = lastActivity
            subscriber.quietUntil = now + subscriber.interval
            return subscriber
        }
    }

    func end() {
        for subscriber in subscribers { subscriber.stream.finish() }
        subscribers = []
        hasEnded = true
    }
}
