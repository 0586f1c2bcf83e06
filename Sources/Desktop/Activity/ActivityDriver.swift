import IdleCore
import Linux

extension Instant {
    package static var now: Instant { Instant(sinceBoot: Clocks.sinceBoot) }
}

/// Tells a state machine what happened while it waited, in the order that it needs: a sleep, the idle counter, and
/// then the time. The daemon and `IdleKit` both run on it.
package struct ActivityDriver {
    private let activity: Activity?
    private let sleepWatch: SleepWatch
    private let alarm: Alarm

    package init(_ activity: Activity?, on loop: EventLoop) throws(SystemError) {
        self.activity = activity
        sleepWatch = try SleepWatch(on: loop)
        alarm = try Alarm(on: loop)
    }

    package func catchUp(wantsSample: (Instant) -> Bool, deliver: (Event, _ at: Instant) -> Void) {
        if let slept = sleepWatch.newSleep() { deliver(.resumed(slept: slept, sample: activity?.sample()), .now) }
        // One moment serves for both: a deadline that passed in between would be acted on unasked.
        let now = Instant.now
        if wantsSample(now), let sample = activity?.sample() {
            deliver(.idleSampled(sample), .now)
        } else {
            deliver(.timePassed, now)
        }
    }

    package func wake(at deadline: Instant?) {
        alarm.set(to: deadline?.sinceBoot)
    }
}
