/// The limits that a policy puts on requests. Its limits on settings are already part of the `Configuration`.
package struct Policy: Equatable, Sendable {
    /// What a refusal names: the policy's file.
    package var source: String = ""
    /// The policy's own timeout. Once there is one, only real input restarts the count.
    package var timeout: Duration?
    package var allowDisable: Bool = true
    package var maxDisable: Duration?
    package var allowExit: Bool = true
    /// What the policy files say, the system's last.
    package var written: [WrittenSetting] = []

    package init() {}
}

extension Policy {
    /// Under a policy's timeout the limit runs from the last input, so a loop of requests gains nothing.
    func latestPauseEnd(lastInput: Instant, now: Instant) -> Instant? {
        maxDisable.map { (timeout == nil ? now : lastInput) + $0 }
    }
}

extension Configuration {
    /// What the policy does not allow about a request, as the end of a sentence.
    func prohibition(of request: Request, isEnabled: Bool, isFailedClosed: Bool, sealed: [String]) -> String? {
        let fixesTimeout = policy.timeout != nil
        switch request {
        case .disable, .toggle: return isEnabled && !policy.allowDisable ? "disabling" : nil
        case .reset: return fixesTimeout ? "restarting the count" : nil
        case .inhibit: return fixesTimeout && !heedsInhibitors ? "inhibitors" : nil
        // No locker will ever ask for the password, so this is the owner's way back in.
        case .unlock where isFailedClosed: return nil
        case .unlock: return fixesTimeout || !policy.allowExit ? "ending the lock screen" : nil
        case .exit, .exitXAutolock:
            guard policy.allowExit else { return "exiting" }
            let isSealed = rules.contains { $0.forbidsExit && sealed.contains($0.name) }
            return isSealed && request == .exit ? "exiting while a window is sealed" : nil
        case .enable, .lock, .idle, .clear, .restore, .status, .watch, .bar, .reload, .check: return nil
        // They are judged by what they would change.
        case .set, .unset, .join: return nil
        }
    }
}
