/// Everything that is timed from the last input: the warning, the timeout, the grace and the steps. It also holds the
/// inhibitors that postpone them.
struct IdleCount {
    /// Which deadlines are in force.
    enum Mode {
        case off
        /// Only the steps are timed, as they are while a lock is under way.
        case stepsOnly
        case everything
    }

    /// What has just fallen due.
    struct Progress {
        var timedOut = false
        var isLockDue = false
    }

    private enum Checking {
        case last(at: Instant)
        case now(InhibitorCheck)
    }

    /// The shortest interval at which an inhibitor is polled, however short the timeout is.
    static let shortestRecheck: Duration = .milliseconds(250)
    /// The most programs that are listed for having reset the count. The most recent ones are kept.
    private static let mostResetters = 8

    private var timeline: Timeline
    private var warning = Warning()
    private var steps: Steps
    private(set) var inhibitors = Inhibitors()
    private var checking: Checking
    private var saverTimes: SaverTimes?
    private var hasTimeout = true
    private(set) var isOnBattery = false
    /// A reset of the idle counter that cannot be judged until the server has said which programs are connected.
    private var doubtfulReset: CounterReset?
    /// True if the timeout has passed, and no person has given input since.
    private(set) var isAway = false
    /// The time of the last real input. A request or a wake can restart the count, but does not change this time.
    var lastPerson: Instant

    init(_ configuration: Configuration, at now: Instant) {
        timeline = Timeline(timeout: configuration.timeout, at: now)
        steps = Steps(awakeSince: now)
        checking = .last(at: now)
        lastPerson = now
        configure(configuration)
    }

    /// The timeout in force, or nil while the timeout is off.
    var timeout: Duration? { hasTimeout ? timeline.timeout : nil }
    var timeoutAt: Instant? { timeline.timeoutAt }
    var lastInput: Instant { timeline.lastInput }
    var idleLimit: Duration? { hasTimeout ? timeline.lockDue.map { $0 - lastPerson } : nil }
    var shortestAbsence: Duration { min(timeline.timeout, .longestUnloggedPause) }
    var stepQueueDeadline: Instant? { steps.deadline }

    var saverCycle: Duration { saverTimes?.cycle ?? .zero }

    var state: State {
        switch timeline.phase {
        case .active: .active
        case .warning: .warning
        case .grace: .grace
        }
    }

    func remaining(at now: Instant) -> Duration? {
        timeline.isInGrace ? nil : timeline.timeoutAt.map { max($0 - now, .zero) }
    }

    var showsBanner: Bool { warning.showsBanner }

    /// Returns the banner's countdown, or nil if no banner shows. `action` is what the timeout will do to windows.
    func banner(foretelling action: Rule.Action?) -> LockCountdown? {
        guard showsBanner, let end = timeline.deadline else { return nil }
        let grace = timeline.grace ?? .zero
        let timeoutAt = timeline.isInGrace ? end - grace : end
        return LockCountdown(
            hidingAt: action != nil && timeline.grace != .zero ? timeoutAt : nil, endingAt: timeoutAt + grace,
            locks: timeline.grace != nil, closes: action == .close)
    }

    // MARK: Settings

    private mutating func configure(_ configuration: Configuration) {
        steps.configure(configuration.steps)
        timeline.timeout = configuration.timeout
        timeline.warn = configuration.warn
        timeline.grace = configuration.neverLocks ? nil : configuration.grace
        timeline.maxInhibit = configuration.maxInhibit
        hasTimeout = configuration.hasTimeout
        if isOnBattery, let timeout = configuration.batteryTimeout {
            hasTimeout = true
            timeline.timeout = timeout
            if timeline.warn > timeout { timeline.warn = timeout / 2 }
            return
        }
        guard configuration.followsServer, let saverTimes else { return }
        guard !saverTimes.isOff else {
            hasTimeout = !configuration.takesXsetOffForNoTimeout
            return
        }
        // With a notifier, the server's screensaver timeout starts the warning, and its cycle is the warning's length.
        let cycle = configuration.notifier == nil ? .zero : saverTimes.cycle
        let timeout = saverTimes.timeout + cycle
        timeline.timeout = min(timeout, configuration.policy.timeout ?? timeout)
        timeline.warn = min(cycle > .zero ? cycle : configuration.warn, timeline.timeout)
    }

