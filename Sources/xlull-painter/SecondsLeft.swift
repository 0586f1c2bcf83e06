import Desktop
import IdleCore

/// The number in a countdown, which stops at 1.
struct SecondsLeft {
    let count: Int
    let nextChange: Instant?

    init(until end: Instant) {
        count = max(((end - .now).wholeMilliseconds + 999) / 1000, 1)
        nextChange = count > 1 ? end - .seconds(count - 1) : nil
    }
}
