/// One lock, from the demand through every try to the unlock. docs/architecture.md has the diagram.
struct Episode {
    enum Phase {
        /// The next try starts at this time, once the windows are covered.
        case awaitingCovers(notBefore: Instant)
        /// The moments before the command starts, which last only while something has a grab.
        case preparing
        case attempting(LockAttempt)
        case proven(ProvenLock)
        /// Every try has failed, and the shield keeps the screen shut.
        case failedClosed(retryFrom: Instant)
    }

    /// What the rest of the daemon knows when a probe comes.
    struct Circumstances {
        let isHintSet: Bool
        let isBeforeSleep: Bool
        let isInBackground: Bool
        let isLoggingOff: Bool
        let isBesideXSSLock: Bool
    }

    /// What came of a probe.
    enum Result: Equatable {
        /// A step has been taken to clear the way.
        case tookStep(fakingInput: Bool)
        case proven(ProvenLock.Evidence)
        /// The episode is over, unless it has failed closed.
        case concluded(Lock.Outcome, wasLoopback: Bool = false)
    }

    private(set) var phase: Phase
    private(set) var unlockRequest: UnlockRequest?
    private var tries: Tries
    private var witness: Witness
    private var processes = LockerProcesses()
    private var shield = Shield()
    private var way = ClearingTheWay()
    private var record = LockRecord()

    init(_ reason: LockReason, canWitness: Bool, _ context: inout EventContext) {
        phase = .awaitingCovers(notBefore: context.now)
        tries = Tries(for: reason)
        witness = Witness(isAvailable: canWitness)
        context.report(.locking(reason))
    }

    // MARK: Where it stands

    var firstProofAt: Instant? { record.firstProofAt }
    /// Only the shield keeps the screen shut, and has done since every try failed.
    var isFailedClosed: Bool { tries.hasGivenUp }

    var attempt: LockAttempt? {
        if case .attempting(let attempt) = phase { attempt } else { nil }
    }

    var provenLock: ProvenLock? {
        if case .proven(let lock) = phase { lock } else { nil }
    }

    /// Whoever asked for the lock is still waiting to hear.
    var isPending: Bool {
        switch phase {
        case .awaitingCovers, .preparing: true
        case .attempting(let attempt): !attempt.isSettled || witness.isTimingLockScreen
        case .proven(let lock): !lock.isHolding
        case .failedClosed: false
        }
    }

    /// Nil while the count runs.
    var state: State? {
        guard let attempt else { return provenLock == nil ? .locking : .locked }
        if attempt.isPresumed { return .locked }
        if attempt.isUserBack, !shield.isUp { return nil }
        return attempt.isSettled ? .grace : .locking
    }

    /// When time alone could change something.
    func nextProbe(after now: Instant) -> Instant? {
        let poll = now + LockTiming.poll
        switch phase {
        case .preparing: return poll
        case _ where unlockRequest != nil: return poll
        case .awaitingCovers, .failedClosed: return nil
        case .attempting(let attempt):
            let isWatched = attempt.isWatched(at: now) || witness.isTimingLockScreen
            return isWatched ? now + attempt.pollInterval(at: now) : nil
        case .proven(let lock): return .earliest(lock.nextProbe(after: now), processes.recheck(after: now))
        }
    }

    // MARK: What happens

    /// Returns whether it starts a new round of tries.
    mutating func demand(_ reason: LockReason, _ context: inout EventContext) -> Bool {
        switch phase {
        case .attempting(let attempt) where attempt.yields(to: reason) || tries.givesWay(to: reason): break
        case .failedClosed: break
        case .awaitingCovers, .preparing, .attempting, .proven: return false
        }
        tries.startOver(for: reason)
        phase = .awaitingCovers(notBefore: context.now)
        context.report(.locking(reason))
        return true
    }

    mutating func changeAttempt(_ change: (inout LockAttempt) -> Void) {
        guard var attempt else { return }
        change(&attempt)
        phase = .attempting(attempt)
    }

    private mutating func changeProvenLock(_ change: (inout ProvenLock) -> Void) {
        guard var lock = provenLock else { return }
        change(&lock)
        phase = .proven(lock)
    }

    mutating func inputHeard(_ context: inout EventContext) {
        let now = context.now
        changeAttempt { $0.inputHeard(at: now) }
        changeProvenLock { $0.inputHeard(at: now) }
        if case .failedClosed(let retryFrom) = phase, now >= retryFrom { _ = demand(tries.reason, &context) }
    }

    /// Time asleep is no time in which a locker could have worked, or have given up.
    mutating func skip(_ slept: Duration) {
        changeAttempt { $0.skip(slept) }
        witness.skip(slept)
    }

