/// A lock that has been proven. It ends when its own locker lets go, whatever anyone else grabs afterwards.
struct ProvenLock {
    /// How much of the desk the locker hides. It only ever goes up: a locker that has crashed hides nothing.
    enum Look: Comparable, CaseIterable {
        case noWindow, smallWindow, translucent, opaque
    }

    private enum Phase {
        case holding
        /// The locker has let go. The kernel has yet to say whether it meant to.
        case letGo(at: Instant)
    }

    let source: LockSource
    let since: Instant
    private(set) var command: CommandRun?
    private(set) var look = Look.noWindow
    private var phase = Phase.holding
    /// False for a dead daemon's lock, until a probe has found it in place.
    private var hasBeenSeen = true

    init(on source: LockSource, command: CommandRun?, in scene: Scene, at now: Instant) {
        self.source = source
        self.command = command
        since = now
        look = Self.look(of: source.locker, in: scene)
    }

    var locker: Locker { source.locker }

    /// Whose lock it is: the desktop's, and the lock command's if the locker is one of its processes or a resident that
    /// it has asked.
    func authors(askedBy method: LockMethod?, on desktop: DesktopLocker?) -> [LockMethod] {
        let isDesktops = locker.profile != nil && locker.profile == desktop?.profile
        guard let command, let method else { return isDesktops ? [.desktop] : [] }
        // MATE never answers a request to lock, so a command that waits for the answer runs on, and then fails.
        let hasAskedResident =
            locker.isResident && !command.line.namesLocker
            && (command.end?.exit.status == 0 || locker.profile.map(command.line.mayLead) == true)
        return (isDesktops ? [.desktop] : []) + (locker.client.job == command.job || hasAskedResident ? [method] : [])
    }

    var isHolding: Bool { letGoAt == nil }

    private var letGoAt: Instant? {
        if case .letGo(let time) = phase { time } else { nil }
    }

    /// `isDeskHidden`: the shield hides it now, and a locker's late window is worth waiting for.
    func shieldPurpose(isDeskHidden: Bool, at now: Instant) -> Shield.Purpose {
        let isWindowExpected = look == .noWindow && now - since < LockTiming.windowAfterProof
        return look == .opaque || (isWindowExpected && isDeskHidden) ? .guarding : .guardingKeysOnly
    }

    /// When time alone could change something.
    func nextProbe(after now: Instant) -> Instant? {
        guard isHolding else { return now + LockTiming.poll }
        let windowDue = since + LockTiming.windowAfterProof
        guard look != .opaque, now < windowDue else { return nil }
        // A window that was mapped between the proof's probe and the shield's coming gives no event.
        return now == since ? now + LockTiming.shortestProbeGap : windowDue
    }

    func failure(by exit: ProcessExit?, at now: Instant) -> LockFailure {
        // What follows the locker in a script comes before the script's next start, and may hold its flock.
        let isScriptRunning = command != nil && command?.end == nil
        var failure = exit.map { .exit($0) } ?? LockFailure(kind: .vanished)
        failure.retryDelay = isScriptRunning ? LockTiming.scriptsEnd : .zero
        failure.hadHeld = now - since >= LockTiming.provenGood
        return failure
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, at now: Instant) {
        if command?.job == job { command?.processEnded(exit, at: now) }
    }

    mutating func judge(_ scene: Scene, isLoggingOff: Bool, processes: LockerProcesses, at now: Instant) -> LockEnding?
    {
        let currentLook = Self.look(of: locker, in: scene)
        if isHeld(looking: currentLook, in: scene) {
            look = max(look, currentLook)
            phase = .holding
            hasBeenSeen = true
            return nil
        }
        if isHolding { phase = .letGo(at: now) }
        var end =
            switch source {
            case .grabs: ending(processes, at: now)
            case .desktop: desktopsEnding(scene.desktop, processes, at: now)
            }
        // Between two daemons nobody would have seen a crash, or a call that ended the lock screen.
        if !hasBeenSeen, end == .unknown { end = .crashed(nil) }
        if !hasBeenSeen, end == .authenticated(.unknown) { end = .unknown }
        // A log-off ends the locker too, and that is neither an unlock nor a crash.
        let mayBeLogoffs = isLoggingOff && end != .authenticated(.exit)
        return mayBeLogoffs && !now.hasReached(letGoAt.map { $0 + LockTiming.sessionsEnd }) ? nil : end
    }

