/// One try, from freeing the grabs that are in the locker's way to the proof or the failure.
extension LockEpisode {
    // MARK: Before the command

    mutating func prepare(in scene: Scene, _ circumstances: Circumstances, _ context: inout EventContext)
        -> Result?
    {
        let now = context.now
        guard scene.lockScreen == nil, !scene.showsDesktopScreen else {
            begin(nil, &context)
            if scene.lockScreen == nil { askDesktop(isWayClear: false, &context) }
            return nil
        }
        let wasOnlyToAdopt = tries.reason == .adopted && tries.isFirst
        if wasOnlyToAdopt, !shield.isUp {
            // The lock screen has gone before its proof. It may have failed, so nobody is known to be at the desk.
            record.unlocked(.unknown, &context)
            return .concluded(.ended)
        }
        // A lock script may start by taking a screenshot, which the shield would turn black. So the shield waits until
        // the script's locker has been refused a grab. It may go up sooner if there is no witness to see a refusal, if
        // a try has already failed, or if the desktop would complain of the grab.
        let wouldComplain = wouldDesktopComplain(of: scene, context)
        if wouldComplain { evidence.setOn(true, &context) }
        let mayShield = !evidence.isAvailable || !tries.isFirst || wouldComplain
        // A screensaver that has only blanked the screen keeps its grabs, since the command may ask it to lock.
        let isBlanked = scene.lockerOnTop?.isResident == true && !mayShield
        if let step = grabFreeing.nextStep(in: scene, wanting: isBlanked ? [] : .both, mayShield: mayShield, at: now) {
            return take(step, in: scene, &context)
        }
        guard !shield.holdsFreedGrabs(at: now) else { return nil }
        let result = runCommand(circumstances, &context)
        // With no witness, no refusal will be reported, so assume that the locker is refused the grabs still held.
        if !evidence.isAvailable, !scene.obstacles.isEmpty { changeAttempt { $0.refused(scene.obstacles, at: now) } }
        return result
    }

    /// True if the desktop is about to be asked to lock, and would complain to the user of another program's grab.
    /// False if the grab may be the desktop's own, since the desktop hears logind's requests too.
    private func wouldDesktopComplain(of scene: Scene, _ context: EventContext) -> Bool {
        guard scene.desktop?.profile.quirks.contains(.complainsOfGrabs) == true, context.lockers.first == .desktop,
            !scene.obstacles.isEmpty, tries.reason != .logind, tries.reason != .sleep
        else { return false }
        return shield.isUp || scene.visibleWindows.contains { $0.hasFocus && $0.overrideRedirect == nil }
    }

    private mutating func take(_ step: GrabFreeing.Step, in scene: Scene, _ context: inout EventContext) -> Result? {
        let fakesInput = shield.take(step, in: scene, &context)
        return step == .wait ? nil : .tookStep(fakingInput: fakesInput)
    }

    mutating func runCommand(_ circumstances: Circumstances, _ context: inout EventContext) -> Result? {
        // The shield lets go of its grabs before the locker asks for them.
        if shield.purpose == .failedClosed { shield.use(for: .guarding) }
        shield.order(&context)
        evidence.setOn(true, &context)
        record.newTry()
        let desktop = context.desktopLocker?.profile
        guard let method = tries.choose(isBesideXSSLock: circumstances.isBesideXSSLock, context) else {
            return fail(.noLockScreen, &context)
        }
        if let command = method.command ?? desktop?.command.map(Command.program) {
            begin(tries.run(command, isBeforeSleep: circumstances.isBeforeSleep, &context), &context)
            if let desktop, let service = desktop.service, command.mayLead(to: desktop) {
                changeAttempt { $0.desktop.inquire(of: service, &context) }
            }
        } else {
            guard desktop?.service != nil else { return fail(.noDesktop, &context) }
            begin(nil, &context)
            askDesktop(isWayClear: true, &context)
        }
        // If the session is already in the background, the command must produce a lock screen. Only a command run for
        // the timeout may still decline, wherever the user has gone.
        if circumstances.isInBackground, tries.reason != .timeout {
            let now = context.now
            changeAttempt { $0.sessionSwitched(isInFront: false, at: now) }
        }
        return nil
    }

    private mutating func askDesktop(isWayClear: Bool, _ context: inout EventContext) {
        guard let service = context.desktopLocker?.profile.service else { return }
        changeAttempt { $0.desktop.send(to: service, isWayClear: isWayClear, &context) }
    }

