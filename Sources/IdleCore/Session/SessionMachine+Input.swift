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
        // Only the pointer's place shows a person in a sample.
        if case .person = finding { protection.pointerMoved(&context) }
        if case .pastInput(let moment) = finding, sample.hasStayedBusy {
            // A daemon that was held up has missed a deadline which the user had never reached.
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
            // Input that came after the timeout does not undo it, and so must not hide the absence from its lines.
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

    /// An absence that no lock has ended would otherwise leave no trace in the log.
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
        // Otherwise the next deadline is soon enough to find out.
        if count.state == .warning { context.desktop(.sampleIdle) }
    }

    /// A browser that has told the bus of a film does not tell the X server too, which would blank the screen.
    mutating func suspendSaverWhileInhibited(_ context: inout EventContext) {
        let isInhibited = configuration.heedsInhibitors && count.inhibitors.heeded.contains { $0.source == .dbus }
        let isWanted = isInhibited && !count.isAway && lock.isIdle
        guard isWanted != suspendsSaver else { return }
        suspendsSaver = isWanted
        context.desktop(.suspendSaver(isWanted))
        // Letting go resets the idle counter.
        if !isWanted { activity.expectFakeInput(at: context.now) }
    }

    mutating func saverActivated(by cause: SaverCause, _ context: inout EventContext) {
        // As xss-lock's --ignore-xss has it.
        if configuration.onXset == .ignore || (configuration.isLike(.xssLock) && !configuration.hasTimeout) { return }
        switch cause {
        case .request:
            demandSharedLock(.screensaver, &context)
        case .powerSaving:
            if configuration.isLike(.xssLock), !isLockingOrLocked { demandLock(.screensaver, &context) }
        case .timeout:
            // It may be one that `xset s` has shortened since it was last read.
            if configuration.followsServer || configuration.onXset == .timeout { context.desktop(.sampleIdle) }
            if configuration.onXset == .timeout, !isLockingOrLocked { xsetTimeout.begin(&context) }
        }
    }
}
