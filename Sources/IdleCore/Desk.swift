/// Every decision that the daemon makes: the small machines of this module, composed.
///
/// It reads no clock and touches nothing. Events go in with their time, orders come out, and `deadline` says when
/// it next needs `Event.timePassed`.
package struct Desk {
    /// Orders that are states and not acts. Each is given when it changes.
    private struct Levels {
        var hearing = Hearing.nothing
        var holdsSleep = false
        var isLocked = false
        var isIdle = false
    }

    package private(set) var configuration: Configuration
    var listener: Listener
    var timeline: Timeline
    var warning = Warning()
    var inhibitors = Inhibitors()
    var survey: Survey?
    var surveyedAt: Instant
    var steps = Steps()
    var corner = CornerWatch()
    var protection = Protection()
    var lock = Lock()
    var logoff = Logoff()

    var isEnabled: Bool
    var disabledUntil: Instant?
    var lastReading: Reading?
    var wokeAt: Instant
    /// Sleep has been announced, and may be held up until then.
    var sleepLimit: Instant?
    /// The timeout has come, and no person since.
    var isAway = false
    var showsMessage = false
    /// Clients whose requests take time.
    var waiting: [(request: Request, client: Client)] = []
    var stopping: (reason: StopReason, client: Client?, limit: Instant)?
    var hasQuit = false

    private var levels = Levels()
    private var lastJob: JobID = 0
    private var isStarted = false

    package init(_ configuration: Configuration, at now: Instant) {
        self.configuration = configuration
        listener = Listener(rest: .zero, at: now)
        timeline = Timeline(timeout: configuration.timeout, at: now)
        isEnabled = !configuration.startDisabled
        (surveyedAt, wokeAt) = (now, now)
        tune()
    }

    package mutating func handle(_ event: Event, at now: Instant) -> [Effect] {
        var turn = Turn(now: now, configuration: configuration, idle: now - timeline.lastInput, lastJob: lastJob)
        if !isStarted { start(&turn) }
        switch event {
        // These tell of what happened before the deadline, or settle what to do about it.
        case .counterRead, .resumed, .timePassed, .keyboardProbed, .processEnded: break
        // Late input does not undo a lock.
        default: advance(&turn)
        }
        apply(event, &turn)
        advance(&turn)
        publishLevels(&turn)
        lastJob = turn.lastJob
        return turn.effects
    }

    package var deadline: Instant? {
        if let stopping { return hasQuit ? nil : .earliest(stopping.limit, steps.deadline) }
        return .earliest(
            listener.deadline, countDeadline, steps.deadline, corner.deadline, lock.deadline,
            logoff.deadline(lock, configuration), isEnabled ? protection.deadline : disabledUntil,
            levels.holdsSleep ? sleepLimit : nil)
    }

    /// Whether `Event.counterRead` should come before anything else that happens now.
    package func wantsReading(at now: Instant) -> Bool {
        let due = Instant.earliest(survey == nil ? countDeadline : nil, corner.deadline)
        return !isStarted || listener.wantsReading(at: now) || due.map { $0 <= now } ?? false
    }

    package func status(at now: Instant) -> Status {
        let isPending = isCounting && !timeline.isInGrace
        return Status(
            state: state, isEnabled: isEnabled, idle: now - timeline.lastInput,
            remaining: isPending ? timeline.timeoutAt.map { max($0 - now, .zero) } : nil, timeout: timeline.timeout,
            isConfirmed: lock.attempt?.seenAt != nil, inhibitors: configuration.heedsInhibitors ? inhibitors.all : [],
            cleared: protection.cleared, disabledFor: disabledUntil.map { $0 - now }, lockError: lock.error,
            problems: configuration.problems)
    }

    var lockState: State? { lock.state(requireLock: configuration.requireLock) }
    var isCounting: Bool { isEnabled && lockState == nil }
    var isLockingOrLocked: Bool { lockState == .locking || lockState == .locked }

    /// Nothing is under way but the count.
    package var isAtRest: Bool { timeline.phase == .active && lock.isIdle && waiting.isEmpty }

    var state: State {
        lockState ?? (timeline.isInGrace ? .grace : timeline.phase == .warning ? .warning : .active)
    }

    private mutating func start(_ turn: inout Turn) {
        isStarted = true
        let problems = configuration.problems
        turn.report(.started(timeout: timeline.timeout, policy: configuration.policy.source, problems: problems))
        if !isEnabled { turn.report(.disabled(for: nil, by: nil)) }
        if let first = problems.first {
            let more = problems.count > 1 ? " (and \(problems.count - 1) more: see xlull --check)" : ""
            showsMessage = true
            turn.order(.showMessage("xlull: \(first)\(more)"))
        }
        // An earlier daemon may have left a lock screen up.
        turn.desktop(.probeKeyboard)
    }

    private mutating func apply(_ event: Event, _ turn: inout Turn) {
        switch event {
        case .timePassed: break
        case .inputHeard(let input): hear(input, &turn)
        case .counterRead(let reading): read(reading, &turn)
        case .windowsSeen(let windows): protection.see(windows, turn)
        case .windowsClosed(let ids): protection.forget(ids)
        case .windowUsed(let id): protection.use(id, at: turn.now)
        case .coverClicked(let id):
            if !isLockingOrLocked, protection.click(id, at: turn.now) { demandLock(.reveal, &turn) }
        case .keyboardProbed(let grab): probed(grab, &turn)
        case .processEnded(let job, let ending):
            lock.processEnded(job, ending, at: turn.now)
            steps.processEnded(job, ending)
            survey?.processEnded(job, ending)
        case .lockerSignalled: lock.probeSoon(at: turn.now)
        case .lockDemanded(let reason): demandLock(reason, &turn)
        case .unlockDemanded: lock.endLocker(&turn)
        case .lockedHintChanged(let isSet):
            lock.setHint(isSet, at: turn.now)
            if isSet, lock.isIdle { demandLock(.adopted, &turn) }
        case .surveyed(let found): survey?.desktopAnswered(found)
        case .inhibitorsChanged(let source, let list): setInhibitors(list, where: { $0.source == source }, &turn)
        case .sleepAnnounced(let limit): prepareForSleep(limit: limit, &turn)
        case .resumed(let slept, let reading): resume(slept: slept, reading: reading, &turn)
        case .requested(let request, let client): serve(request, for: client, &turn)
        case .clientEnded(let id): setInhibitors([], where: { $0.source == .program && $0.key == id }, &turn)
        case .reconfigured(let new): reconfigure(new, &turn)
        case .terminated(let reason): stop(reason, by: nil, &turn)
        }
    }

    private mutating func advance(_ turn: inout Turn) {
        if stopping != nil { return advanceStop(&turn) }
        if let end = disabledUntil, turn.now >= end { enable(by: nil, &turn) }
        advanceCount(&turn)
        corner.advance(to: turn.now)
        protection.advance(isCounting: isEnabled, &turn)
        logoff.advance(&lock, turn)
        lock.advance(areWindowsCovered: protection.isSettled, &turn)
        if timeline.phase == .active, lockState != .locking { warning.end(&turn) }
        steps.advance(&turn)
        tune()
        listener.advance(to: turn.now)
        answerWaiting(&turn)
    }

    private mutating func reconfigure(_ new: Configuration, _ turn: inout Turn) {
        (configuration, turn.configuration) = (new, new)
        tune()
        protection.reconfigure(new)
        hideMessage(&turn)
        turn.report(.reloaded(timeout: timeline.timeout))
        guard !isEnabled else { return }
        disabledUntil = .earliest(disabledUntil, new.policy.allowDisable ? disableLimit(at: turn.now) : turn.now)
    }

    private mutating func publishLevels(_ turn: inout Turn) {
        let delaysSleep = sleepLimit.map { lock.isPending && turn.now < $0 } ?? true
        let new = Levels(
            hearing: listener.hearing, holdsSleep: configuration.onSleep == .lock && delaysSleep,
            isLocked: lock.confirmedAt != nil && !lock.hint, isIdle: isAway && stopping == nil)
        if new.hearing != levels.hearing { turn.desktop(.listen(new.hearing)) }
        if new.isLocked != levels.isLocked { turn.order(.setLockedHint(new.isLocked)) }
        if new.isIdle != levels.isIdle { turn.order(.setIdleHint(new.isIdle)) }
        if new.holdsSleep != levels.holdsSleep { turn.order(.holdSleep(new.holdsSleep)) }
        levels = new
    }
}
