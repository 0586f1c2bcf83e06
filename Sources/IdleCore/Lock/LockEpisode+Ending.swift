/// What follows the proof, and the ways in which an episode ends.
extension LockEpisode {
    mutating func judge(
        _ lock: ProvenLock, in scene: Scene, _ circumstances: Circumstances, _ context: inout EventContext
    ) -> Result? {
        var lock = lock
        var ending = lock.judge(scene, circumstances, processes: processes, at: context.now)
        phase = .proven(lock)
        if lock.isHolding {
            unlockRequest?.end(lock, processes, in: scene, &context)
            processes.lockStillHolds(by: lock.locker, &context)
            return nil
        }
        let wasDismissed = desktopDismissedAt.map { context.now - $0 < LockTiming.dismissal } ?? false
        if wasDismissed, ending == .authenticated(.unknown) { ending = .authenticated(.request) }
        return (unlockRequest.map { .authenticated($0.cause) } ?? ending).flatMap { conclude($0, of: lock, &context) }
    }

    private mutating func conclude(_ ending: LockEnding, of lock: ProvenLock, _ context: inout EventContext) -> Result?
    {
        let mayHaveHadPassword = ending == .authenticated(.exit) || ending == .unknown
        if mayHaveHadPassword, lock.locker.has(.givesFocusBack) { context.desktop(.repeatActivation) }
        switch ending {
        case .authenticated(let cause):
            record.unlocked(cause, &context)
        case .unknown:
            record.unlocked(.unknown, &context)
        case .crashed(let exit):
            var failure = lock.failure(by: exit, at: context.now)
            // A locker that exits with an error after every password must not shut its owner out.
            if exit?.isError == true, tries.hasExitedWithError { failure.retryDelay = nil }
            if exit?.isError == true { tries.hasExitedWithError = true }
            shield.use(for: .guarding)
            return fail(failure, &context)
        }
        let authors = lock.authors(askedBy: tries.method, on: context.desktopLocker)
        return .concluded(.unlocked(ending, authors: authors, method: tries.method))
    }

    /// Ends an episode that has no proven lock. logind's Unlock then counts as authentication. So does `--unlock` if
    /// the lock was proven earlier, and its locker is being put back after a crash.
    func endUnproven(_ cause: UnlockCause, _ context: inout EventContext) -> Result {
        record.unlocked(cause, &context)
        let counts = cause == .logind || (cause == .request && firstProofAt != nil)
        return .concluded(.unlocked(counts ? .authenticated(cause) : .unknown, authors: [], method: nil))
    }

    mutating func fail(_ failure: LockFailure, _ context: inout EventContext) -> Result? {
        record.newTry()
        // A screen that has failed closed stays shut, even if `fail-closed` has been turned off since.
        let isClosed = isFailedClosed || context.configuration.failClosed
        switch tries.failed(failure, &context) {
        case .again(let delay):
            phase = .awaitingCovers(notBefore: context.now + delay)
            return nil
        case .giveUp(let error):
            if isClosed { phase = .failedClosed(retryFrom: context.now + LockTiming.failedClosedRetry) }
            return .concluded(.failed(error, isClosed: isClosed), wasLoopback: failure == .loopback)
        }
    }
}
