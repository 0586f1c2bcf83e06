/// The daemon's exit, which waits for the steps to be undone. If the whole session is ending under a lock, the exit
/// also waits for the display to close. The locker gets the same signal then, so only the shield and the covers hide
/// the desk.
struct Shutdown {
    /// How the shield and the covers are removed.
    enum Withdrawal {
        /// The session goes on without xlull.
        case alone
        /// The session is ending too, so nothing counts as unlocked or restored.
        case withSession
    }

    private enum Phase {
        /// Waiting to see whether the locker exits too. The display is probed at `until`.
        case watchingLocker(until: Instant)
        case probing
        case awaitingDisplaysEnd
        case due(Withdrawal)
        case withdrawn
    }

    /// How long the whole exit may take. At log-out, session managers kill a program that takes much longer.
    private static let patience: Duration = .seconds(3)
    /// The time within which a locker that was sent the same signal has exited.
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

    /// Returns a failure status if a signal stops the daemon and the policy forbids exiting. A service manager then
    /// restarts the daemon, which is what such a policy wants.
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

    /// Returns how to withdraw, once, when the time for that has come. Returns nil on every other call.
    mutating func advance(_ context: inout EventContext) -> Withdrawal? {
        switch phase {
        case .watchingLocker(let end) where context.now >= end:
            phase = .probing
            context.desktop(.probeDisplay(.windows))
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
