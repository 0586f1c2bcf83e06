/// A reading of the X server's idle counter, with the other facts that are needed to interpret it.
package struct IdleSample: Equatable, Sendable {
    package var idle: Duration
    /// How long the round trip to the server took. The counter was read at some moment during it.
    package var latency: Duration = .zero
    /// True if raw input events are queued, and will be handled after this sample.
    package var isInputWaiting: Bool = false
    package var isKeyHeld: Bool = false
    /// True if the counter is known not to have reached the timeout since the last sample.
    package var hasStayedBusy: Bool = false
    package var pointer: Pointer?
    package var saverTimes: SaverTimes = SaverTimes(timeout: .zero, cycle: .zero)

    package init(idle: Duration) {
        self.idle = idle
    }
}

/// The timeout and the cycle of the server's screensaver, as `xset s` sets them.
package struct SaverTimes: Equatable, Sendable {
    package var timeout: Duration
    package var cycle: Duration

    package init(timeout: Duration, cycle: Duration) {
        self.timeout = timeout
        self.cycle = cycle
    }

    var isOff: Bool { timeout == .zero }
}
