import IdleCore
import Linux

extension Instant {
    package static var now: Instant { Instant(sinceBoot: Clocks.sinceBoot) }
}

/// Tells a state machine what happened while it waited, in the order that the machine needs: a system sleep, the idle
/// counter, and then the time. The daemon and `IdleKit` both use this driver.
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
        // `wantsSample` and `timePassed` get the same instant. Otherwise a deadline could pass between the two, and the
        // machine would act on it without a sample of the idle counter.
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
