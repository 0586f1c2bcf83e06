/// The commands that run some time after a lock, as the command lines of the imitated programs ask.
extension SessionMachine {
    var followUpDeadline: Instant? {
        .earliest(
            killer.deadline(lastInput: count.lastInput, configuration), secondStage.deadline, suspendUnderLockAt,
            xsetLockAt)
    }

    /// When to run a timeout command that suspends the machine. It is due even if something else has locked
    /// the screen first.
    private var suspendUnderLockAt: Instant? {
        guard lockState == .locked, configuration.repeatLocker, enablement.isEnabled, count.timeout != nil,
            let command = configuration.timeoutLocker, command.namesSleep, !command.namesLocker
        else { return nil }
        return count.timeoutAt
    }

    private var xsetLockAt: Instant? { xsetTimeout.deadline(cycle: count.saverCycle) }

    mutating func advanceXsetTimeout(_ context: inout EventContext) {
        guard isLockingOrLocked || context.hasReached(xsetLockAt) else { return }
        xsetTimeout.end(isLocked: true, &context)
        if !isLockingOrLocked { demandLock(.screensaver, &context) }
    }

    mutating func advanceFollowUps(_ context: inout EventContext) {
        // After a failure there is no lock, but the killer stays armed and counts from each new try until
        // the user returns.
        let isOver = lock.hasNoEpisode && (lock.error == nil || !count.isAway)
        if isOver || lockState == .grace || !enablement.isEnabled { killer.disarm() }
        killer.advance(lastInput: count.lastInput, &context)

        if lock.hasNoEpisode || !enablement.isEnabled { secondStage.cancel() }
        secondStage.advance(&context)

        guard context.hasReached(suspendUnderLockAt) else { return }
        count.retry(from: context.now)
        context.hook(configuration.timeoutLocker, as: "timeout-locker", reason: "timeout")
        context.report(.step("timeout-locker", isUndo: false))
    }
}
