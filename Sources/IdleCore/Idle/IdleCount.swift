/// All that counts from the last input: the warning, the timeout, the grace and the steps, and what inhibits them.
struct IdleCount {
    /// Which deadlines are in force.
    enum Mode {
        case off
        /// A lock is under way, and steps go on beneath it.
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

    /// However short the timeout, an inhibitor is not asked after more often than this.
    static let shortestRecheck: Duration = .milliseconds(250)
    /// Of those that have reset the count, the latest are listed.
    private static let mostResetters = 8

    private var timeline: Timeline
    private var warning = Warning()
    private var steps: Steps
    private(set) var inhibitors = Inhibitors()
    private var checking: Checking
    private var saverTimes: SaverTimes?
    private var hasTimeout = true
    private(set) var isOnBattery = false
    /// It waits for the server to say who is there.
    private var doubtfulReset: CounterReset?
    /// The timeout has come, and no person since.
    private(set) var isAway = false
    /// The last real input. A request or a wake can restart the count, and does not move this.
    var lastPerson: Instant

    init(_ configuration: Configuration, at now: Instant) {
        timeline = Timeline(timeout: configuration.timeout, at: now)
        steps = Steps(awakeSince: now)
        checking = .last(at: now)
        lastPerson = now
        configure(configuration)
    }

    /// Nil while it is off.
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

    /// `action` is what the timeout will do to windows.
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
        // The server's first time starts a notifier, and its second is how long that lasts.
        let cycle = configuration.notifier == nil ? .zero : saverTimes.cycle
        let timeout = saverTimes.timeout + cycle
        timeline.timeout = min(timeout, configuration.policy.timeout ?? timeout)
        timeline.warn = min(cycle > .zero ? cycle : configuration.warn, timeline.timeout)
    }

    mutating func reconfigure(_ context: inout EventContext) {
        let earlierTimeout = hasTimeout ? timeline.timeoutAt : nil
        configure(context.configuration)
        // A grace that was to last until the next input has a lock to wait for now.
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

    /// While the timeout is in force, input that came after it does not undo it.
    mutating func credit(inputAt moment: Instant, in mode: Mode) {
        timeline.credit(inputAt: moment, isCounting: mode == .everything)
    }

    /// The next timeout is a whole one after this, though there has been no input.
    mutating func retry(from now: Instant) {
        timeline.retry(from: now)
    }

    mutating func woke(slept: Duration, _ context: inout EventContext) {
        steps.woke(slept: slept, &context)
    }

    /// For `--idle`. Returns whether the timeout has come by it.
    mutating func expire(in mode: Mode, _ context: inout EventContext) -> Bool {
        steps.hurry(at: context.now)
        guard mode == .everything, timeline.expire(at: context.now) != nil else { return false }
        isAway = true
        context.report(.timeout)
        return true
    }

    /// Takes back whatever the count has begun, short of the lock.
    mutating func takeBack(_ context: inout EventContext) {
        if timeline.cancel() != nil { context.report(.active) }
        isAway = false
        steps.undoAll(&context)
        endCheck(&context)
        setInhibitors([], where: { $0.source.isPolled }, &context)
    }

    /// A lock takes the place of the warning or the grace. The notifier runs on until the lock is up.
    mutating func yieldToLock() {
        _ = timeline.cancel()
        warning.yieldToLock()
    }

    /// Leaves the notifier running if it is this job, which has put up a lock screen.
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
        // A reset does not say whose it is, and a program that inhibits may well reset the counter too, as SDL does.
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

    /// For an inhibitor that held for an instant.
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
        // One browser goes by two names, and is to be listed once.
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

    /// The counter is asked before every deadline, in case of input that was not heard.
    func wantsSample(in mode: Mode, at now: Instant) -> Bool {
        guard case .last(let time) = checking else { return false }
        return now.hasReached(.earliest(nextCheck(in: mode, after: time), graceEnd(in: mode)))
    }

    private func graceEnd(in mode: Mode) -> Instant? {
        mode == .everything && timeline.isInGrace ? timeline.deadline : nil
    }

    /// The next moment at which inhibitors have a say.
    private func nextCheck(in mode: Mode, after lastCheck: Instant) -> Instant? {
        guard mode != .off else { return nil }
        let timeoutAt = mode == .everything ? timeline.deadline : timeline.timeoutAt
        let awaitsTimeout = mode == .everything ? !timeline.isInGrace : hasTimeout && !isAway
        guard awaitsTimeout || !steps.waiting.isEmpty else { return nil }
        var recheck: Instant?
        // Only asking shows that a polled inhibitor has gone, and only idleness makes it worth asking.
        if inhibitors.needPolling, timeline.mayBeInhibited(at: lastCheck) {
            recheck = max(lastCheck + max(timeline.timeout / 10, Self.shortestRecheck), lastInput + firstDeadline)
        }
        return .earliest(awaitsTimeout ? timeoutAt : nil, steps.nextDue(on: timeline), recheck)
    }

    /// The idle time at which the first thing can happen.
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
        // Under a lock nothing times out, but logind is to know that nobody is there.
        if mode == .stepsOnly, hasTimeout, context.hasReached(timeline.timeoutAt) { isAway = true }
        if desk == .open, !isAway, inhibitors.areHolding { steps.undoInhibited(on: timeline, at: context.now) }
        if steps.hurriedAt == nil || !progress.isLockDue { steps.queueDue(on: timeline, &context) }
        return progress
    }

    /// What must wait until the locker has been started. Returns the pace at which to listen from here on.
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
            // The answer about a reset comes before anything else can happen.
            guard doubtfulReset == nil else { return false }
            guard let due = nextCheck(in: mode, after: time), context.now >= due else { return true }
            // After a sleep or a stall it is too late to ask, and so it is at the ceiling.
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
        // UPower has yet to answer.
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
    /// Under xss-lock, `xset s off` is how one asks for a lock before sleep and no other.
    fileprivate var takesXsetOffForNoTimeout: Bool { isLike(.xssLock) && policy.timeout == nil }
}