    mutating func begin(_ command: CommandRun?, _ context: inout EventContext) {
        // Once the screen has been locked or has failed closed, a command that merely declines must not open it.
        let hasBeenShut = firstProofAt != nil || isFailedClosed
        let attempt = LockAttempt(
            command: command, needsProof: context.configuration.requireLock || hasBeenShut || tries.method == .desktop,
            isForSleep: tries.reason == .sleep, at: context.now)
        phase = .attempting(attempt)
        processes = LockerProcesses()
    }

    // MARK: Until there is proof

    mutating func judge(
        _ attempt: LockAttempt, in scene: Scene, _ circumstances: Circumstances, _ context: inout EventContext
    ) -> Result? {
        let now = context.now
        if let source = evidence.findProof(for: attempt, in: scene, at: now) {
            return prove(on: source, command: attempt.command, in: scene, &context)
        }
        if let cause = unlockRequest?.cause, attempt.command == nil, attempt.desktop.isWanted {
            return endUnproven(cause, &context)
        }
        if let command = attempt.command, let cause = unlockRequest?.cause {
            let hasEnded = unlockRequest?.end(command, processes, in: scene, &context) == true
            return hasEnded ? endUnproven(cause, &context) : nil
        }
        var attempt = attempt
        if let service = scene.desktop?.profile.service, attempt.wantsDesktop(in: scene, at: now) {
            let isWayClear = scene.probe.grabbed.isEmpty && !shield.holdsFreedGrabs(at: now)
            attempt.desktop.send(to: service, isWayClear: isWayClear, &context)
        }
        if let verdict = attempt.judge(scene, isHintSet: circumstances.isHintSet, processes: processes, at: now) {
            return conclude(verdict, of: attempt, in: scene, &context)
        }
        phase = .attempting(attempt)
        if attempt.isPresumed { record.locked(isProven: false, for: tries.reason, &context) }
        // With no witness, the locker's own grabs would look like obstacles, so none is freed.
        let wanted = scene.ledger == nil || scene.mayHaveLockedUnnamed ? [] : attempt.refusedGrabs
        return grabFreeing.nextStep(in: scene, wanting: wanted, mayShield: true, at: now).flatMap {
            take($0, in: scene, &context)
        }
    }

    private mutating func conclude(
        _ verdict: LockAttempt.Verdict, of attempt: LockAttempt, in scene: Scene, _ context: inout EventContext
    ) -> Result? {
        switch verdict {
        case .failed(var failure):
            if failure.kind == .switchedOff { isDesktopSwitchedOff = true }
            if !scene.mayHaveLockedUnnamed { endProcesses(of: attempt, &context) }
            // The next try frees the grabs before it runs the command, and so has as long as that takes.
            let wasCutShort = grabFreeing.isUnderWay && [.keyboardHeld, .pointerHeld].contains(failure.kind)
            if firstProofAt != nil || wasCutShort { failure.retryDelay = failure.retryDelay ?? LockTiming.retry }
            return fail(failure, &context)
        case .stopped:
            return endUnproven(.signal, &context)
        case .ended:
            record.unlocked(.exit, &context)
            // With no witness, a proof takes longer than typing a password. A known locker that has exited 0 therefore
            // counts as authenticated, though it was never proven.
            guard !evidence.isAvailable, attempt.command?.hasTakenPassword == true, let method = tries.method else {
                return .concluded(.ended)
            }
            return .concluded(.unlocked(.authenticated(.exit), authors: [method], method: method))
        case .abandoned:
            return .concluded(.abandoned)
        case .vanished:
            phase = .preparing
            return nil
        }
    }

    private func endProcesses(of attempt: LockAttempt, _ context: inout EventContext) {
        if let command = attempt.command { processes.end(command, &context) }
        // A crashed lock must be put back, so the jobs of earlier tries are ended too: a helper that the lock script
        // left running may hold the script's `flock`.
        guard firstProofAt != nil else { return }
        for job in tries.jobs where job != attempt.command?.job { context.order(.end(job)) }
    }

    private mutating func prove(
        on source: LockSource, command: CommandRun?, in scene: Scene, _ context: inout EventContext
    )
        -> Result
    {
        phase = .proven(ProvenLock(on: source, command: command, in: scene, at: context.now))
        tries.succeeded()
        processes.narrow(to: source.locker, &context)
        record.locked(isProven: true, for: tries.reason, &context)
        guard tries.reason == .reveal, let profile = source.locker.profile else { return .proven(fakingInput: false) }
        // The owner asked for this lock in order to type the password, so the password field is brought up.
        switch profile.prompting {
        case .none: break
        case .motion: context.desktop(.nudgePointer)
        case .command(let words): context.run(.program(words), as: "the locker's prompt", reason: "reveal")
        }
        if let service = profile.service { context.order(.wakeDesktop(service)) }
        return .proven(fakingInput: profile.prompting == .motion)
    }
}
