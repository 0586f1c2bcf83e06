/// Input, inhibitors, and the deadlines that count from them.
extension SessionMachine {
    /// Hands the settings and the state to the timeline and the listener.
    mutating func tune() {
        (timeline.timeout, timeline.warn) = (configuration.timeout, configuration.warn)
        if configuration.followsServer, let reading = lastReading, reading.saverTimeout > .zero {
            // The server's first time starts a notifier, and its second is how long that lasts.
            let cycle = configuration.notifier == nil ? .zero : reading.saverCycle
            let timeout = reading.saverTimeout + cycle
            timeline.timeout = min(timeout, configuration.policy.timeout ?? timeout)
            timeline.warn = min(cycle > .zero ? cycle : configuration.warn, timeline.timeout)
        }
        (timeline.grace, timeline.maxInhibit) = (configuration.grace, configuration.maxInhibit)

        listener.ignoredMotion = configuration.ignoredMotion
        listener.isFiltering = configuration.ignoredMotion > 0 || !configuration.ignoredDevices.isEmpty
        listener.asksAtOnce = listener.isFiltering || configuration.corners.actions.contains(.lock)
        listener.hearsEveryPress = configuration.hasWindowTimeouts
        let isExpectant = timeline.phase != .active || !lock.isIdle || steps.awaitInput || protection.awaitsInput
        let first = configuration.steps.reduce(timeline.timeout - timeline.warn) { min($0, $1.after) }
        listener.rest = Listener.rest(
            timeout: timeline.timeout, first: first, isExpectant: isExpectant, isFiltering: listener.asksAtOnce)
    }

    mutating func hear(_ input: Input, _ context: inout EventContext) {
        guard listener.hear(input, at: context.now) else { return }
        // A release restores nothing: it may be the end of the shortcut that asked for the lock.
        if input == .release {
            timeline.credit(inputAt: context.now, isCounting: false)
        } else {
            personArrived(&context)
        }
    }

    mutating func read(_ reading: IdleSample, _ context: inout EventContext) {
        lastReading = reading
        tune()
        switch listener.read(reading, at: context.now) {
        case .nothing:
            break
        case .movement:
            personArrived(&context)
        case .input(let moment):
            timeline.credit(inputAt: moment, isCounting: isCounting)
        case .reset(let moment):
            timeline.postpone(from: moment)
            let reset = Inhibitor(source: .reset, name: "a program", reason: "resets the idle counter")
            setInhibitors([reset], where: { $0.source == .reset }, &context)
        }
        let isOff = configuration.followsServer && reading.saverTimeout == .zero
        let off = Inhibitor(source: .xset, name: "xset s off", reason: "the server's screensaver is off")
        setInhibitors(isOff ? [off] : [], where: { $0.source == .xset }, &context)
        if corner.look(
            at: reading.pointer, corners: configuration.corners, lastInput: timeline.lastInput, now: context.now)
        {
            demandLock(.corner, &context)
        }
    }

    mutating func personArrived(_ context: inout EventContext) {
        let wasWaiting = lockState != nil
        lock.inputHeard(at: context.now)
        if wasWaiting, lockState == nil { context.report(.active) }
        restartCount(&context)
        if !isLockingOrLocked { protection.restoreIdle() }
    }

    mutating func restartCount(_ context: inout EventContext) {
        timeline.credit(inputAt: context.now, isCounting: false)
        pauseCount(&context)
    }

    /// Takes back whatever the count has begun, short of the lock.
    mutating func pauseCount(_ context: inout EventContext) {
        if timeline.isInGrace { protection.restoreIdle() }
        if timeline.cancel() != nil { context.report(.active) }
        steps.undoAll(at: context.now)
        survey?.close(&context)
        (survey, isAway) = (nil, false)
        setInhibitors([], where: { $0.source.isSurveyed }, &context)
    }

    mutating func setInhibitors(_ new: [Inhibitor], where isOld: (Inhibitor) -> Bool, _ context: inout EventContext) {
        inhibitors.replace(where: isOld, with: new, &context)
        timeline.setInhibited(inhibitors.areHolding, at: context.now)
    }

    /// Steps count from the wake at the earliest, or one that suspends would put the machine straight back to sleep.
    private var nextStep: (step: Step, at: Instant)? {
        guard isEnabled, let step = steps.next(of: configuration.steps), let origin = timeline.origin else {
            return nil
        }
        return (step, max(origin, wokeAt) + step.after)
    }

    /// The next moment at which inhibitors have a say.
    private var nextQuestion: Instant? {
        let isWaiting = isCounting && !timeline.isInGrace
        let stepAfter = isEnabled ? steps.next(of: configuration.steps)?.after : nil
        var again: Instant?
        // Only asking shows that a inhibitorsFound inhibitor has gone, and only idleness makes it worth asking.
        if inhibitors.needSurvey, mayInhibit(at: surveyedAt), isWaiting || stepAfter != nil {
            let first = min(timeline.timeout - timeline.warn, stepAfter ?? timeline.timeout)
            again = max(surveyedAt + max(timeline.timeout / 10, .milliseconds(250)), timeline.lastInput + first)
        }
        return .earliest(isWaiting ? timeline.deadline : nil, nextStep?.at, again)
    }

    private func mayInhibit(at now: Instant) -> Bool {
        timeline.maxInhibit.map { $0 > timeline.timeout && now < timeline.lastInput + $0 } ?? true
    }

    var countDeadline: Instant? {
        .earliest(survey?.deadline ?? nextQuestion, isCounting && timeline.isInGrace ? timeline.deadline : nil)
    }

    mutating func advanceCount(_ context: inout EventContext) {
        let isClear = advanceSurvey(&context)
        while isCounting, isClear || timeline.isInGrace, let transition = timeline.advance(to: context.now) {
            switch transition {
            case .warned:
                warning.begin(timeoutAt: timeline.timeoutAt ?? context.now, &context)
            case .timedOut:
                isAway = true
                context.report(.timeout)
                protection.clearAll(.idle)
            case .graceEnded:
                demandLock(.timeout, &context)
            case .cancelled:
                context.report(.active)
            }
        }
        while isClear, let next = nextStep, context.now >= next.at { steps.begin(next.step, at: context.now) }
    }

    /// Returns whether the deadlines that are due may be acted on.
    private mutating func advanceSurvey(_ context: inout EventContext) -> Bool {
        if let survey {
            guard survey.isOver(at: context.now) else { return false }
            survey.close(&context)
            (self.survey, surveyedAt) = (nil, context.now)
            setInhibitors(survey.found, where: { $0.source.isSurveyed }, &context)
            return true
        }
        guard let due = nextQuestion, context.now >= due else { return true }
        // After a sleep or a stall it is too late to ask, and so it is at the ceiling.
        let ceiling = isCounting ? timeline.ceiling.flatMap { $0 >= due ? $0 : nil } : nil
        let limit = min(due + InhibitorCheck.limit, ceiling ?? due + InhibitorCheck.limit)
        guard context.now < limit else {
            surveyedAt = context.now
            return true
        }
        survey = InhibitorCheck(
            until: limit, pointer: lastReading?.pointer, asks: mayInhibit(at: context.now), &context)
        return false
    }
}
