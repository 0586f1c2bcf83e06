/// The runs of the lock command in one episode: three quick tries, then the fallback, then giving up. Where there is a
/// first resort, that has the first of the three.
struct Tries {
    enum Next {
        case again(after: Duration)
        /// With the whole sentence that says why.
        case giveUp(String)
    }

    private enum Stage {
        case firstResort, locker, fallback
    }

    private static let quickTries = 3
    /// A locker from an earlier try may still come to lock. These are a whole round's, with the fallback's.
    private static let rememberedJobs = 2 * quickTries

    private(set) var reason: LockReason
    private(set) var jobs: [JobID] = []
    private var failures = 0
    /// Of the present command's locks, after they had held.
    private var crashes = 0
    /// The command that has given way for its crashes. It did lock, so it is tried again before giving up.
    private var reserve: Stage?
    private var stage = Stage.firstResort
    /// Of the latest try.
    private var command: Command?
    /// A round has ended in giving up, and nothing has been proven since.
    private(set) var hasGivenUp = false
    /// A proven lock has ended with an error.
    var hasExitedWithError = false

    /// It takes the place of the configured locker, for a window that only this command's lock reveals.
    private var required: Command?

    init(for reason: LockReason, requiring required: Command?) {
        self.reason = reason
        self.required = required
    }

    var isFirst: Bool { failures == 0 }

    /// True unless idleness has brought the lock, or its command puts the machine to sleep.
    var isAskedFor: Bool { !reason.isForIdleness && command?.namesSleep != true }

    /// The command that runs is the timeout's own, which may be what has asked for this lock.
    func givesWay(to new: LockReason) -> Bool {
        stage == .firstResort && command?.namesLocker == false && reason.isForIdleness && !new.isForIdleness
            && new != .adopted
    }

    mutating func startOver(for reason: LockReason, requiring required: Command?) {
        self.reason = reason
        self.required = required
        failures = 0
        command = nil
        // On a screen that is kept shut, the owner's key must not run a suspend.
        stage = hasGivenUp ? .locker : .firstResort
    }

    mutating func succeeded() {
        hasGivenUp = false
    }

    /// Nil if there is no lock command.
    mutating func run(isBeforeSleep: Bool, isBesideXSSLock: Bool, _ context: inout EventContext) -> CommandRun? {
        let firstResort = firstResort(in: context.configuration, isBesideXSSLock: isBesideXSSLock)
        if stage == .firstResort, firstResort == nil { stage = .locker }
        command = stage == .firstResort ? firstResort : locker(in: context.configuration)
        guard let command else { return nil }
        let job = context.run(command, as: "locker", reason: reason.rawValue, holdsSleep: isBeforeSleep)
        jobs = jobs.suffix(Self.rememberedJobs) + [job]
        return CommandRun(job: job, line: command)
    }

    mutating func failed(_ failure: LockFailure, _ context: inout EventContext) -> Next {
        let configuration = context.configuration
        let text =
            (command ?? locker(in: configuration)).map { "the lock command (\($0.text)) \(failure.text)" }
            ?? "there is no lock command"
        let delay = delayAfter(failure, under: configuration)
        context.report(.lockFailed(text, isRetrying: delay != nil))
        if let delay { return .again(after: delay) }
        hasGivenUp = true
        context.hook(
            configuration.onLockFailure, as: "on-lock-failure", reason: reason.rawValue, facts: ["XLULL_ERROR=\(text)"])
        return .giveUp(text)
    }

    private func firstResort(in configuration: Configuration, isBesideXSSLock: Bool) -> Command? {
        if reason.isForIdleness { return configuration.timeoutLocker }
        // xss-lock has heard the same request. With a command that does nothing, its lock is proven as any hand-over is.
        let isLeftToXSSLock = isBesideXSSLock && (reason == .logind || reason == .screensaver)
        return isLeftToXSSLock ? .program(["true"]) : nil
    }

    private func locker(in configuration: Configuration) -> Command? {
        if stage == .fallback { return configuration.fallbackLocker }
        return required ?? (reason == .request ? configuration.nowLocker : nil) ?? configuration.locker
    }

    private mutating func delayAfter(_ failure: LockFailure, under configuration: Configuration) -> Duration? {
        failures = failure.hadHeld ? 1 : failures + 1
        if stage == .firstResort {
            stage = .locker
            if command != nil, configuration.locker != nil { return .zero }
        }
        if failure.hadHeld { crashes += 1 }
        if crashes >= Self.quickTries, configuration.fallbackLocker != nil {
            // A locker that crashes at each password would shut its owner out.
            reserve = stage
            return change(to: stage == .fallback ? .locker : .fallback)
        }
        if let delay = failure.retryDelay, failures < Self.quickTries { return delay }
        if let reserve = reserve.take() { return change(to: reserve) }
        guard configuration.fallbackLocker != nil, stage != .fallback else { return nil }
        return change(to: .fallback)
    }

    /// Returns the delay before the next try.
    private mutating func change(to next: Stage) -> Duration {
        stage = next
        failures = 1
        crashes = 0
        return .zero
    }
}

extension LockReason {
    fileprivate var isForIdleness: Bool { self == .timeout || self == .corner }
}
