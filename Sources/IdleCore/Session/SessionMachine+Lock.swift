/// The lock, and sleep.
extension SessionMachine {
    mutating func demandLock(_ reason: LockReason, _ context: inout EventContext) {
        guard stopping == nil, lock.demand(reason, &context) else { return }
        _ = timeline.cancel()
        warning.hideBanner(&context)
        hideMessage(&context)
        protection.clearAll(.lock)
    }

    mutating func hideMessage(_ context: inout EventContext) {
        if showsMessage { context.order(.showMessage(nil)) }
        showsMessage = false
    }

    mutating func probed(_ grab: Grab, _ context: inout EventContext) {
        guard stopping == nil else { return }
        if case .lockScreen(let job) = grab {
            warning.spare(job)
            if lock.isIdle { return demandLock(.adopted, &context) }
        }
        let unmet = lock.unmetDemand
        let outcome = lock.probed(grab, isBeforeSleep: sleepLimit != nil, &context)
        // The Escape that closes a menu moves the idle counter, and is not a person.
        if context.effects.contains(.desktop(.sendEscape)) {
            listener.disregardCounter(until: context.now + .milliseconds(500))
        }
        guard let outcome else {
            // Another program may lock after the user has come back to a command that locked nothing.
            if lockState == .locked, timeline.cancel() != nil { protection.clearAll(.lock) }
            return logoff.probed(lock, &context)
        }
        logoff = Logoff()
        conclude(outcome, &context)
        // The lock that was thought to serve this demand had gone already.
        if let unmet, lock.error == nil { demandLock(unmet, &context) }
    }

    private mutating func conclude(_ outcome: Lock.Outcome, _ context: inout EventContext) {
        switch outcome {
        case .unlocked(let wasSeen):
            restartCount(&context)
            protection.restoreAll(isUnlocked: wasSeen, at: context.now)
        case .ended:
            // It may have been a lock that X cannot see, or a slow script that locked nothing.
            timeline.retry(from: context.now)
            protection.restoreAll(isUnlocked: false, untilInput: true, at: context.now)
        case .abandoned:
            protection.restoreAll(isUnlocked: false, untilInput: timeline.isInGrace, at: context.now)
        case .failed(let text):
            timeline.retry(from: context.now)
            protection.clearAll(.failure(text))
            showsMessage = true
            context.order(.showMessage("The screen is not locked: \(text)."))
            answerAll(.lock, with: .error(.failed, text), &context)
        }
    }

    mutating func prepareForSleep(limit: Duration, _ context: inout EventContext) {
        // Let go a little before logind stops waiting.
        sleepLimit = context.now + limit * 9 / 10
        context.report(.sleep)
        lock.noteLoopback(at: context.now)
        if configuration.onSleep == .lock { demandLock(.sleep, &context) }
    }

    /// The clocks and logind both tell of one wake. The clocks come first, and logind tells of no time asleep.
    mutating func resume(slept: Duration, sample reading: IdleSample?, _ context: inout EventContext) {
        guard slept > .zero || sleepLimit != nil else { return }
        if sleepLimit == nil { context.report(.sleep) }
        context.report(.resume)
        lock.resumed(slept: slept, at: context.now)
        if sleepLimit == nil { lock.noteLoopback(at: context.now) }
        (sleepLimit, wokeAt) = (nil, context.now)
        if let moment = listener.wake(reading, slept: slept, at: context.now) {
            timeline.credit(inputAt: moment, isCounting: isCounting)
        }
        logoff.resumed(lock, context)
        if lock.wasLoopback { return timeline.retry(from: context.now) }
        switch configuration.onSleep {
        case .lock:
            demandLock(.sleep, &context)
        case .count:
            break
        case .restart:
            restartCount(&context)
            protection.restartCounts(at: context.now)
        }
    }
}