    mutating func reconfigure(_ context: inout EventContext) {
        let earlierTimeout = hasTimeout ? timeline.timeoutAt : nil
        configure(context.configuration)
        // Under the old settings nothing locked, so the grace had no end. The new settings lock, so the grace is
        // cancelled and worked out again.
        if timeline.phase == .grace(until: nil), timeline.grace != nil { _ = timeline.cancel() }
        timeline.leaveTimeToWarn(from: context.now, atMostUntil: earlierTimeout)
        setInhibitors([], where: { _ in false }, &context)
    }

    mutating func powerChanged(isOnBattery: Bool, _ context: inout EventContext) {
        guard isOnBattery != self.isOnBattery else { return }
        self.isOnBattery = isOnBattery
        reconfigure(&context)
    }

    mutating func follow(_ times: SaverTimes, under configuration: Configuration) {
        saverTimes = times
        configure(configuration)
    }

    // MARK: What moves the count

    /// Restarts the count from input at `moment`. While the timeout is in force, input that came after the timeout does
    /// not undo it.
    mutating func credit(inputAt moment: Instant, in mode: Mode) {
        timeline.credit(inputAt: moment, isCounting: mode == .everything)
    }

    /// Puts the next timeout a full timeout after `now`, although there has been no input.
    mutating func retry(from now: Instant) {
        timeline.retry(from: now)
    }

    mutating func woke(slept: Duration, _ context: inout EventContext) {
        steps.woke(slept: slept, &context)
    }

    /// Makes the timeout and all steps due at once, for `--idle`. Returns true if this call has caused the timeout.
    mutating func expire(in mode: Mode, _ context: inout EventContext) -> Bool {
        steps.hurry(at: context.now)
        guard mode == .everything, timeline.expire(at: context.now) != nil else { return false }
        isAway = true
        context.report(.timeout)
        return true
    }

    /// Undoes what the count has started: the warning, the grace and the steps. A lock is not undone.
    mutating func takeBack(_ context: inout EventContext) {
        if timeline.cancel() != nil { context.report(.active) }
        isAway = false
        steps.undoAll(&context)
        endCheck(&context)
        setInhibitors([], where: { $0.source.isPolled }, &context)
    }

    /// Ends the warning or the grace because a lock is starting. The notifier keeps running until the lock is up.
    mutating func yieldToLock() {
        _ = timeline.cancel()
        warning.yieldToLock()
    }

    /// Leaves the notifier running if it is `job`, the job that has put up a lock screen.
    mutating func spareNotifier(_ job: JobID?) {
        warning.spare(job)
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, _ context: inout EventContext) {
        steps.processEnded(job, exit, &context)
        changeCheck { $0.processEnded(job, exit) }
    }

    // MARK: Inhibitors

    mutating func setInhibitors(_ new: [Inhibitor], where isOld: (Inhibitor) -> Bool, _ context: inout EventContext) {
        inhibitors.replace(where: isOld, with: new, &context)
        timeline.setInhibited(inhibitors.areHolding, at: context.now)
    }

    mutating func counterWasReset(_ reset: CounterReset, hearsBus: Bool, _ context: inout EventContext) {
        // A reset does not say which program caused it. An ignored program may well reset the counter besides
        // inhibiting, as SDL does, so no reset counts while such a program inhibits.
        if inhibitors.offered.contains(where: { !$0.source.isPolled && context.configuration.ignores($0) }) { return }
        guard reset.isInDoubt(under: context.configuration, hearsBus: hearsBus) else {
            return postpone(from: reset.at, for: .counterReset, &context)
        }
        doubtfulReset = reset
        context.desktop(.findResetSuspects)
    }

    mutating func judgeReset(given suspects: ResetSuspects, hearsBus: Bool, _ context: inout EventContext) {
        let moment = doubtfulReset.take()?.moment(given: suspects, under: context.configuration, hearsBus: hearsBus)
        if let moment { postpone(from: moment, for: .counterReset, &context) }
    }

    /// Postpones the timeout for an inhibitor that held only for an instant, such as a reset of the idle counter.
    mutating func postpone(from moment: Instant, for resetter: Inhibitor, _ context: inout EventContext) {
        guard context.configuration.heeds(resetter) else { return }
        timeline.postpone(from: moment)
        let others = inhibitors.offered.filter { $0.source == .reset && $0 != resetter }
        setInhibitors(others.suffix(Self.mostResetters - 1) + [resetter], where: { $0.source == .reset }, &context)
    }

