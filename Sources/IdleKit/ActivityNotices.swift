internal import IdleCore
internal import Synchronization

/// The streams of `IdleTimer.activity(every:)`.
final class ActivityNotices {
    /// Set from any thread, when a stream is cancelled or dropped.
    private final class Flag: Sendable {
        let isSet = Atomic(false)
    }

    private struct Subscriber {
        let stream: AsyncStream<Void>.Continuation
        let interval: Duration
        let gone = Flag()
        var isOwedNotice = false
        var quietUntil: Instant?
    }

    private static let shortestInterval: Duration = .milliseconds(10)

    private var subscribers: [Subscriber] = []
    private var hasEnded = false

    deinit {
        end()
    }

    /// The next time at which a stream's interval ends, so that a notice that was held back can be sent.
    var deadline: Instant? { subscribers.compactMap { $0.quietUntil }.min() }
    /// The shortest interval of any stream. The engine polls this often for calls of `handleEvent()`, which do not wake
    /// its thread.
    var shortestInterval: Duration? { subscribers.map { $0.interval }.min() }

    func addStream(every interval: Duration) -> AsyncStream<Void> {
        let (stream, continuation) = AsyncStream<Void>.makeStream(bufferingPolicy: .bufferingNewest(1))
        let interval = min(max(interval, Self.shortestInterval), .longestSetting)
        let subscriber = Subscriber(stream: continuation, interval: interval)
        continuation.onTermination = { [gone = subscriber.gone] _ in gone.isSet.store(true, ordering: .relaxed) }
        subscribers.append(subscriber)
        if hasEnded { end() }
        return stream
    }

    /// Sends the notices that are due. `isInUse` is false while the timer is disabled or timed out, and any notice that
    /// was held back is then dropped.
    func advance(to now: Instant, sawActivity: Bool, isInUse: Bool) {
        subscribers = subscribers.compactMap { subscriber in
            guard !subscriber.gone.isSet.load(ordering: .relaxed) else { return nil }
            var subscriber = subscriber
            subscriber.isOwedNotice = isInUse && (sawActivity || subscriber.isOwedNotice)
            if now.hasReached(subscriber.quietUntil) { subscriber.quietUntil = nil }
            if subscriber.isOwedNotice, subscriber.quietUntil == nil {
                subscriber.stream.yield()
                subscriber.isOwedNotice = false
                subscriber.quietUntil = now + subscriber.interval
            }
            return subscriber
        }
    }

    func end() {
        for subscriber in subscribers { subscriber.stream.finish() }
        subscribers = []
        hasEnded = true
    }
}
