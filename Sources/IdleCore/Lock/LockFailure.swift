/// Why one try has failed.
package struct LockFailure: Equatable {
    package enum Kind: String, Sendable {
        case noCommand, noLockScreen, noDesktop, switchedOff, leftOpen, loopback, vanished
        /// The failure's `detail` is the exit status.
        case exit
        /// The failure's `detail` is the name of the program that holds the grab, if that is known.
        case keyboardHeld, pointerHeld
        /// The failure's `detail` is a complete message, inherited from a daemon of version 0.2.0.
        case told
    }

    let kind: Kind
    var detail = ""
    /// How long to wait before the next try, or nil if the same command would only fail again.
    var retryDelay: Duration?
    /// True if the lock had held for at least `LockTiming.provenGood` before it failed.
    var hadHeld = false

    static let noLockScreen = LockFailure(kind: .noLockScreen)
    static let noDesktop = LockFailure(kind: .noDesktop)
    static let switchedOff = LockFailure(kind: .switchedOff)
    static let leftOpen = LockFailure(kind: .leftOpen)
    static let loopback = LockFailure(kind: .loopback)

    static func exit(_ exit: ProcessExit, retryDelay: Duration? = LockTiming.retry) -> LockFailure {
        if exit.status == ProcessExit.unreadStatus { return LockFailure(kind: .vanished, retryDelay: retryDelay) }
        return LockFailure(kind: .exit, detail: "\(exit.status)", retryDelay: retryDelay)
    }
}