    mutating func inhibitIfSaverIsOff(_ context: inout EventContext) {
        let isOff = context.configuration.followsServer && saverTimes?.isOff == true
        var off = Inhibitor(source: .xset, name: "xset s off", reason: "the server's screensaver is off")
        off.holds = hasTimeout
        setInhibitors(isOff ? [off] : [], where: { $0.source == .xset }, &context)
    }

    mutating func desktopAnswered(_ facts: InhibitorFacts, hearsBus: Bool, _ context: inout EventContext) {
        let found = facts.inhibitors(under: context.configuration, hearsBus: hearsBus)
        let sounding = (inhibitors.offered.filter { !$0.source.isPolled } + found).filter {
            $0.isForSound && !context.configuration.ignores($0)
        }
        // A browser's inhibitor and its process may have different names, and the browser must be listed only once.
        let quiet = facts.quietCallers.filter { name in !sounding.contains { $0.name.lowercased().hasPrefix(name) } }
        changeCheck { $0.desktopAnswered(found, mayBeCalling: sounding.map { $0.name } + quiet, &context) }
    }

    mutating func outputCaptured(_ job: JobID, _ output: String) {
        changeCheck { $0.outputCaptured(job, output) }
    }

    private mutating func changeCheck(_ change: (inout InhibitorCheck) -> Void) {
        guard case .now(var check) = checking else { return }
        change(&check)
        checking = .now(check)
    }

    private mutating func endCheck(_ context: inout EventContext) {
        guard case .now(let check) = checking else { return }
        check.close(&context)
        checking = .last(at: context.now)
    }

    // MARK: Deadlines

    func deadline(in mode: Mode) -> Instant? {
        switch checking {
        case .now(let check): .earliest(check.deadline, graceEnd(in: mode), steps.deadline)
        case .last(let time): .earliest(nextCheck(in: mode, after: time), graceEnd(in: mode), steps.deadline)
        }
    }

    /// Returns true if a deadline is due. The idle counter is read before every deadline, in case there was input that
    /// the daemon did not hear.
    func wantsSample(in mode: Mode, at now: Instant) -> Bool {
        guard case .last(let time) = checking else { return false }
        return now.hasReached(.earliest(nextCheck(in: mode, after: time), graceEnd(in: mode)))
    }

    private func graceEnd(in mode: Mode) -> Instant? {
        mode == .everything && timeline.isInGrace ? timeline.deadline : nil
    }

    /// Returns when the inhibitors must next be checked, or nil if no check is needed.
    private func nextCheck(in mode: Mode, after lastCheck: Instant) -> Instant? {
        guard mode != .off else { return nil }
        let timeoutAt = mode == .everything ? timeline.deadline : timeline.timeoutAt
        let awaitsTimeout = mode == .everything ? !timeline.isInGrace : hasTimeout && !isAway
        guard awaitsTimeout || !steps.waiting.isEmpty else { return nil }
        var recheck: Instant?
        // Only another check shows that a polled inhibitor has ended. That check is worth making only once the user has
        // been idle long enough for something to be due.
        if inhibitors.needPolling, timeline.mayBeInhibited(at: lastCheck) {
            recheck = max(lastCheck + max(timeline.timeout / 10, Self.shortestRecheck), lastInput + firstDeadline)
        }
        return .earliest(awaitsTimeout ? timeoutAt : nil, steps.nextDue(on: timeline), recheck)
    }

    /// The idle time at which the warning, the timeout or the first step is due, whichever is earliest.
    private var firstDeadline: Duration {
        min(timeline.timeout - timeline.warn, steps.configured.first?.after ?? timeline.timeout)
    }

    // MARK: Advancing

