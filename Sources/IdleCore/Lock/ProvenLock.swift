/// A lock that has been proven. It ends when its own locker lets go, whatever anyone else grabs afterwards.
struct ProvenLock {
    enum Evidence: Equatable {
        case grabs(Locker)
        /// Another program has set logind's LockedHint.
        case hint
    }

    /// How much of the desk the locker hides. It only ever goes up: a locker that has crashed hides nothing.
    enum Look: Comparable {
        case noWindow, smallWindow, translucent, opaque
    }

    enum End: Equatable {
        case orderly(UnlockCause)
        /// A crash, or an error as over an exception or a lost connection.
        case fault(ProcessExit)
        /// It is over, and nothing says that anyone gave a password.
        case lapsed
    }

    private enum Phase {
        case holding
        /// The locker has let go. The kernel has yet to say whether it meant to.
        case letGo(at: Instant)
    }

    let evidence: Evidence
    let since: Instant
    private(set) var command: CommandRun?
    private(set) var look = Look.noWindow
    private var phase = Phase.holding
    private var lastInput: Instant?

    init(_ evidence: Evidence, command: CommandRun?, in scene: Scene, at now: Instant) {
        self.evidence = evidence
        self.command = command
        since = now
        look = locker.map { Self.look(of: $0, in: scene) } ?? .noWindow
    }

    var locker: Locker? {
        if case .grabs(let locker) = evidence { locker } else { nil }
    }

    var isHolding: Bool { letGoAt == nil }

    private var letGoAt: Instant? {
        if case .letGo(let time) = phase { time } else { nil }
    }

    /// `isDeskHidden`: the shield hides it now, and a locker's late window is worth waiting for.
    func shieldPurpose(isDeskHidden: Bool, at now: Instant) -> Shield.Purpose? {
        // Where only the hint tells of the lock, its password field could be any window, or none of X's.
        guard evidence != .hint else { return nil }
        let isWindowExpected = look == .noWindow && now - since < LockTiming.windowAfterProof
        return look == .opaque || (isWindowExpected && isDeskHidden) ? .guarding : .guardingKeysOnly
    }

    /// A script may set the hint first, and then start a locker, which can be followed and shielded.
    func mayFindLocker(at now: Instant) -> Bool {
        evidence == .hint && now - since < LockTiming.watch
    }

    /// When time alone could change something.
    func nextProbe(after now: Instant) -> Instant? {
        guard isHolding else { return now + LockTiming.poll }
        guard !mayFindLocker(at: now) else { return now + LockTiming.slowPoll }
        let windowDue = since + LockTiming.windowAfterProof
        return look != .opaque && now < windowDue ? windowDue : nil
    }

    func failure(by exit: ProcessExit, at now: Instant) -> LockFailure {
        // What follows the locker in a script comes before the script's next start, and may hold its flock.
        let isScriptRunning = command != nil && command?.end == nil
        return LockFailure(
            text: exit.text, retryDelay: isScriptRunning ? LockTiming.scriptsEnd : .zero,
            hadHeld: now - since >= LockTiming.provenGood)
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, at now: Instant) {
        if command?.job == job { command?.processEnded(exit, at: now) }
    }

    mutating func inputHeard(at now: Instant) {
        lastInput = now
    }

    mutating func judge(
        _ scene: Scene, _ circumstances: Episode.Circumstances, processes: LockerProcesses, at now: Instant
    ) -> End? {
        guard let locker else {
            if let exit = command?.end?.exit, exit.isCrash || exit.isError { return .fault(exit) }
            guard circumstances.isHintSet else { return .orderly(.logind) }
            let isInputLate = lastInput.map { $0 - since >= LockTiming.watch } ?? false
            return isInputLate && !scene.probe.grabbed.contains(.keyboard) ? .lapsed : nil
        }
        let currentLook = Self.look(of: locker, in: scene)
        if isHeld(by: locker, looking: currentLook, in: scene) {
            look = max(look, currentLook)
            phase = .holding
            return nil
        }
        if isHolding { phase = .letGo(at: now) }
        let end = end(of: locker, processes, at: now)
        // A log-off ends the locker too, and that is neither an unlock nor a crash.
        let mayBeLogoffs = circumstances.isLoggingOff && end != .orderly(.exit)
        return mayBeLogoffs && !now.hasReached(letGoAt.map { $0 + LockTiming.sessionsEnd }) ? nil : end
    }

    private func isHeld(by locker: Locker, looking currentLook: Look, in scene: Scene) -> Bool {
        guard scene.probe.grabbed.contains(.keyboard), !scene.hasOnlyBlanked(locker) else { return false }
        // Some lockers let go and grab again under their own window.
        if currentLook >= .translucent { return true }
        guard isHolding, !scene.probe.wasKeyboardReleased else { return false }
        // xscreensaver's windows come and go with a helper, and it says itself whether it is locked.
        return currentLook >= look || (locker.isXScreenSaver && scene.probe.isXScreenSaverLocked == true)
    }

    private func end(of locker: Locker, _ processes: LockerProcesses, at now: Instant) -> End? {
        guard let letGoAt else { return nil }
        let ownExit = processes.worstEnd?.exit
        if let ownExit, ownExit.isCrash { return .fault(ownExit) }
        let patience = locker.isResident ? LockTiming.residentExitNotice : LockTiming.exitNotice
        let hasWaited = now - letGoAt >= patience
        guard processes.living.isEmpty || hasWaited else { return nil }
        if let ownExit {
            if ownExit.isError { return .fault(ownExit) }
            return .orderly(ownExit.wasAskedToStop ? .signal : .exit)
        }
        // A locker that lives for one lock has lost its grab, or it would have ended.
        if !processes.living.isEmpty, locker.client.job != nil, !locker.isResident { return .lapsed }
        // Where the kernel does not tell, the shell round the locker may: it passes a signal on as 128 + N.
        guard processes.living.isEmpty, let command else { return .orderly(.unknown) }
        guard let (exit, endedAt) = command.end else { return hasWaited ? .orderly(.unknown) : nil }
        guard letGoAt - endedAt < LockTiming.exitNotice else { return .orderly(.unknown) }
        return exit.isCrash ? .fault(exit) : .orderly(exit.wasAskedToStop ? .signal : .unknown)
    }

    private static func look(of locker: Locker, in scene: Scene) -> Look {
        let looks = scene.probe.screens.flatMap { screen in
            screen.windows.filter(locker.owns).map { window -> Look in
                guard screen.isMonitorSized(window) else { return .smallWindow }
                return window.overrideRedirect?.fill == .opaque ? .opaque : .translucent
            }
        }
        return looks.max() ?? .noWindow
    }
}
