/// How a lock has ended. Only `authenticated` can lift a seal.
enum LockEnding: Equatable {
    case authenticated(UnlockCause)
    /// The locker crashed or exited with an error, as after an exception or a lost connection. The value is nil if the
    /// kernel does not report how the process ended.
    case crashed(ProcessExit?)
    /// The desk is open, and there is no evidence that anybody gave a password.
    case unknown
}
