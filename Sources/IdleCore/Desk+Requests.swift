/// What clients ask for, and what a policy lets them have.
extension Desk {
    mutating func serve(_ request: Request, for client: Client, _ turn: inout Turn) {
        let reply: Reply?
        if stopping != nil {
            reply = .error(.failed, "the daemon is exiting")
        } else if let forbidden = prohibition(of: request) {
            reply = refuse(request, from: client, forbidden, &turn)
        } else {
            reply = grant(request, to: client, &turn)
        }
        if let reply { turn.order(.reply(to: client.id, reply)) }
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

    private func refuse(_ request: Request, from client: Client, _ what: String, _ turn: inout Turn) -> Reply {
        turn.report(.refused(request, by: client, policy: configuration.policy.source))
        return .error(.refused, "the policy (\(configuration.policy.source)) does not allow \(what)")
    }

    /// Returns nil where the answer comes later.
    private mutating func grant(_ request: Request, to client: Client, _ turn: inout Turn) -> Reply? {
        switch request {
        case .enable:
            enable(by: client, &turn)
        case .disable(let duration):
            disable(for: duration, by: client, &turn)
        case .toggle:
            if isEnabled { disable(for: nil, by: client, &turn) } else { enable(by: client, &turn) }
        case .lock:
            if let job = client.job, job == lock.attempt?.job, lock.isPending {
                lock.noteEcho(isCertain: true, at: turn.now)
                return .error(.failed, "the lock command cannot be xlull --lock")
            }
            demandLock(.request, &turn)
        case .unlock:
            lock.endLocker(&turn)
        case .reset:
            personArrived(&turn)
        case .clear:
            protection.clearAll(.request)
        case .restore:
            if isLockingOrLocked { return .error(.failed, "windows are not restored while the screen is locked") }
            if protection.restoreAll(isUnlocked: false, at: turn.now) {
                return refuse(request, from: client, "showing a window without an unlock", &turn)
            }
        case .inhibit(let name, let reason):
            let inhibitor = Inhibitor(source: .program, name: name, reason: reason, key: client.id)
            setInhibitors([inhibitor], where: { _ in false }, &turn)
            return .inhibiting
        case .status:
            return .status(status(at: turn.now))
        case .watch:
            return .watching(status(at: turn.now))
        case .reload:
            turn.order(.reload(for: client.id))
            return nil
        case .exit:
            stop(.request, by: client, &turn)
        }
        waiting.append((request, client))
        return nil
    }

    /// A client hears once the thing is done, so after the orders that do it.
    mutating func answerWaiting(_ turn: inout Turn) {
        guard protection.isSettled else { return }
        waiting = waiting.filter { request, client in
            if request == .lock ? lock.isPending : request == .unlock && lock.isEnding(at: turn.now) { return true }
            switch request {
            case .unlock where lock.attempt?.seenAt != nil:
                turn.order(.reply(to: client.id, .error(.failed, "the lock screen did not end")))
            case .enable, .disable, .toggle: turn.order(.reply(to: client.id, .switched(isEnabled: isEnabled)))
            default: turn.order(.reply(to: client.id, .done))
            }
            return false
        }
    }

    mutating func answerAll(_ request: Request, with reply: Reply, _ turn: inout Turn) {
        for waiter in waiting where waiter.request == request { turn.order(.reply(to: waiter.client.id, reply)) }
        waiting.removeAll { $0.request == request }
    }

    mutating func enable(by client: Client?, _ turn: inout Turn) {
        if !isEnabled { turn.report(.enabled(by: client)) }
        if configuration.policy.timeout == nil {
            restartCount(&turn)
            if !isEnabled { protection.restartCounts(at: turn.now) }
        }
        (isEnabled, disabledUntil) = (true, nil)
    }

    private mutating func disable(for duration: Duration?, by client: Client, _ turn: inout Turn) {
        let limit = disableLimit(at: turn.now)
        // Under a limit, asking again does not make the pause longer.
        disabledUntil = .earliest(duration.map { turn.now + $0 }, limit, limit == nil ? nil : disabledUntil)
        isEnabled = false
        turn.report(.disabled(for: disabledUntil.map { max($0 - turn.now, .zero) }, by: client))
        pauseCount(&turn)
    }

    /// Under a policy's timeout the limit runs from the last input, so a loop of requests gains nothing.
    func disableLimit(at now: Instant) -> Instant? {
        let policy = configuration.policy
        return policy.maxDisable.map { (policy.timeout == nil ? now : timeline.lastInput) + $0 }
    }

    /// Puts back all that xlull has changed. A lock screen stays.
    mutating func stop(_ reason: StopReason, by client: Client?, _ turn: inout Turn) {
        guard stopping == nil else { return }
        stopping = (reason, client, turn.now + .seconds(3))
        warning.end(&turn)
        survey?.close(&turn)
        survey = nil
        steps.undoAll(at: turn.now)
        protection.restoreAll(isUnlocked: true, at: turn.now)
        protection.advance(isCounting: false, &turn)
        answerAll(.lock, with: .error(.failed, "the daemon exited before a lock was seen"), &turn)
    }

    mutating func advanceStop(_ turn: inout Turn) {
        guard let stopping, !hasQuit else { return }
        steps.advance(&turn)
        if turn.now >= stopping.limit { steps.flush(&turn) }
        guard steps.areSettled else { return }
        hasQuit = true
        turn.report(.stopped(stopping.reason, by: stopping.client))
        for waiter in waiting { turn.order(.reply(to: waiter.client.id, .done)) }
        // A service manager starts the daemon again after a failure, which is what such a policy wants.
        turn.order(.quit(stopping.reason == .signal && !configuration.policy.allowExit ? .refused : .done))
    }
}
