/// The X server's own screensaver has come on.
package struct SaverNotice: Equatable, Sendable {
    /// By a request such as `xset s activate`, and not by the server's timeout.
    package var isForced: Bool
    package var isMonitorOff: Bool

    package init(isForced: Bool, isMonitorOff: Bool) {
        self.isForced = isForced
        self.isMonitorOff = isMonitorOff
    }

    /// Turning the monitor off forces the saver on too, and is no request for a lock.
    var asksForLock: Bool { isForced && !isMonitorOff }
}
