/// How a lock has ended. Only the first of these lifts a seal.
enum LockEnding: Equatable {
    case authenticated(UnlockCause)
    /// Or it has exited with an error, as over an exception or a lost connection. Nil if the kernel does not tell how.
    case crashed(ProcessExit?)
    /// The desk is open, and nothing says that anybody gave a password.
    case unknown
}
