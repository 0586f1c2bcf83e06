/// Where the daemon is between its start and its exit.
enum Lifecycle {
    /// An exit that waits for the steps to be undone.
    struct Stop {
        /// How long undo commands get. Session managers kill what takes much longer at log-out.
        private static let patience: Duration = .seconds(3)

        let reason: StopReason
        let client: Client?
        let deadline: Instant

        init(_ reason: StopReason, by client: Client?, at now: Instant) {
            self.reason = reason
            self.client = client
            deadline = now + Self.patience
        }

        /// A service manager starts the daemon again after a failure, which is what a policy against exiting wants.
        func exitStatus(under policy: Policy) -> ExitStatus {
            reason == .signal && !policy.allowExit ? .refused : .done
        }
    }

    case new
    case running
    case stopping(Stop)
    case stopped

    var isRunning: Bool {
        if case .running = self { true } else { false }
    }
}
