internal import IdleCore

/// Adapts an injected `Clock` to the core's `Instant` type.
struct TimeSource: Sendable {
    let now: @Sendable () -> Instant
    let sleep: @Sendable (Instant) async throws -> Void

    init(_ clock: some Clock<Duration>) {
        let start = clock.now
        now = { Instant(sinceBoot: start.duration(to: clock.now)) }
        sleep = { try await clock.sleep(until: start.advanced(by: $0.sinceBoot), tolerance: nil) }
    }
}
