/// The X server's idle counter, and what else it takes to judge it.
package struct IdleSample: Equatable, Sendable {
    package var idle: Duration
    /// How long the question took. The counter was read at some moment in it.
    package var latency: Duration = .zero
    /// Raw input is queued behind this sample.
    package var isInputWaiting: Bool = false
    package var isKeyHeld: Bool = false
    /// The counter is known not to have reached the timeout since the last sample.
    package var hasStayedBusy: Bool = false
    package var pointer: Pointer?
    package var saverTimes: SaverTimes = SaverTimes(timeout: .zero, cycle: .zero)

    package init(idle: Duration) {
        self.idle = idle
    }
}

/// The two times of `xset s`.
package struct SaverTimes: Equatable, Sendable {
    package var timeout: Duration
    package var cycle: Duration

    package init(timeout: Duration, cycle: Duration) {
        self.timeout = timeout
        self.cycle = cycle
    }

    var isOff: Bool { timeout == .zero }
}
