// Prints the nanoseconds that one `IdleTimer.handleEvent()` takes: the median of 11 rounds of two million calls.

import IdleKit

let timer = try IdleTimer(timeout: .seconds(600), source: .application)
timer.enable()
let calls = 2_000_000
let rounds = (0..<11).map { _ in
    ContinuousClock().measure { for _ in 0..<calls { timer.handleEvent() } } / .nanoseconds(calls)
}
print(rounds.sorted()[rounds.count / 2])