    /// Returns whether it was one of the lock command's.
    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, at now: Instant) -> Bool {
        changeAttempt { $0.processEnded(job, exit, at: now) }
        changeProvenLock { $0.processEnded(job, exit, at: now) }
        if case .awaitingCovers = phase, exit.isLeader, job == tries.jobs.last {
            phase = .awaitingCovers(notBefore: now)
        }
        return tries.jobs.contains(job)
    }

    /// Returns whether it was one of the locker's.
    mutating func followedProcessEnded(_ pid: Int, _ exit: ProcessExit?, at now: Instant) -> Bool {
        processes.processEnded(pid, exit, at: now)
    }

    mutating func processesFound(_ found: [NamedProcess], _ context: inout EventContext) {
        way.processesFound(found)
        if provenLock != nil { processes.follow(heirsAmong: found, of: tries.jobs, &context) }
    }

    mutating func witnessed(_ report: GrabReport, _ context: inout EventContext) {
        let now = context.now
        witness.record(report, at: now)
        let scene = scene(DisplayProbe(grabbed: []), context)
        // The hint was set too early: the command's own locker has yet to get in.
        if case .refused(_, let client) = report, let lock = provenLock, lock.evidence == .hint, scene.isLocker(client)
        {
            begin(lock.command, &context)
        }
        guard attempt != nil else { return }
        processes.followLocker(in: report, scene, &context)
        // A locker that asks only once may have ended before its name could be read, so anyone's refusal counts.
        if case .refused(let devices, _) = report, !scene.lockersGrabs.contains(devices) {
            changeAttempt { $0.refused(devices, at: now) }
        }
    }

    mutating func requestUnlock(_ cause: UnlockCause, at now: Instant) {
        unlockRequest = UnlockRequest(cause, at: now)
    }

    /// Returns whether the next try needs its probe now.
    mutating func beginTryIfDue(areWindowsCovered: Bool, at now: Instant) -> Bool {
        guard case .awaitingCovers(let notBefore) = phase, now >= notBefore, areWindowsCovered else { return false }
        phase = .preparing
        way = ClearingTheWay()
        return true
    }

    /// Sleep goes ahead now.
    mutating func shieldUnlessProven(_ context: inout EventContext) {
        guard provenLock == nil, shield.purpose == nil || shield.purpose == .clearingTheWay else { return }
        shield.use(for: .sleep)
        shield.order(&context)
    }

    /// `isLockLeftUp`: the daemon exits under a lock screen, which is no time for `on-unlock`.
    mutating func close(isLockLeftUp: Bool = false, _ context: inout EventContext) {
        shield.use(for: nil)
        shield.order(&context)
        witness.setOn(false, &context)
        if !isLockLeftUp { record.close(for: tries.reason, &context) }
    }

    // MARK: Probes

    /// With nil, the server does not answer: a locker is started regardless, and nothing is concluded.
    mutating func probed(_ probe: DisplayProbe?, _ circumstances: Circumstances, _ context: inout EventContext)
        -> Result?
    {
        if context.hasReached(unlockRequest?.expiry) { unlockRequest = nil }
        guard let probe else {
            guard case .preparing = phase else { return nil }
            return runCommand(circumstances, &context)
        }
        witness.noteProbe(probe)
        let scene = scene(probe, context)
        let result = judge(scene, circumstances, &context)
        if case .concluded(let outcome, _) = result, !outcome.keepsScreenShut { return result }
        settle(in: scene, &context)
        return result
    }

    private func scene(_ probe: DisplayProbe, _ context: EventContext) -> Scene {
        Scene(probe: probe, configuration: context.configuration, jobs: tries.jobs, ledger: witness.ledger)
    }

    private mutating func judge(_ scene: Scene, _ circumstances: Circumstances, _ context: inout EventContext)
        -> Result?
    {
        switch phase {
        case .attempting(let attempt):
            return judge(attempt, in: scene, circumstances, &context)
        case .proven(let lock):
            return judge(lock, in: scene, circumstances, &context)
        case .preparing where unlockRequest == nil || scene.lockScreen != nil:
            return prepare(in: scene, circumstances, &context)
        case .awaitingCovers, .preparing, .failedClosed:
            return unlockRequest.map { unlock($0.cause, wasProven: false, &context) }
        }
    }

    /// Brings the shield and the witness in line with the phase.
    private mutating func settle(in scene: Scene, _ context: inout EventContext) {
        switch phase {
        case .proven(let lock):
            shield.use(for: lock.shieldPurpose(isDeskHidden: shield.hidesDesk, at: context.now))
            witness.setOn(lock.mayFindLocker(at: context.now), &context)
        case .attempting(let attempt):
            if shield.purpose == .clearingTheWay, attempt.isSettled { shield.use(for: nil) }
            let mayYetLock = attempt.command?.isOver == false || attempt.isWatched(at: context.now)
            witness.setOn(mayYetLock || witness.isTimingLockScreen, &context)
        case .failedClosed:
            shield.use(for: .failedClosed)
            witness.setOn(false, &context)
        case .awaitingCovers, .preparing:
            if shield.purpose == .failedClosed { shield.use(for: .guarding) }
        }
        shield.place(in: scene, under: provenLock?.locker)
        shield.order(&context)
    }

    // MARK: Before the command

    private mutating func prepare(in scene: Scene, _ circumstances: Circumstances, _ context: inout EventContext)
        -> Result?
    {
        let now = context.now
        if circumstances.isHintSet, tries.isFirst { return prove(.hint, command: nil, in: scene, &context) }
        guard scene.lockScreen == nil else {
            begin(nil, &context)
            return nil
        }
        let wasOnlyToAdopt = tries.reason == .adopted && tries.isFirst
        if wasOnlyToAdopt, !shield.isUp { return unlock(.unknown, wasProven: false, &context) }
        // A script takes its screenshot first, so the shield waits until the script's locker has been refused. The
        // exceptions are where that cannot be seen, and a locker that has failed already.
        let mayShield = !witness.isAvailable || !tries.isFirst
        // A screensaver that has only blanked may be what the command asks to lock.
        let isBlanked = scene.lockerOnTop?.isResident == true && !mayShield
        if let step = way.nextStep(in: scene, wanting: isBlanked ? [] : .both, mayShield: mayShield, at: now) {
            return take(step, in: scene, &context)
        }
        guard !shield.holdsFreedGrabs(at: now) else { return nil }
        let result = runCommand(circumstances, &context)
        // No witness will tell that the locker is refused what is still held.
        if !witness.isAvailable, !scene.obstacles.isEmpty { changeAttempt { $0.refused(scene.obstacles, at: now) } }
        return result
    }

    private mutating func take(_ step: ClearingTheWay.Step, in scene: Scene, _ context: inout EventContext) -> Result? {
        let fakesInput = shield.take(step, in: scene, &context)
        return step == .wait ? nil : .tookStep(fakingInput: fakesInput)
    }

    private mutating func runCommand(_ circumstances: Circumstances, _ context: inout EventContext) -> Result? {
        // The shield lets go of its grabs before the locker asks for them.
        if shield.purpose == .failedClosed { shield.use(for: .guarding) }
        shield.order(&context)
        witness.setOn(true, &context)
        let job = tries.run(
            isBeforeSleep: circumstances.isBeforeSleep, isBesideXSSLock: circumstances.isBesideXSSLock, &context)
        guard let job else {
            return fail(.noLockScreen, &context)
        }
        begin(CommandRun(job: job), &context)
        // The timeout's command may decline wherever the user has gone.
        if circumstances.isInBackground, tries.reason != .timeout {
            let now = context.now
            changeAttempt { $0.sessionSwitched(isInFront: false, at: now) }
        }
        return nil
    }

    private mutating func begin(_ command: CommandRun?, _ context: inout EventContext) {
        // A screen that has been shut opens for no command that merely declines.
        let hasBeenShut = firstProofAt != nil || isFailedClosed
        let attempt = LockAttempt(
            command: command, needsProof: context.configuration.requireLock || hasBeenShut,
            isForSleep: tries.reason == .sleep, at: context.now)
        phase = .attempting(attempt)
        processes = LockerProcesses()
        record.newTry()
    }

    // MARK: Until there is proof

    private mutating func judge(
        _ attempt: LockAttempt, in scene: Scene, _ circumstances: Circumstances, _ context: inout EventContext
    ) -> Result? {
        let now = context.now
        if let locker = witness.findProof(in: scene, mayBeHandedOver: attempt.mayBeHandedOver(at: now), at: now) {
            return prove(.grabs(locker), command: attempt.command, in: scene, &context)
        }
        if circumstances.isHintSet, attempt.believesHint(at: now) {
            return prove(.hint, command: attempt.command, in: scene, &context)
        }
        if let command = attempt.command, let cause = unlockRequest?.cause {
            let hasEnded = unlockRequest?.end(command, processes, in: scene, &context) == true
            return hasEnded ? unlock(cause, wasProven: false, &context) : nil
        }
        var attempt = attempt
        if let verdict = attempt.judge(scene, processes: processes, at: now) {
            return conclude(verdict, of: attempt, in: scene, &context)
        }
        phase = .attempting(attempt)
        if attempt.isPresumed { record.locked(isProven: false, for: tries.reason, &context) }
        // With no witness, the locker's own grabs would look like obstacles.
        let wanted = scene.ledger == nil || scene.mayHaveLockedUnnamed ? [] : attempt.refusedGrabs
        return way.nextStep(in: scene, wanting: wanted, mayShield: true, at: now).flatMap {
            take($0, in: scene, &context)
        }
    }

    private mutating func conclude(
        _ verdict: LockAttempt.Verdict, of attempt: LockAttempt, in scene: Scene, _ context: inout EventContext
    ) -> Result? {
        switch verdict {
        case .failed(var failure):
            if !scene.mayHaveLockedUnnamed { endProcesses(of: attempt, &context) }
            if firstProofAt != nil { failure.retryDelay = failure.retryDelay ?? LockTiming.retry }
            return fail(failure, &context)
        case .stopped:
            return unlock(.signal, wasProven: false, &context)
        case .ended:
            record.unlocked(.exit, &context)
            return .concluded(.ended)
        case .abandoned:
            return .concluded(.abandoned)
        case .vanished:
            phase = .preparing
            return nil
        }
    }

    private func endProcesses(of attempt: LockAttempt, _ context: inout EventContext) {
        if let command = attempt.command { processes.end(command, &context) }
        // A lock that has crashed must be put back, and a helper of its script may hold the script's flock.
        guard firstProofAt != nil else { return }
        for job in tries.jobs where job != attempt.command?.job { context.order(.end(job)) }
    }

    private mutating func prove(
        _ evidence: ProvenLock.Evidence, command: CommandRun?, in scene: Scene, _ context: inout EventContext
    ) -> Result {
        phase = .proven(ProvenLock(evidence, command: command, in: scene, at: context.now))
        tries.succeeded()
        if case .grabs(let locker) = evidence { processes.narrow(to: locker, &context) }
        record.locked(isProven: true, for: tries.reason, &context)
        return .proven(evidence)
    }

    // MARK: From the proof on

    private mutating func judge(
        _ lock: ProvenLock, in scene: Scene, _ circumstances: Circumstances, _ context: inout EventContext
    ) -> Result? {
        let now = context.now
        if lock.mayFindLocker(at: now), let locker = witness.findProof(in: scene, mayBeHandedOver: false, at: now) {
            return prove(.grabs(locker), command: lock.command, in: scene, &context)
        }
        var lock = lock
        let end = lock.judge(scene, circumstances, processes: processes, at: now)
        phase = .proven(lock)
        let isGone = end != nil || !lock.isHolding
        if isGone, let unlockRequest { return unlock(unlockRequest.cause, wasProven: true, &context) }
        guard !isGone else { return end.flatMap { conclude($0, of: lock, &context) } }
        unlockRequest?.end(lock, processes, in: scene, &context)
        if let locker = lock.locker { processes.lockStillHolds(by: locker, &context) }
        return nil
    }

    private mutating func conclude(_ end: ProvenLock.End, of lock: ProvenLock, _ context: inout EventContext) -> Result?
    {
        switch end {
        case .orderly(let cause):
            if cause != .signal, lock.locker?.givesFocusBack == true { context.desktop(.repeatActivation) }
            return unlock(cause, wasProven: true, &context)
        case .lapsed:
            return unlock(.unknown, wasProven: false, &context)
        case .fault(let exit):
            var failure = lock.failure(by: exit, at: context.now)
            // A locker that exits with an error after every password must not shut its owner out.
            if exit.isError, tries.hasExitedWithError { failure.retryDelay = nil }
            if exit.isError { tries.hasExitedWithError = true }
            shield.use(for: .guarding)
            return fail(failure, &context)
        }
    }

    // MARK: Endings

    /// `wasProven`: a proven lock has come to an orderly end.
    private func unlock(_ cause: UnlockCause, wasProven: Bool, _ context: inout EventContext) -> Result {
        record.unlocked(cause, &context)
        let isLogindsWord = unlockRequest?.cause == .logind
        return .concluded(.unlocked(isAuthenticated: wasProven || isLogindsWord))
    }

    private mutating func fail(_ failure: LockFailure, _ context: inout EventContext) -> Result? {
        record.newTry()
        switch tries.failed(failure, &context) {
        case .again(let delay):
            phase = .awaitingCovers(notBefore: context.now + delay)
            return nil
        case .giveUp(let text):
            let isClosed = context.configuration.failClosed
            if isClosed { phase = .failedClosed(retryFrom: context.now + LockTiming.failedClosedRetry) }
            return .concluded(.failed(text, isClosed: isClosed), wasLoopback: failure == .loopback)
        }
    }
}
