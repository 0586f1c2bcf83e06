/// Every decision that the daemon makes: the small machines of this module, composed.
///
/// It reads no clock and touches nothing. Events go in with their time, orders come out, and `deadline` says when
/// it next needs `Event.timePassed`.
package struct SessionMachine {
    /// Orders that are states and not acts. Each is given when it changes.
    private struct Levels {
        var hearing = InputSelection.nothing
        var holdsSleep = false
        var isLocked = false
        var isIdle = false
    }

    package private(set) var configuration: Configuration
    var listener: Listener
    var timeline: Timeline
    var warning = Warning()
    var inhibitors = Inhibitors()
    var survey: InhibitorCheck?
    var surveyedAt: Instant
    var steps = Steps()
    var corner = CornerWatch()
    var protection = Protection()
    var lock = Lock()
    var logoff = Logoff()

    var isEnabled: Bool
    var disabledUntil: Instant?
    var lastReading: IdleSample?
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
        var context = EventContext(
            now: now, configuration: configuration, idle: now - timeline.lastInput, lastJob: lastJob)
        if !isStarted { start(&context) }
        switch event {
        // These tell of what happened before the deadline, or settle what to do about it.
        case .idleSampled, .resumed, .timePassed, .keyboardProbed, .processEnded: break
        // Late input does not undo a lock.
        default: advance(&context)
        }
        apply(event, &context)
        advance(&context)
        publishLevels(&context)
        lastJob = context.lastJob
        return context.effects
    }

    package var deadline: Instant? {
        if let stopping { return hasQuit ? nil : .earliest(stopping.limit, steps.deadline) }
        return .earliest(
            listener.deadline, countDeadline, steps.deadline, corner.deadline, lock.deadline,
            logoff.deadline(lock, configuration), isEnabled ? protection.deadline : disabledUntil,
            levels.holdsSleep ? sleepLimit : nil)
    }

    /// Whether `Event.idleSampled` should come before anything else that happens now.
    package func wantsSample(at now: Instant) -> Bool {
        let due = Instant.earliest(survey == nil ? countDeadline : nil, corner.deadline)
        return !isStarted || listener.wantsSample(at: now) || due.map { $0 <= now } ?? false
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

    private mutating func start(_ context: inout EventContext) {
        isStarted = true
        let problems = configuration.problems
        context.report(.started(timeout: timeline.timeout, policy: configuration.policy.source, problems: problems))
        if !isEnabled { context.report(.disabled(for: nil, by: nil)) }
        if let first = problems.first {
            let more = problems.count > 1 ? " (and \(problems.count - 1) more: see xlull --check)" : ""
            showsMessage = true
            context.order(.showMessage("xlull: \(first)\(more)"))
        }
        // An earlier daemon may have left a lock screen up.
        context.desktop(.probeKeyboard)
    }

    private mutating func apply(_ event: Event, _ context: inout EventContext) {
        switch event {
        case .timePassed: break
        case .inputHeard(let input): hear(input, &context)
        case .idleSampled(let reading): read(reading, &context)
        case .windowsSeen(let windows): protection.see(windows, context)
        case .windowsClosed(let ids): protection.forget(ids)
        case .windowUsed(let id): protection.use(id, at: context.now)
        case .coverClicked(let id):
            if !isLockingOrLocked, protection.click(id, at: context.now) { demandLock(.reveal, &context) }
        case .keyboardProbed(let grab): probed(grab, &context)
        case .processEnded(let job, let ending):
            lock.processEnded(job, ending, at: context.now)
            steps.processEnded(job, ending)
            survey?.processEnded(job, ending)
        case .lockerSignalled: lock.probeSoon(at: context.now)
        case .lockDemanded(let reason): demandLock(reason, &context)
        case .unlockDemanded: lock.endLocker(&context)
        case .lockedHintChanged(let isSet):
            lock.setHint(isSet, at: context.now)
            if isSet, lock.isIdle { demandLock(.adopted, &context) }
        case .inhibitorsFound(let found): survey?.desktopAnswered(found)
        case .inhibitorsChanged(let source, let list): setInhibitors(list, where: { $0.source == source }, &context)
        case .sleepAnnounced(let limit): prepareForSleep(limit: limit, &context)
        case .resumed(let slept, let reading): resume(slept: slept, sample: reading, &context)
        case .requested(let request, let client): serve(request, for: client, &context)
        case .clientEnded(let id): setInhibitors([], where: { $0.source == .program && $0.key == id }, &context)
        case .reconfigured(let new): reconfigure(new, &context)
        case .terminated(let reason): stop(reason, by: nil, &context)
        }
    }

    private mutating func advance(_ context: inout EventContext) {
        if stopping != nil { return advanceStop(&context) }
        if let end = disabledUntil, context.now >= end { enable(by: nil, &context) }
        advanceCount(&context)
        corner.advance(to: context.now)
        protection.advance(isCounting: isEnabled, &context)
        logoff.advance(&lock, context)
        lock.advance(areWindowsCovered: protection.isSettled, &context)
        if timeline.phase == .active, lockState != .locking { warning.end(&context) }
        steps.advance(&context)
        tune()
        listener.advance(to: context.now)
        answerWaiting(&context)
    }

    private mutating func reconfigure(_ new: Configuration, _ context: inout EventContext) {
        (configuration, context.configuration) = (new, new)
        tune()
        protection.reconfigure(new)
        hideMessage(&context)
        context.report(.reloaded(timeout: timeline.timeout))
        guard !isEnabled else { return }
        disabledUntil = .earliest(disabledUntil, new.policy.allowDisable ? disableLimit(at: context.now) : context.now)
    }

    private mutating func publishLevels(_ context: inout EventContext) {
        let delaysSleep = sleepLimit.map { lock.isPending && context.now < $0 } ?? true
        let new = Levels(
            hearing: listener.hearing, holdsSleep: configuration.onSleep == .lock && delaysSleep,
            isLocked: lock.confirmedAt != nil && !lock.hint, isIdle: isAway && stopping == nil)
        if new.hearing != levels.hearing { context.desktop(.listen(new.hearing)) }
        if new.isLocked != levels.isLocked { context.order(.setLockedHint(new.isLocked)) }
        if new.isIdle != levels.isIdle { context.order(.setIdleHint(new.isIdle)) }
        if new.holdsSleep != levels.holdsSleep { context.order(.holdSleep(new.holdsSleep)) }
        levels = new
    }
}
