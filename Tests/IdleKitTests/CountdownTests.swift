import IdleCore
import Testing

@testable import IdleKit

struct CountdownTests {
    private func at(_ seconds: Int) -> Instant {
        Instant(sinceBoot: .seconds(seconds))
    }

    @Test(arguments: [(IdleTimer.SleepMode.timeOut, 0), (.count, 420), (.restart, 600)])
    func aShortSleep(mode: IdleTimer.SleepMode, secondsLeft: Int) {
        var countdown = Countdown(timeout: .seconds(600), warning: .zero, sleepMode: mode, at: at(0))
        countdown.setEnabled(true, at: at(1000))
        countdown.handle(.resumed(slept: .seconds(120)), at: at(1180))
        // The activity timestamp still holds the last activity before the sleep.
        countdown.credit(timely: at(1000), late: at(0))
        #expect(countdown.outbox == (mode == .timeOut ? [.timeout] : []))
        #expect(countdown.remaining(at: at(1180)) == .seconds(secondsLeft))
    }
}
