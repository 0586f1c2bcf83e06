/// Starting, reloading and stopping.
extension SessionMachine {
    mutating func start(_ context: inout EventContext) {
        lifecycle = .running
        context.desktop(.setInterests(DesktopInterests(configuration)))
        let problems = configuration.problems
        context.report(.started(timeout: count.timeout, policy: configuration.policy.source, problems: problems))
        if !enablement.isEnabled { context.report(.disabled(for: nil, by: nil)) }
        if let first = problems.first {
            let more = problems.count > 1 ? " (and \(problems.count - 1) more: see xlull --check)" : ""
            outputs.showMessage(.alarm("xlull: \(first)\(more)"), &context)
        }
        // An earlier daemon may have left a lock screen up.
        context.desktop(.probeDisplay(.windowsIfGrabbed))
    }

    mutating func reconfigure(_ new: Configuration, _ context: inout EventContext) {
        configuration = new
        context.configuration = new
        context.desktop(.setInterests(DesktopInterests(new)))
        count.configure(new)
        protection.reconfigure(&context)
        lock.probeSoon(at: context.now)
        if !lock.isFailedClosed { outputs.showMessage(nil, &context) }
        context.report(.reloaded(timeout: count.timeout))
        let limit = new.policy.latestPauseEnd(lastInput: count.lastInput, now: context.now)
        enablement.shortenPause(to: new.policy.allowDisable ? limit : context.now)
    }

    /// Puts back all that xlull has changed. A lock screen stays.
    mutating func stop(_ reason: StopReason, by client: Client?, _ context: inout EventContext) {
        guard lifecycle.isRunning else { return }
        lifecycle = .stopping(Lifecycle.Stop(reason, by: client, at: context.now))
        count.stop(&context)
        lock.withdraw(&context)
        protection.withdraw(&context)
        pending.fail(.lock, because: "the daemon exited before the lock was proven", &context)
    }

    mutating func advanceStop(_ context: inout EventContext) {
        guard case .stopping(let stop) = lifecycle else { return }
        guard count.finishUndoing(isOutOfTime: context.hasReached(stop.deadline), &context) else { return }
        lifecycle = .stopped
        context.report(.stopped(stop.reason, by: stop.client))
        pending.answerAll(&context)
        context.order(.quit(stop.exitStatus(under: configuration.policy)))
    }
}
