/// An exit. It waits for the steps to be undone, and where the whole session is ending under a lock, for the display
/// to go: the locker gets the same signal, and only the shield and the covers then hide the desk.
struct Shutdown {
    /// How the shield and the covers go.
    enum Withdrawal {
        /// The desk lives on without xlull.
        case alone
        /// Nothing is unlocked or restored, since nothing is left.
        case withSession
    }

    private enum Phase {
        /// The lock is looked at then.
        case watchingLocker(until: Instant)
        case probing
        case awaitingDisplaysEnd
        case due(Withdrawal)
        case withdrawn
    }

    /// How long all of it may take. Session managers kill what takes much longer at log-out.
    private static let patience: Duration = .seconds(3)
    /// A locker that was sent the same signal has ended by then.
    private static let lockersEnd: Duration = .milliseconds(500)

    let reason: StopReason
    let client: Client?
    private let limit: Instant
    private var phase: Phase

    init(_ reason: StopReason, by client: Client?, isLocked: Bool, isLoggingOff: Bool, at now: Instant) {
        self.reason = reason
        self.client = client
        limit = now + Self.patience
        phase =
            switch reason {
            case .displayClosed: .due(.withSession)
            case .signal where isLoggingOff: .awaitingDisplaysEnd
            case .signal where isLocked: .watchingLocker(until: now + Self.lockersEnd)
            case .signal, .request: .due(.alone)
            }
    }

    var deadline: Instant {
        if case .watchingLocker(let end) = phase { end } else { limit }
    }

    var hasWithdrawn: Bool {
        if case .withdrawn = phase { true } else { false }
    }

    func isOutOfTime(at now: Instant) -> Bool {
        now >= limit
    }

    /// A service manager starts the daemon again after a failure, which is what a policy against exiting wants.
    func exitStatus(under policy: Policy) -> ExitStatus {
        reason == .signal && !policy.allowExit ? .refused : .done
    }

    mutating func probed(_ probe: DisplayProbe?) {
        guard case .probing = phase else { return }
        phase = probe?.grabbed.contains(.keyboard) == true ? .due(.alone) : .awaitingDisplaysEnd
    }

    mutating func displayClosed() {
        if !hasWithdrawn { phase = .due(.withSession) }
    }

    /// Returns once, when the time has come, how to withdraw.
    mutating func advance(_ context: inout EventContext) -> Withdrawal? {
        switch phase {
        case .watchingLocker(let end) where context.now >= end:
            phase = .probing
            context.desktop(.probeDisplay(.windowsIfGrabbed))
            return nil
        case .awaitingDisplaysEnd where isOutOfTime(at: context.now):
            phase = .withdrawn
            return .withSession
        case .due(let withdrawal):
            phase = .withdrawn
            return withdrawal
        case .watchingLocker, .probing, .awaitingDisplaysEnd, .withdrawn:
            return nil
        }
    }
}
