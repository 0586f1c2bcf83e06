/// What clients ask for, and what a policy lets them have.
extension SessionMachine {
    mutating func serve(_ request: Request, for client: Client, _ context: inout EventContext) {
        let reply: Reply?
        if stopping != nil {
            reply = .error(.failed, "the daemon is exiting")
        } else if let forbidden = prohibition(of: request) {
            reply = refuse(request, from: client, forbidden, &context)
        } else {
            reply = grant(request, to: client, &context)
        }
        if let reply { context.order(.reply(to: client.id, reply)) }
    }

    /// What the policy does not allow, as the end of a sentence.
    private func prohibition(of request: Request) -> String? {
        let policy = configuration.policy
        switch request {
        case .disable, .toggle: return isEnabled && !policy.allowDisable ? "disabling" : nil
        case .reset: return policy.timeout == nil ? nil : "restarting the count"
        case .inhibit: return policy.timeout != nil && !configuration.heedsInhibitors ? "inhibitors" : nil
        case .unlock: return policy.timeout == nil && policy.allowExit ? nil : "ending the lock screen"
        case .exit: return policy.allowExit ? nil : "exiting"
        case .enable, .lock, .clear, .restore, .status, .watch, .reload: return nil
        }
    }

    private func refuse(_ request: Request, from client: Client, _ what: String, _ context: inout EventContext) -> Reply
    {
        context.report(.refused(request, by: client, policy: configuration.policy.source))
        return .error(.refused, "the policy (\(configuration.policy.source)) does not allow \(what)")
    }

    /// Returns nil where the answer comes later.
    private mutating func grant(_ request: Request, to client: Client, _ context: inout EventContext) -> Reply? {
        switch request {
        case .enable:
            enable(by: client, &context)
        case .disable(let duration):
            disable(for: duration, by: client, &context)
        case .toggle:
            if isEnabled { disable(for: nil, by: client, &context) } else { enable(by: client, &context) }
        case .lock:
            if let job = client.job, job == lock.attempt?.job, lock.isPending {
                lock.noteLoopback(isCertain: true, at: context.now)
                return .error(.failed, "the lock command cannot be xlull --lock")
            }
            demandLock(.request, &context)
        case .unlock:
            lock.endLocker(&context)
        case .reset:
            personArrived(&context)
        case .clear:
            protection.clearAll(.request)
        case .restore:
            if isLockingOrLocked { return .error(.failed, "windows are not restored while the screen is locked") }
            if protection.restoreAll(isUnlocked: false, at: context.now) {
                return refuse(request, from: client, "showing a window without an unlock", &context)
            }
        case .inhibit(let name, let reason):
            let inhibitor = Inhibitor(source: .program, name: name, reason: reason, key: client.id)
            setInhibitors([inhibitor], where: { _ in false }, &context)
            return .inhibiting
        case .status:
            return .status(status(at: context.now))
        case .watch:
            return .watching(status(at: context.now))
        case .reload:
            context.order(.reload(for: client.id))
            return nil
        case .exit:
            stop(.request, by: client, &context)
        }
        waiting.append((request, client))
        return nil
    }

    /// A client hears once the thing is done, so after the orders that do it.
    mutating func answerWaiting(_ context: inout EventContext) {
        guard protection.isSettled else { return }
        waiting = waiting.filter { request, client in
            if request == .lock ? lock.isPending : request == .unlock && lock.isEnding(at: context.now) { return true }
            switch request {
            case .unlock where lock.attempt?.seenAt != nil:
                context.order(.reply(to: client.id, .error(.failed, "the lock screen did not end")))
            case .enable, .disable, .toggle: context.order(.reply(to: client.id, .switched(isEnabled: isEnabled)))
            default: context.order(.reply(to: client.id, .done))
            }
            return false
        }
    }

    mutating func answerAll(_ request: Request, with reply: Reply, _ context: inout EventContext) {
        for waiter in waiting where waiter.request == request { context.order(.reply(to: waiter.client.id, reply)) }
        waiting.removeAll { $0.request == request }
    }

    mutating func enable(by client: Client?, _ context: inout EventContext) {
        if !isEnabled { context.report(.enabled(by: client)) }
        if configuration.policy.timeout == nil {
            restartCount(&context)
            if !isEnabled { protection.restartCounts(at: context.now) }
        }
        (isEnabled, disabledUntil) = (true, nil)
    }

    private mutating func disable(for duration: Duration?, by client: Client, _ context: inout EventContext) {
        let limit = disableLimit(at: context.now)
        // Under a limit, asking again does not make the pause longer.
        disabledUntil = .earliest(duration.map { context.now + $0 }, limit, limit == nil ? nil : disabledUntil)
        isEnabled = false
        context.report(.disabled(for: disabledUntil.map { max($0 - context.now, .zero) }, by: client))
        pauseCount(&context)
    }

    /// Under a policy's timeout the limit runs from the last input, so a loop of requests gains nothing.
    func disableLimit(at now: Instant) -> Instant? {
        let policy = configuration.policy
        return policy.maxDisable.map { (policy.timeout == nil ? now : timeline.lastInput) + $0 }
    }

    /// Puts back all that xlull has changed. A lock screen stays.
    mutating func stop(_ reason: StopReason, by client: Client?, _ context: inout EventContext) {
        guard stopping == nil else { return }
        stopping = (reason, client, context.now + .seconds(3))
        warning.end(&context)
        survey?.close(&context)
        survey = nil
        steps.undoAll(at: context.now)
        protection.restoreAll(isUnlocked: true, at: context.now)
        protection.advance(isCounting: false, &context)
        answerAll(.lock, with: .error(.failed, "the daemon exited before a lock was seen"), &context)
    }

    mutating func advanceStop(_ context: inout EventContext) {
        guard let stopping, !hasQuit else { return }
        steps.advance(&context)
        if context.now >= stopping.limit { steps.flush(&context) }
        guard steps.areSettled else { return }
        hasQuit = true
        context.report(.stopped(stopping.reason, by: stopping.client))
        for waiter in waiting { context.order(.reply(to: waiter.client.id, .done)) }
        // A service manager starts the daemon again after a failure, which is what such a policy wants.
        context.order(.quit(stopping.reason == .signal && !configuration.policy.allowExit ? .refused : .done))
    }
}
