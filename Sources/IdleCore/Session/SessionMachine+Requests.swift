/// What clients ask for.
extension SessionMachine {
    mutating func serve(_ request: Request, for client: Client, _ context: inout EventContext) {
        let answer: Answer
        if !lifecycle.isRunning {
            // With no answer, the client repeats its request once this daemon has gone. A refusal would leave the desk
            // open. One of xlull's own commands must have its answer, because the exit may be waiting for it.
            if request.hidesDesk, !client.isOnBus, client.job == nil { return }
            answer = .now(.error(.failed, "the daemon is exiting"))
        } else if let forbidden = configuration.prohibition(
            of: request, isEnabled: enablement.isEnabled, isFailedClosed: lock.isFailedClosed, sealed: protection.sealed
        ) {
            answer = .forbidden(forbidden)
        } else {
            let before = enablement
            answer = grant(request, to: client, &context)
            // The change is not shown over a lock screen, where it would only inform a passer-by.
            if enablement != before, !client.hasTerminal, !isLockingOrLocked {
                context.order(.showSwitch(isEnabled: enablement.isEnabled, until: enablement.pauseEnd))
            }
        }
        pending.take(answer, to: request, from: client, &context)
    }

    mutating func grant(_ request: Request, to client: Client, _ context: inout EventContext) -> Answer {
        switch request {
        case .enable: enable(by: client, &context)
        case .disable(let duration): disable(for: duration, by: client, &context)
        case .toggle where enablement.isEnabled: disable(for: nil, by: client, &context)
        case .toggle: enable(by: client, &context)
        case .lock where configuration.neverLocks && lock.hasNoEpisode:
            return .now(.error(.failed, Configuration.noLockerText))
        case .lock where lock.isPending(on: client.job):
            lock.noteLoopback(.certain, at: context.now)
            return .now(
                .error(.failed, "the lock command cannot be \(client.isOnBus ? "xlull's own Lock" : "xlull --lock")"))
        case .lock:
            // A caller on the bus may be acting for the lock command, or may have exited before xlull could find out
            // which job it belongs to.
            if client.isOnBus { lock.noteLoopback(.possible, at: context.now) }
            demandLock(.request, &context)
        case .unlock: requestUnlock(.request, &context)
        case .reset: personArrived(&context)
        case .idle where !enablement.isEnabled:
            return .now(.error(.failed, "xlull is disabled, so nothing happens when the user is away"))
        case .idle:
            if !configuration.neverLocks { context.idleness.limit = context.idleness.time + configuration.grace }
            if count.expire(in: countMode, &context) { protection.clearAll(.idle, &context) }
            if count.timeout == nil { return .now(.remark("the timeout is off, so only the steps run; --lock locks")) }
        case .clear: protection.clearAll(.request, &context)
        case .restore where mayBeLocked:
            return .now(.error(.failed, "windows are not restored while the screen is locked"))
        case .restore:
            let keptAny = protection.restoreAll(sparing: .policySeals(unlessLockedBy: []), context)
            if keptAny { return .forbidden("showing a window without an unlock") }
        case .inhibit(let name, let reason):
            let inhibitor = Inhibitor(source: .program, name: name, reason: reason, key: client.id)
            count.setInhibitors([inhibitor], where: { _ in false }, &context)
            return .now(.inhibiting)
        case .status: return .now(.status(status(at: context.now)))
        case .watch: return .now(.watching(status(at: context.now)))
        case .bar: return .now(.feedingBar)
        case .reload, .set, .unset, .check, .join, .exitXAutolock: return .bySettings
        case .exit: stop(.request, by: client, &context)
        }
        return .whenDone
    }

    private mutating func enable(by client: Client?, _ context: inout EventContext) {
        let wasDisabled = !enablement.isEnabled
        enablement = .enabled
        if wasDisabled { context.report(.enabled(by: client)) }
        guard configuration.policy.timeout == nil else { return }
        restartCount(&context)
        if wasDisabled { protection.restartCounts(context) }
    }

    private mutating func disable(for duration: Duration?, by client: Client, _ context: inout EventContext) {
        let limit = configuration.policy.latestPauseEnd(lastInput: count.lastInput, now: context.now)
        enablement.disable(until: duration.map { context.now + $0 }, limit: limit)
        context.report(.disabled(for: enablement.pauseEnd.map { max($0 - context.now, .zero) }, by: client))
        takeCountBack(&context)
    }

    mutating func endPauseIfDue(_ context: inout EventContext) -> IdleCount.Mode {
        if context.hasReached(enablement.pauseEnd) { enable(by: nil, &context) }
        return countMode
    }
}