    private func isHeld(looking currentLook: Look, in scene: Scene) -> Bool {
        guard scene.probe.grabbed.contains(.keyboard), !scene.hasOnlyBlanked(locker) else { return false }
        if case .desktop = source { return scene.desktop?.isActive == true && scene.desktop?.pid == locker.client.pid }
        // Some lockers let go and grab again under their own window.
        if currentLook >= .translucent { return true }
        guard isHolding, !scene.probe.wasKeyboardReleased else { return false }
        // xscreensaver's windows come and go with a helper, and it says itself whether it is locked.
        return currentLook >= look || (locker.has(.tellsWhetherLocked) && scene.probe.isXScreenSaverLocked == true)
    }

    /// A desktop's screensaver outlives the password, so its end is a crash however it comes about.
    private func desktopsEnding(_ desktop: DesktopLocker?, _ processes: LockerProcesses, at now: Instant) -> LockEnding?
    {
        let waited = now - (letGoAt ?? now)
        guard let desktop, desktop.pid == locker.client.pid else {
            let isKnown = processes.living.isEmpty || waited >= LockTiming.residentExitNotice
            return isKnown ? .crashed(processes.worstEnd?.exit) : nil
        }
        // It lets go of the grabs before it says so. One that is told to quit says so too, and ends a moment later.
        if desktop.isActive { return waited >= LockTiming.handover ? .unknown : nil }
        return waited >= LockTiming.residentExitNotice ? .authenticated(.unknown) : nil
    }

    private func ending(_ processes: LockerProcesses, at now: Instant) -> LockEnding? {
        guard let letGoAt else { return nil }
        let ownExit = processes.worstEnd?.exit
        if let ownExit, ownExit.isCrash { return .crashed(ownExit) }
        let patience = locker.isResident ? LockTiming.residentExitNotice : LockTiming.exitNotice
        let hasWaited = now - letGoAt >= patience
        guard processes.living.isEmpty || hasWaited else { return nil }
        if let ownExit {
            return ownExit.isError ? .crashed(ownExit) : .authenticated(ownExit.wasAskedToStop ? .signal : .exit)
        }
        if !processes.living.isEmpty {
            // A locker that the command started for one lock has lost its grab, or it would have ended.
            let livesOn = locker.isResident || locker.client.job == nil
            // A resident that nobody asked to lock may only have blanked the screen.
            let wasLocked = command != nil || locker.has(.tellsWhetherLocked)
            return livesOn && wasLocked ? .authenticated(.unknown) : .unknown
        }
        // Where the kernel does not tell, the shell round the locker may show a crash: it passes a signal on as 128 + N.
        guard let command else { return .unknown }
        guard let (exit, endedAt) = command.end else { return hasWaited ? .unknown : nil }
        return exit.isCrash && letGoAt - endedAt < LockTiming.exitNotice ? .crashed(exit) : .unknown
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

extension ProvenLock {
    func write(to notes: inout Notes) {
        let client = locker.client
        let isDesktops = if case .desktop = source { true } else { false }
        notes.add(
            "proof", since, Look.allCases.firstIndex(of: look), isDesktops, client.id, client.pid, client.processName,
            client.job, more: locker.names)
    }

    init?(from notes: Notes, command: CommandRun?, at now: Instant) {
        guard var row = notes["proof"] else { return nil }
        since = row.take(upTo: now) ?? now
        look = Look.allCases.dropFirst(Int(row.take(UInt8.self) ?? 0)).first ?? .opaque
        let isDesktops = row.takeFlag()
        let client = XClient(
            id: row.take() ?? 0, pid: row.take(Int32.self).map(Int.init), processName: row.take(), job: row.take())
        let locker = Locker(client: client, names: Array(row.words))
        source = isDesktops ? .desktop(locker) : .grabs(locker)
        self.command = command
        hasBeenSeen = false
    }
}