    mutating func advance(in mode: Mode, desk: StepSituation.Desk, pointer: Pointer?, _ context: inout EventContext)
        -> Progress
    {
        steps.note(StepSituation(desk: desk, isOnBattery: isOnBattery), at: context.now)
        let inhibitorsHaveSpoken = advanceCheck(in: mode, pointer: pointer, &context)
        var progress = Progress()
        if !hasTimeout, timeline.cancel() != nil { context.report(.active) }
        while mode == .everything, !progress.isLockDue, inhibitorsHaveSpoken || timeline.isInGrace {
            guard let transition = timeline.advance(to: context.now) else { break }
            switch transition {
            case .warned:
                warning.begin(timeoutAt: timeline.timeoutAt ?? context.now, &context)
            case .timedOut:
                isAway = true
                progress.timedOut = true
                context.report(.timeout)
            case .graceEnded:
                progress.isLockDue = true
            case .cancelled:
                context.report(.active)
            }
        }
        guard mode != .off, inhibitorsHaveSpoken else { return progress }
        // Nothing times out under a lock, but logind's IdleHint must still say that the user is away.
        if mode == .stepsOnly, hasTimeout, context.hasReached(timeline.timeoutAt) { isAway = true }
        if desk == .open, !isAway, inhibitors.areHolding { steps.undoInhibited(on: timeline, at: context.now) }
        if steps.hurriedAt == nil || !progress.isLockDue { steps.queueDue(on: timeline, &context) }
        return progress
    }

    /// Does the part of `advance` that must wait until the locker has been started. Returns the pace at which to listen
    /// for input from here on.
    mutating func finishAdvance(keepsNotifier: Bool, _ context: inout EventContext) -> Listener.Pace {
        if state == .active, !keepsNotifier { warning.end(&context) }
        steps.advance(&context)
        return Listener.Pace(
            timeout: timeline.timeout, firstDeadline: firstDeadline, isExpectant: state != .active || steps.awaitInput)
    }

    /// Returns whether the deadlines that are due may be acted on.
    private mutating func advanceCheck(in mode: Mode, pointer: Pointer?, _ context: inout EventContext) -> Bool {
        switch checking {
        case .now(let check):
            guard check.isOver(at: context.now) else { return false }
            endCheck(&context)
            setInhibitors(check.found, where: { $0.source.isPolled }, &context)
            return true
        case .last(let time):
            // No deadline is acted on until the server's answer has shown whether a reset of the counter postpones it.
            guard doubtfulReset == nil else { return false }
            guard let due = nextCheck(in: mode, after: time), context.now >= due else { return true }
            // The check is skipped if its time has run out already, as it has after a sleep or a stall. It must also
            // end by the ceiling that `max-inhibit` sets.
            var limit = due + InhibitorCheck.timeLimit
            if mode == .everything, let ceiling = timeline.ceiling, ceiling >= due { limit = min(limit, ceiling) }
            guard context.now < limit else {
                checking = .last(at: context.now)
                return true
            }
            let asks = timeline.mayBeInhibited(at: context.now)
            checking = .now(InhibitorCheck(until: limit, pointer: pointer, asks: asks, &context))
            return false
        }
    }

    // MARK: Succession

    func write(to notes: inout Notes) {
        notes.add("away", isAway, isOnBattery, lastPerson)
        timeline.write(to: &notes)
        warning.write(to: &notes)
        steps.write(to: &notes)
    }

    mutating func resume(from inheritance: Inheritance, _ context: EventContext) {
        var away = inheritance.notes["away"]
        isAway = away?.takeFlag() ?? false
        // The noted power state is used because UPower has yet to answer the successor.
        isOnBattery = away?.takeFlag() == true && context.configuration.needsPower
        configure(context.configuration)
        timeline.resume(from: inheritance.notes, at: context.now)
        lastPerson = away?.take(upTo: lastInput) ?? lastInput
        if isAway, timeline.grace == nil { _ = timeline.expire(at: context.now) }
        warning.resume(from: inheritance.notes)
        steps.resume(from: inheritance, at: context.now)
    }

    // MARK: Stopping

    mutating func stop(_ context: inout EventContext) {
        warning.end(&context)
        endCheck(&context)
        steps.undoAll(&context)
    }

    /// Returns whether every step has been undone.
    mutating func finishUndoing(isOutOfTime: Bool, _ context: inout EventContext) -> Bool {
        steps.advance(&context)
        if isOutOfTime { steps.flush(&context) }
        return steps.areSettled
    }
}

extension Configuration {
    /// True if `xset s off` turns the timeout off. That is how a user of xss-lock asks to lock only before sleep.
    fileprivate var takesXsetOffForNoTimeout: Bool { isLike(.xssLock) && policy.timeout == nil }
}
