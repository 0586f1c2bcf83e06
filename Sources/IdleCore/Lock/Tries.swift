/// The runs of the lock command in one episode: three quick tries, then the fallback, then giving up.
struct Tries {
    enum Next {
        case again(after: Duration)
        /// With the whole sentence that says why.
        case giveUp(String)
    }

    private static let quickTries = 3
    /// A locker from an earlier try may still come to lock. These are a whole round's, with the fallback's.
    private static let rememberedJobs = 2 * quickTries

    private(set) var reason: LockReason
    private(set) var jobs: [JobID] = []
    private var failures = 0
    private var usesFallback = false
    /// A round has ended in giving up, and nothing has been proven since.
    private(set) var hasGivenUp = false
    /// A proven lock has ended with an error.
    var hasExitedWithError = false

    init(for reason: LockReason) {
        self.reason = reason
    }

    var isFirst: Bool { failures == 0 }

    mutating func startOver(for reason: LockReason) {
        self.reason = reason
        failures = 0
        usesFallback = false
    }

    mutating func succeeded() {
        hasGivenUp = false
    }

    /// Nil if there is no lock command.
    mutating func run(isBeforeSleep: Bool, _ context: inout EventContext) -> JobID? {
        guard let command = command(in: context.configuration) else { return nil }
        let job = context.run(command, as: "locker", reason: reason.rawValue, holdsSleep: isBeforeSleep)
        jobs = jobs.suffix(Self.rememberedJobs) + [job]
        return job
    }

    mutating func failed(_ failure: LockFailure, _ context: inout EventContext) -> Next {
        let configuration = context.configuration
        let text =
            command(in: configuration).map { "the lock command (\($0.text)) \(failure.text)" }
            ?? "there is no lock command"
        let delay = delayAfter(failure, hasFallback: configuration.fallbackLocker != nil)
        context.report(.lockFailed(text, isRetrying: delay != nil))
        if let delay { return .again(after: delay) }
        hasGivenUp = true
        context.hook(
            configuration.onLockFailure, as: "on-lock-failure", reason: reason.rawValue, facts: ["XLULL_ERROR=\(text)"])
        return .giveUp(text)
    }

    private func command(in configuration: Configuration) -> Command? {
        if usesFallback { return configuration.fallbackLocker }
        return (reason == .request ? configuration.nowLocker : nil) ?? configuration.locker
    }

    private mutating func delayAfter(_ failure: LockFailure, hasFallback: Bool) -> Duration? {
        failures = failure.hadHeld ? 1 : failures + 1
        if let delay = failure.retryDelay, failures < Self.quickTries { return delay }
        guard hasFallback, !usesFallback else { return nil }
        usesFallback = true
        failures = 1
        return .zero
    }
}
