/// A request to unlock, by `--unlock` or logind's Unlock. It lasts until the lock screen goes or `expiry` passes.
struct UnlockRequest {
    private enum Stage {
        case new
        case signalled(at: Instant)
        case forced
    }

    let cause: UnlockCause
    let expiry: Instant
    private var stage = Stage.new

    init(_ cause: UnlockCause, at now: Instant) {
        self.cause = cause
        expiry = now + LockTiming.unlockRequest
    }

    /// Ends a lock command that has no proven lock. Returns true once the command and its lockers have gone, or have
    /// had their time to exit.
    mutating func end(
        _ command: CommandRun, _ processes: LockerProcesses, in scene: Scene, _ context: inout EventContext
    ) -> Bool {
        // A locker that has forked is known only by its grab.
        let isLockerUp =
            scene.ledger == nil ? scene.lockScreen?.isResident == false : scene.lockersGrabs.contains(.keyboard)
        let hasForked = command.end != nil && !command.isOver && isLockerUp
        guard processes.isAnythingLeft(of: command) || hasForked else { return true }
        guard case .signalled(let time) = stage else {
            if hasForked { context.order(.end(command.job)) } else { processes.end(command, &context) }
            stage = .signalled(at: context.now)
            return false
        }
        return context.now - time >= LockTiming.termination
    }

    /// Ends only the locker, so that the script round it can finish. A resident screensaver daemon is left running.
    mutating func end(_ lock: ProvenLock, _ processes: LockerProcesses, in scene: Scene, _ context: inout EventContext)
    {
        guard !lock.locker.isResident else { return }
        let window = scene.visibleWindows.first(where: lock.locker.owns)
        guard scene.isLocker(lock.locker.client) || window.map(scene.belongsToLocker) == true else {
            // The locker is not one that xlull knows, but the command that asked for this lock may know how to end it.
            if let command = lock.command { _ = end(command, processes, in: scene, &context) }
            return
        }
        switch stage {
        case .new:
            for pid in processes.living.sorted() { context.order(.endProcess(pid: pid, forcibly: false)) }
            if processes.living.isEmpty, let window { context.desktop(.disconnectOwner(of: window.id)) }
            stage = .signalled(at: context.now)
        case .signalled(let time) where context.now - time >= LockTiming.termination:
            for pid in processes.living.sorted() { context.order(.endProcess(pid: pid, forcibly: true)) }
            // xlull cannot signal a setuid locker, so it closes the locker's X connection too.
            if let window { context.desktop(.disconnectOwner(of: window.id)) }
            stage = .forced
        case .signalled, .forced:
            break
        }
    }
}
