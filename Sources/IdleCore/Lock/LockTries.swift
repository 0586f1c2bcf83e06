/// The sequence of tries in one episode: three quick tries, then the fallback locker, then giving up. If there is a
/// first resort, such as the timeout's own command, it takes the first of the three tries.
struct LockTries {
    enum Next {
        case again(after: Duration)
        case giveUp(LockError)
    }

    private enum Stage: String, NoteValue {
        case firstResort, locker, fallback
    }

    private static let quickTries = 3
    /// How many earlier jobs are remembered, because a locker from an earlier try may still lock. The number covers a
    /// whole round, including the fallback's tries.
    private static let rememberedJobs = 2 * quickTries

    private(set) var reason: LockReason
    private(set) var jobs: [JobID] = []
    private var failures = 0
    /// How many of the current command's locks have crashed after they had held for a while.
    private var crashes = 0
    /// The stage whose command was replaced because it kept crashing. That command did lock, so it is tried again
    /// before giving up.
    private var reserve: Stage?
    private var stage = Stage.firstResort
    /// The method of the latest try.
    private(set) var method: LockMethod?
    /// True if a round has ended in giving up, and no lock has been proven since.
    private(set) var hasGivenUp = false
    /// True if the locker of a proven lock has exited with an error status.
    var hasExitedWithError = false

    /// The method to use in place of the configured locker, for a window that only this locker can reveal.
    private var required: LockMethod?

    init(for reason: LockReason, requiring required: LockMethod?) {
        self.reason = reason
        self.required = required
    }

    var isFirst: Bool { failures == 0 }

    /// True if the lock was explicitly asked for. False if idleness caused it, or if its command suspends the machine.
    var isAskedFor: Bool { !reason.isForIdleness && method?.command?.namesSleep != true }

    /// True if a demand for `new` replaces the current try. It does while the timeout's own command runs and names no
    /// locker, because that command may itself have made the new demand.
    func givesWay(to new: LockReason) -> Bool {
        stage == .firstResort && method?.command?.namesLocker == false && reason.isForIdleness && !new.isForIdleness
            && new != .adopted
    }

    mutating func startOver(for reason: LockReason, requiring required: LockMethod?) {
        self.reason = reason
        self.required = required
        failures = 0
        method = nil
        // After failing closed, the owner's key press starts a new round. That round skips the first resort, which may
        // be a suspend.
        stage = hasGivenUp ? .locker : .firstResort
    }

    mutating func succeeded() {
        hasGivenUp = false
    }

    /// Chooses and returns the method of the next try, or nil if there is no method to try.
    mutating func choose(isBesideXSSLock: Bool, _ context: EventContext) -> LockMethod? {
        let firstResort = firstResort(in: context.configuration, isBesideXSSLock: isBesideXSSLock)
        if stage == .firstResort, firstResort == nil { stage = .locker }
        method = stage == .firstResort ? firstResort.map(LockMethod.command) : locker(context)
        return method
    }

    mutating func run(_ command: Command, isBeforeSleep: Bool, _ context: inout EventContext) -> CommandRun {
        let job = context.run(command, as: "locker", reason: reason.rawValue, holdsSleep: isBeforeSleep)
        jobs = jobs.suffix(Self.rememberedJobs) + [job]
        return CommandRun(job: job, line: command)
    }

    mutating func failed(_ failure: LockFailure, _ context: inout EventContext) -> Next {
        let configuration = context.configuration
        let error = LockError(failure, of: method ?? locker(context), on: context.desktopLocker)
        let delay = delayAfter(failure, context)
        context.report(.lockFailed(error.text, isRetrying: delay != nil))
        if let delay { return .again(after: delay) }
        hasGivenUp = true
        context.hook(
            configuration.onLockFailure, as: "on-lock-failure", reason: reason.rawValue,
            facts: ["XLULL_ERROR=\(error.text)"])
        return .giveUp(error)
    }

    private func firstResort(in configuration: Configuration, isBesideXSSLock: Bool) -> Command? {
        if reason.isForIdleness { return configuration.timeoutLocker }
        // The real xss-lock has heard the same request and will lock. xlull runs a command that does nothing, so that
        // xss-lock's lock is proven like any other handover.
        let isLeftToXSSLock = isBesideXSSLock && (reason == .logind || reason == .screensaver)
        return isLeftToXSSLock ? .program(["true"]) : nil
    }

    private func locker(_ context: EventContext) -> LockMethod? {
        // The default locker is the fallback for the desktop's lock screen. Once that lock screen has gone, the default
        // locker comes first and has no fallback, so it serves as its own.
        if stage == .fallback { return context.lockers.fallback ?? context.lockers.first }
        return required ?? (reason == .request ? context.configuration.nowLocker : nil) ?? context.lockers.first
    }

    private mutating func delayAfter(_ failure: LockFailure, _ context: EventContext) -> Duration? {
        let lockers = context.lockers
        failures = failure.hadHeld ? 1 : failures + 1
        if stage == .firstResort {
            stage = .locker
            if method != nil, lockers.first != nil { return .zero }
        }
        if failure.hadHeld { crashes += 1 }
        if crashes >= Self.quickTries, lockers.fallback != nil {
            // A locker that crashes at each password would shut its owner out.
            reserve = stage
            return change(to: stage == .fallback ? .locker : .fallback)
        }
        if let delay = failure.retryDelay, failures < Self.quickTries { return delay }
        if let reserve = reserve.take() { return change(to: reserve) }
        guard lockers.fallback != nil, stage != .fallback else { return nil }
        return change(to: .fallback)
    }

    /// Moves on to the stage `next`, and returns the delay before the next try.
    private mutating func change(to next: Stage) -> Duration {
        stage = next
        failures = 1
        crashes = 0
        return .zero
    }
}

extension LockTries {
    func write(to notes: inout Notes) {
        notes.add(
            "tries", reason, stage, failures, crashes, reserve, hasGivenUp, hasExitedWithError, required?.text,
            method?.text,
            method?.command?.isPolicys, more: jobs.map { $0.word })
    }

    init?(from notes: Notes, _ context: EventContext) {
        guard var row = notes["tries"], let reason: LockReason = row.takeCase() else { return nil }
        self.reason = reason
        stage = row.takeCase() ?? .locker
        failures = Int(row.take(UInt8.self) ?? 0)
        crashes = Int(row.take(UInt8.self) ?? 0)
        reserve = row.takeCase()
        hasGivenUp = row.takeFlag() && notes["proof"] == nil
        hasExitedWithError = row.takeFlag()
        let (requiredText, text, isPolicys) = (row.take(String.self), row.take(String.self), row.takeFlag())
        let known = context.configuration.lockMethods
        required = known.first { $0.text == requiredText }
        method = known.first { $0.text == text && ($0.command?.isPolicys ?? false) == isPolicys }
        jobs = row.words.compactMap { Int($0) }
    }
}

extension Configuration {
    /// Every method that a try may use. The methods of a policy's rules come first.
    fileprivate var lockMethods: [LockMethod] {
        let commands = [timeoutLocker, plainLocker].map { $0.map(LockMethod.command) }
        return rules.flatMap { $0.lockers ?? [] }
            + ([locker, nowLocker, fallbackLocker, .desktop] + commands).compactMap { $0 }
    }
}

extension LockReason {
    fileprivate var isForIdleness: Bool { self == .timeout || self == .corner }
}
