/// Why one try has failed.
struct LockFailure: Equatable {
    /// The end of a sentence that starts with the command.
    let text: String
    /// Nil if the same command would only fail again.
    var retryDelay: Duration? = LockTiming.retry
    /// The lock had been in place for a good while.
    var hadHeld = false

    static let noLockScreen = LockFailure(text: "showed no lock screen", retryDelay: nil)
    static let noDesktop = LockFailure(text: "was not found on this display", retryDelay: nil)
    static let switchedOff = LockFailure(text: "cannot lock: the desktop's lock is switched off", retryDelay: nil)
    static let leftOpen = LockFailure(
        text: "left the desk open behind a greeter or a console, and nothing locked it", retryDelay: nil)
    static let loopback = LockFailure(
        text: "only asks for a lock or for sleep, and nothing locked the screen", retryDelay: nil)
}
