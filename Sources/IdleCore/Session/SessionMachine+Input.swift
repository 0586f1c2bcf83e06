/// What input, and the lack of it, does.
extension SessionMachine {
    mutating func hear(_ input: Input, _ context: inout EventContext) {
        let finding = activity.hear(input, at: context.now)
        if input == .press { lock.pressHeard(at: context.now) }
        if input == .motion, case .person = finding { protection.pointerMoved(&context) }
        credit(finding, &context)
    }

    mutating func read(_ sample: IdleSample, _ context: inout EventContext) {
        count.follow(sample.saverTimes, under: configuration)
        let finding = activity.read(sample, at: context.now)
        // A sample shows that a person is present only through a change in the pointer's position.
        if case .person = finding { protection.pointerMoved(&context) }
        if case .pastInput(let moment) = finding, sample.hasStayedBusy {
            // The user was never idle for the whole timeout. If the deadline has passed, that is only because the
            // daemon was held up, so the input counts anyway.
            count.credit(inputAt: moment, in: .off)
            count.lastPerson = moment
        }
        credit(finding, &context)
        count.inhibitIfSaverIsOff(&context)
        if activity.isCornerLockDue(lastInput: count.lastInput, context) { demandLock(.corner, &context) }
    }

    mutating func credit(_ finding: ActivityMonitor.Finding?, _ context: inout EventContext) {
        switch finding {
        case .person:
            notePerson(at: context.now, &context)
            personArrived(&context)
        case .pastInput(let moment):
            // Input that came after the timeout does not undo the timeout. It is not noted as a person's either, or the
            // timeout's log lines would not show the absence.
            if countMode != .everything || moment <= count.timeoutAt ?? moment { notePerson(at: moment, &context) }
            count.credit(inputAt: moment, in: countMode)
        case .release:
            // A release restores nothing: it may be the end of the shortcut that asked for the lock.
            notePerson(at: context.now, &context)
            count.credit(inputAt: context.now, in: .off)
        case .softwareReset(let reset): count.counterWasReset(reset, hearsBus: service.hearsFilms, &context)
        case nil: break
        }
        context.idleness = idleness(at: context.now)
    }

    /// Records a person's input, and reports a long absence that the input ends. An absence without a proven lock would
    /// otherwise leave no trace in the log.
    private mutating func notePerson(at moment: Instant, _ context: inout EventContext) {
        let absence = moment - count.lastPerson
        if absence >= count.shortestAbsence, !lock.hasBeenProven {
            context.idleness = Idleness(time: absence, isExact: true, limit: idleness(at: context.now).limit)
            context.report(.absence)
        }
        count.lastPerson = max(count.lastPerson, moment)
    }

    mutating func personArrived(_ context: inout EventContext) {
        let wasHeldByLock = lockState != nil
        lock.inputHeard(&context)
        secondStage.cancel()
        xsetTimeout.end(isLocked: false, &context)
        sleep.stopWaitingForLogind(&context)
        if wasHeldByLock, lockState == nil { context.report(.active) }
        restartCount(&context)
        if !mayBeLocked { protection.restoreIdle(context) }
    }

    mutating func restartCount(_ context: inout EventContext) {
        count.credit(inputAt: context.now, in: .off)
        takeCountBack(&context)
    }

    mutating func takeCountBack(_ context: inout EventContext) {
        if count.state == .grace { protection.restoreIdle(context) }
        count.takeBack(&context)
    }

    mutating func saverWasReset(_ context: inout EventContext) {
        activity.saverWasReset(at: context.now)
        xsetTimeout.end(isLocked: false, &context)
        // Outside a warning, the sample before the next deadline is soon enough to learn of the reset.
        if count.state == .warning { context.desktop(.sampleIdle) }
    }

    /// Suspends the X server's screensaver while an inhibitor on the bus is heeded. A browser that has reported a film
    /// on the bus does not tell the X server too, so the server would blank the screen.
    mutating func suspendSaverWhileInhibited(_ context: inout EventContext) {
        let isInhibited = configuration.heedsInhibitors && count.inhibitors.heeded.contains { $0.source == .dbus }
        let isWanted = isInhibited && !count.isAway && lock.hasNoEpisode
        guard isWanted != suspendsSaver else { return }
        suspendsSaver = isWanted
        context.desktop(.suspendSaver(isWanted))
        // Ending the suspension resets the server's idle counter, which must not be taken for input.
        if !isWanted { activity.expectFakeInput(at: context.now) }
    }

    mutating func saverActivated(by cause: SaverCause, _ context: inout EventContext) {
        // xss-lock's --ignore-xss is translated to --timeout=off, and means that the screensaver is ignored.
        if configuration.onXset == .ignore || (configuration.isLike(.xssLock) && !configuration.hasTimeout) { return }
        switch cause {
        case .request:
            demandSharedLock(.screensaver, &context)
        case .powerSaving:
            if configuration.isLike(.xssLock), !isLockingOrLocked { demandLock(.screensaver, &context) }
        case .timeout:
            // `xset s` may have shortened the server's timeout since the last sample read it.
            if configuration.followsServer || configuration.onXset == .timeout { context.desktop(.sampleIdle) }
            if configuration.onXset == .timeout, !isLockingOrLocked { xsetTimeout.begin(&context) }
        }
    }
}
