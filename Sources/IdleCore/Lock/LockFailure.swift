/// Why one try has failed.
package struct LockFailure: Equatable {
    package enum Kind: String, Sendable {
        case noCommand, noLockScreen, noDesktop, switchedOff, leftOpen, loopback, vanished
        /// Its detail is the status.
        case exit
        /// Their detail is the program's name, if that is known.
        case keyboardHeld, pointerHeld
        /// Its detail is a sentence from a daemon of 0.2.0.
        case told
    }

    let kind: Kind
    var detail = ""
    /// Nil if the same command would only fail again.
    var retryDelay: Duration?
    /// The lock had been in place for a good while.
    var hadHeld = false

    static let noLockScreen = LockFailure(kind: .noLockScreen)
    static let noDesktop = LockFailure(kind: .noDesktop)
    static let switchedOff = LockFailure(kind: .switchedOff)
    static let leftOpen = LockFailure(kind: .leftOpen)
    static let loopback = LockFailure(kind: .loopback)

    static func exit(_ exit: ProcessExit, retryDelay: Duration? = LockTiming.retry) -> LockFailure {
        LockFailure(kind: .exit, detail: "\(exit.status)", retryDelay: retryDelay)
    }
}
