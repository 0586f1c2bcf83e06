/// Starting, reloading and stopping.
extension SessionMachine {
    mutating func start(_ context: inout EventContext) {
        lifecycle = .running
        context.desktop(.setInterests(DesktopInterests(configuration)))
        let problems = configuration.problems
        context.report(
            .started(
                timeout: count.timeout, policy: configuration.policy, problems: problems, isSuccessor: succession != nil
            ))
        if let first = problems.first { outputs.showMessage(.badSettings(first), &context) }
        if case .due(let inheritance) = succession {
            resume(from: inheritance, &context)
        } else {
            // An earlier daemon may have left a lock screen up.
            context.desktop(.probeDisplay(.windowsIfGrabbed))
        }
        if !enablement.isEnabled {
            context.report(.disabled(for: enablement.pauseEnd.map { max($0 - context.now, .zero) }, by: nil))
        }
    }

    mutating func reconfigure(_ new: Configuration, after change: SettingsChange?, _ context: inout EventContext) {
        // logind ends a session with SIGTERM and then SIGHUP, and that SIGHUP must not reload the settings.
        guard lifecycle.isRunning else { return }
        // xautolock's -disable applies only to the xautolock line that it was sent to. A pause therefore ends when such
        // a line leaves, and does not carry over to a line that joins.
        if new.isLike(.xautolock) != configuration.isLike(.xautolock), !enablement.isEnabled {
            enablement = .enabled
            context.report(.enabled(by: nil))
        }
        configuration = new
        context.configuration = new
        context.desktop(.setInterests(DesktopInterests(new)))
        count.reconfigure(&context)
        protection.reconfigure(&context)
        lock.probeSoon(at: context.now)
        if let change {
            context.report(.set(change, timeout: count.timeout))
        } else {
            if !lock.isFailedClosed { outputs.showMessage(nil, &context) }
            context.report(.reloaded(timeout: count.timeout, policy: new.policy))
        }
        limitPause(at: context.now)
    }

    mutating func limitPause(at now: Instant) {
        let policy = configuration.policy
        enablement.shortenPause(
            to: policy.allowDisable ? policy.latestPauseEnd(lastInput: count.lastInput, now: now) : now)
    }

    /// Begins the exit, which undoes all that xlull has changed. A lock screen stays up.
    mutating func stop(_ reason: StopReason, by client: Client?, _ context: inout EventContext) {
        if reason == .displayClosed { lifecycle.displayClosed() }
        guard lifecycle.isRunning else { return }
        let isLoggingOff = lock.isLoggingOff(at: context.now)
        lifecycle = .stopping(
            Shutdown(reason, by: client, isLocked: lock.hasBeenProven, isLoggingOff: isLoggingOff, at: context.now))
        if reason == .request { context.desktop(.markExit) }
        count.stop(&context)
        xsetTimeout.end(isLocked: false, &context)
        pending.fail(.lock, because: "the daemon exited before the lock was proven", &context)
    }

    mutating func probedWhileStopping(_ probe: DisplayProbe?, _ context: inout EventContext) {
        guard case .stopping(var stop) = lifecycle, !stop.hasWithdrawn else { return }
        if let probe { lock.keepDeskHidden(probe, &context) }
        stop.probed(probe)
        lifecycle = .stopping(stop)
    }

    mutating func advanceStop(_ context: inout EventContext) {
        guard case .stopping(var stop) = lifecycle else { return }
        // If the policy forbids exiting, the keeper starts a successor at once. Nothing is withdrawn then, because the
        // successor takes everything over as it is.
        let status = stop.exitStatus(under: configuration.policy)
        if let withdrawal = stop.advance(&context), !isKept || status == .done {
            lock.withdraw(isSessionOver: withdrawal == .withSession, &context)
            protection.withdraw(isSessionOver: withdrawal == .withSession, &context)
        }
        lifecycle = .stopping(stop)
        if !stop.hasWithdrawn { lock.probeIfDue(.windows, &context) }
        let areStepsUndone = count.finishUndoing(isOutOfTime: stop.isOutOfTime(at: context.now), &context)
        guard areStepsUndone, stop.hasWithdrawn else { return }
        lifecycle = .stopped(stop)
        context.report(.stopped(stop.reason, by: stop.client))
        pending.answerAll(&context)
        context.order(.quit(status))
    }
}
