/// The lock, and sleep.
extension Desk {
    mutating func demandLock(_ reason: LockReason, _ turn: inout Turn) {
        guard stopping == nil, lock.demand(reason, &turn) else { return }
        _ = timeline.cancel()
        warning.hideBanner(&turn)
        hideMessage(&turn)
        protection.clearAll(.lock)
    }

    mutating func hideMessage(_ turn: inout Turn) {
        if showsMessage { turn.order(.showMessage(nil)) }
        showsMessage = false
    }

    mutating func probed(_ grab: Grab, _ turn: inout Turn) {
        guard stopping == nil else { return }
        if case .lockScreen(let job) = grab {
            warning.spare(job)
            if lock.isIdle { return demandLock(.adopted, &turn) }
        }
        let unmet = lock.unmetDemand
        let outcome = lock.probed(grab, isBeforeSleep: sleepLimit != nil, &turn)
        // The Escape that closes a menu moves the idle counter, and is not a person.
        if turn.effects.contains(.desktop(.sendEscape)) {
            listener.disregardCounter(until: turn.now + .milliseconds(500))
        }
        guard let outcome else {
            // Another program may lock after the user has come back to a command that locked nothing.
            if lockState == .locked, timeline.cancel() != nil { protection.clearAll(.lock) }
            return logoff.probed(lock, &turn)
        }
        logoff = Logoff()
        conclude(outcome, &turn)
        // The lock that was thought to serve this demand had gone already.
        if let unmet, lock.error == nil { demandLock(unmet, &turn) }
    }

    private mutating func conclude(_ outcome: Lock.Outcome, _ turn: inout Turn) {
        switch outcome {
        case .unlocked(let wasSeen):
            restartCount(&turn)
            protection.restoreAll(isUnlocked: wasSeen, at: turn.now)
        case .ended:
            // It may have been a lock that X cannot see, or a slow script that locked nothing.
            timeline.retry(from: turn.now)
            protection.restoreAll(isUnlocked: false, untilInput: true, at: turn.now)
        case .abandoned:
            protection.restoreAll(isUnlocked: false, untilInput: timeline.isInGrace, at: turn.now)
        case .failed(let text):
            timeline.retry(from: turn.now)
            protection.clearAll(.failure(text))
            showsMessage = true
            turn.order(.showMessage("The screen is not locked: \(text)."))
            answerAll(.lock, with: .error(.failed, text), &turn)
        }
    }

    mutating func prepareForSleep(limit: Duration, _ turn: inout Turn) {
        // Let go a little before logind stops waiting.
        sleepLimit = turn.now + limit * 9 / 10
        turn.report(.sleep)
        lock.noteEcho(at: turn.now)
        if configuration.onSleep == .lock { demandLock(.sleep, &turn) }
    }

    /// The clocks and logind both tell of one wake. The clocks come first, and logind tells of no time asleep.
    mutating func resume(slept: Duration, reading: Reading?, _ turn: inout Turn) {
        guard slept > .zero || sleepLimit != nil else { return }
        if sleepLimit == nil { turn.report(.sleep) }
        turn.report(.resume)
        lock.resumed(slept: slept, at: turn.now)
        if sleepLimit == nil { lock.noteEcho(at: turn.now) }
        (sleepLimit, wokeAt) = (nil, turn.now)
        if let moment = listener.wake(reading, slept: slept, at: turn.now) {
            timeline.credit(inputAt: moment, isCounting: isCounting)
        }
        logoff.resumed(lock, turn)
        if lock.wasEcho { return timeline.retry(from: turn.now) }
        switch configuration.onSleep {
        case .lock:
            demandLock(.sleep, &turn)
        case .count:
            break
        case .restart:
            restartCount(&turn)
            protection.restartCounts(at: turn.now)
        }
    }
}
