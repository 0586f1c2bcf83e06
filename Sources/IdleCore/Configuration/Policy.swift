/// The limits that a policy puts on requests. Its limits on settings are already part of the `Configuration`.
package struct Policy: Equatable, Sendable {
    /// The path of the policy's file, which a refusal names.
    package var source: String = ""
    /// The timeout that the policy sets, if any. Under such a timeout, only real input restarts the count.
    package var timeout: Duration?
    package var allowDisable: Bool = true
    package var maxDisable: Duration?
    package var allowExit: Bool = true
    /// The settings as the policy files give them, with the system's policy last.
    package var written: [WrittenSetting] = []

    package init() {}
}

extension Policy {
    /// Returns the latest time at which a `--disable` must end, or nil if there is no limit. Under a policy's timeout
    /// the limit runs from the last input, so repeating the request gains nothing.
    func latestPauseEnd(lastInput: Instant, now: Instant) -> Instant? {
        maxDisable.map { (timeout == nil ? now : lastInput) + $0 }
    }
}

extension Configuration {
    /// Returns what the policy forbids about a request, worded for `Reply.refusal`, or nil if the request is allowed.
    func prohibition(of request: Request, isEnabled: Bool, isFailedClosed: Bool, sealed: [String]) -> String? {
        let fixesTimeout = policy.timeout != nil
        switch request {
        case .disable, .toggle: return isEnabled && !policy.allowDisable ? "disabling" : nil
        case .reset: return fixesTimeout ? "restarting the count" : nil
        case .inhibit: return fixesTimeout && !heedsInhibitors ? "inhibitors" : nil
        // After failing closed, no locker will ask for the password, so this request is how the owner gets back in.
        case .unlock where isFailedClosed: return nil
        case .unlock: return fixesTimeout || !policy.allowExit ? "ending the lock screen" : nil
        case .exit, .exitXAutolock:
            guard policy.allowExit else { return "exiting" }
            let isSealed = rules.contains { $0.forbidsExit && sealed.contains($0.name) }
            return isSealed && request == .exit ? "exiting while a window is sealed" : nil
        case .enable, .lock, .idle, .clear, .restore, .status, .watch, .bar, .reload, .check: return nil
        // These requests are judged later, by the settings that they would change.
        case .set, .unset, .join: return nil
        }
    }
}
