/// One try, from the clearing of the way to its proof or its failure.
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
        if wasOnlyToAdopt, !shield.isUp { return endUnproven(.unknown, &context) }
        // A script takes its screenshot first, so the shield waits until the script's locker has been refused. The
        // exceptions are where that cannot be seen, a locker that has failed already, and one that would complain.
        let wouldComplain = wouldDesktopComplain(of: scene, context)
        if wouldComplain { evidence.setOn(true, &context) }
        let mayShield = !evidence.isAvailable || !tries.isFirst || wouldComplain
        // A screensaver that has only blanked may be what the command asks to lock.
        let isBlanked = scene.lockerOnTop?.isResident == true && !mayShield
        if let step = way.nextStep(in: scene, wanting: isBlanked ? [] : .both, mayShield: mayShield, at: now) {
            return take(step, in: scene, &context)
        }
        guard !shield.holdsFreedGrabs(at: now) else { return nil }
        let result = runCommand(circumstances, &context)
        // No witness will tell that the locker is refused what is still held.
        if !evidence.isAvailable, !scene.obstacles.isEmpty { changeAttempt { $0.refused(scene.obstacles, at: now) } }
        return result
    }

    /// False if the grab may be the desktop's own, since it hears of logind's requests too.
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
        // The timeout's command may decline wherever the user has gone.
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
        // A screen that has been shut opens for no command that merely declines.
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
            if failure.kind == .switchedOff { isDesktopSwitchedOff = true }
            if !scene.mayHaveLockedUnnamed { endProcesses(of: attempt, &context) }
            if firstProofAt != nil { failure.retryDelay = failure.retryDelay ?? LockTiming.retry }
            return fail(failure, &context)
        case .stopped:
            return endUnproven(.signal, &context)
        case .ended:
            record.unlocked(.exit, &context)
            // With no witness a proof takes longer than a password does.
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
        // A lock that has crashed must be put back, and a helper of its script may hold the script's flock.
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
        // The owner has asked for this lock in order to type the password.
        switch profile.prompting {
        case .none: break
        case .motion: context.desktop(.nudgePointer)
        case .command(let words): context.run(.program(words), as: "the locker's prompt", reason: "reveal")
        }
        if let service = profile.service { context.order(.wakeDesktop(service)) }
        return .proven(fakingInput: profile.prompting == .motion)
    }
}
