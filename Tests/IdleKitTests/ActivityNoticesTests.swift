import IdleCore
import Testing

@testable import IdleKit

struct ActivityNoticesTests {
    @Test func aDroppedStreamIsNoLongerLookedAfter() {
        let notices = ActivityNotices()
        let kept = notices.addStream(every: .seconds(60))
        _ = notices.addStream(every: .seconds(1))
        notices.advance(to: Instant(sinceBoot: .zero), sawActivity: false, isInUse: true)
        #expect(notices.shortestInterval == .seconds(60))
        withExtendedLifetime(kept) {}
    }
}
