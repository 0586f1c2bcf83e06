/// A lock that has been proven. It ends when its own locker releases the grabs, even if another client then grabs.
struct ProvenLock {
    /// How much of the desk the locker hides. A lock keeps the highest value that it has had, because a crashed locker
    /// hides nothing and the shield must then go on hiding the desk.
    enum Look: Comparable, CaseIterable {
        case noWindow, smallWindow, translucent, opaque
    }

    private enum Phase {
        case holding
        /// The locker has released its grabs. Its exit status has yet to show whether that was an unlock or a crash.
        case letGo(at: Instant)
    }

    let source: LockSource
    let since: Instant
    private(set) var command: CommandRun?
    private(set) var look = Look.noWindow
    private var phase = Phase.holding
    /// False for a lock inherited from a dead daemon, until a probe has found the lock in place.
    private var hasBeenSeen = true

    init(on source: LockSource, command: CommandRun?, in scene: Scene, at now: Instant) {
        self.source = source
        self.command = command
        since = now
        look = Self.look(of: source.locker, in: scene)
    }

    var locker: Locker { source.locker }

    /// Returns the methods that this lock is credited to. `.desktop` is among them if the locker is the desktop's.
    /// `method` is among them if the locker is one of the command's processes, or a resident locker that the command
    /// has asked to lock.
    func authors(askedBy method: LockMethod?, on desktop: DesktopLocker?) -> [LockMethod] {
        let isDesktops = locker.profile != nil && locker.profile == desktop?.profile
        guard let command, let method else { return isDesktops ? [.desktop] : [] }
        // MATE never answers a request to lock, so a command that waits for the answer keeps running and then fails. A
        // command therefore also counts as having asked if it names the locker or a go-between.
        let hasAskedResident =
            locker.isResident && !command.line.namesLocker
            && (command.end?.exit.status == 0 || locker.profile.map(command.line.mayLead) == true)
        return (isDesktops ? [.desktop] : []) + (locker.client.job == command.job || hasAskedResident ? [method] : [])
    }

    var isHolding: Bool { letGoAt == nil }

    private var letGoAt: Instant? {
        if case .letGo(let time) = phase { time } else { nil }
    }

    /// Returns what the shield should do under this lock. `isDeskHidden` means that the shield is hiding the desk at
    /// present. It then goes on doing so while the locker's window may still appear.
    func shieldPurpose(isDeskHidden: Bool, at now: Instant) -> Shield.Purpose {
        let isWindowExpected = look == .noWindow && now - since < LockTiming.windowAfterProof
        return look == .opaque || (isWindowExpected && isDeskHidden) ? .guarding : .guardingKeysOnly
    }

    /// Returns when to probe next even if no event arrives, or nil if time alone cannot change anything.
    func nextProbe(after now: Instant) -> Instant? {
        guard isHolding else { return now + LockTiming.poll }
        let windowDue = since + LockTiming.windowAfterProof
        guard look != .opaque, now < windowDue else { return nil }
        // A window that was mapped after the proving probe, but before the shield went up, causes no event. So a second
        // probe follows the proof at once.
        return now == since ? now + LockTiming.shortestProbeGap : windowDue
    }

    func failure(by exit: ProcessExit?, at now: Instant) -> LockFailure {
        // The rest of the lock script, after the locker, should finish before the script is started again, because it
        // may hold the script's `flock`.
        let isScriptRunning = command != nil && command?.end == nil
        var failure = exit.map { .exit($0) } ?? LockFailure(kind: .vanished)
        failure.retryDelay = isScriptRunning ? LockTiming.scriptsEnd : .zero
        failure.hadHeld = now - since >= LockTiming.provenGood
        return failure
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, at now: Instant) {
        if command?.job == job { command?.processEnded(exit, at: now) }
    }

    mutating func judge(
        _ scene: Scene, _ circumstances: LockEpisode.Circumstances, processes: LockerProcesses, at now: Instant
    ) -> LockEnding? {
        let currentLook = Self.look(of: locker, in: scene)
        if isHeld(looking: currentLook, in: scene) {
            look = max(look, currentLook)
            phase = .holding
            hasBeenSeen = true
            return nil
        }
        if isHolding { phase = .letGo(at: now) }
        // Each wait from here on is for news, such as that of a crash. Time in which no news was read does not count.
        let heardUntil = circumstances.heardUntil
        var end =
            switch source {
            case .grabs: ending(in: scene, processes, heardUntil: heardUntil)
            case .desktop: desktopsEnding(scene.desktop, processes, heardUntil: heardUntil)
            }
        // While no daemon was running, nobody would have seen a crash, or a D-Bus call that dismissed the lock screen.
        // Nor is a successor the parent of its predecessor's locker, so it may be unable to read a crash.
        if !hasBeenSeen || command?.isInherited == true, end == .unknown { end = .crashed(nil) }
        if !hasBeenSeen, end == .authenticated(.unknown) { end = .unknown }
        // The session's end takes the locker with it, and that is neither an unlock nor a crash. The daemon's own
        // signal may come a little later than the locker's.
        let mayBeSignalled =
            end == .authenticated(.signal) || command?.end?.exit.wasAskedToStop == true || reportsLock(in: scene)
        guard end != .authenticated(.exit), circumstances.isLoggingOff || mayBeSignalled else { return end }
        let wait = circumstances.isLoggingOff ? LockTiming.sessionsEnd : LockTiming.signalsSpread
        return heardUntil.hasReached(letGoAt.map { $0 + wait }) ? end : nil
    }

    private func isHeld(looking currentLook: Look, in scene: Scene) -> Bool {
        guard scene.probe.grabbed.contains(.keyboard), !scene.hasOnlyBlanked(locker) else { return false }
        if case .desktop = source { return scene.desktop?.isActive == true && scene.desktop?.pid == locker.client.pid }
        // Some lockers release their grabs and grab again while their window stays up.
        if currentLook >= .translucent { return true }
        guard isHolding, !scene.probe.wasKeyboardReleased else { return false }
        // xscreensaver's windows come and go with a helper process, so its own report of being locked also counts.
        return currentLook >= look || reportsLock(in: scene)
    }

    private func reportsLock(in scene: Scene) -> Bool {
        locker.has(.tellsWhetherLocked) && scene.probe.isXScreenSaverLocked == true
    }

    /// Returns how a desktop's lock ended, or nil if that is not known yet. A desktop's screensaver keeps running after
    /// the password, so any end of its process counts as a crash.
    private func desktopsEnding(_ desktop: DesktopLocker?, _ processes: LockerProcesses, heardUntil: Instant)
        -> LockEnding?
    {
        let waited = heardUntil - (letGoAt ?? heardUntil)
        guard let desktop, desktop.pid == locker.client.pid else {
            let isKnown = processes.living.isEmpty || waited >= LockTiming.residentExitNotice
            return isKnown ? .crashed(processes.worstEnd?.exit) : nil
        }
        // The screensaver releases its grabs before it reports being inactive. A screensaver that is told to quit
        // reports that too, and exits a moment later, so a short wait tells the two apart.
        if desktop.isActive { return waited >= LockTiming.handover ? .unknown : nil }
        return waited >= LockTiming.residentExitNotice ? .authenticated(.unknown) : nil
    }

    private func ending(in scene: Scene, _ processes: LockerProcesses, heardUntil: Instant) -> LockEnding? {
        guard let letGoAt else { return nil }
        let ownExit = processes.worstEnd?.exit
        if let ownExit, ownExit.isCrash { return .crashed(ownExit) }
        let patience = locker.isResident ? LockTiming.residentExitNotice : LockTiming.exitNotice
        let hasWaited = heardUntil - letGoAt >= patience
        guard processes.living.isEmpty || hasWaited else { return nil }
        // After a password, xscreensaver keeps running and takes back its report of being locked. The report alone
        // does not tell, because a new xscreensaver overwrites the one that its predecessor has left.
        if locker.has(.tellsWhetherLocked), processes.hasAnyEnded || reportsLock(in: scene) { return .crashed(ownExit) }
        if let ownExit {
            return ownExit.isError ? .crashed(ownExit) : .authenticated(ownExit.wasAskedToStop ? .signal : .exit)
        }
        if processes.isAnyRunning {
            // A locker that the command started for one lock would have exited after a password. If it is still
            // running, it has only lost its grab.
            let livesOn = locker.isResident || locker.client.job == nil
            // A resident locker that nobody asked to lock may only have blanked the screen.
            let wasLocked = command != nil || locker.has(.tellsWhetherLocked)
            return livesOn && wasLocked ? .authenticated(.unknown) : .unknown
        }
        // If the kernel does not report the locker's exit status, the shell round the locker may still show a crash,
        // because a shell reports death by signal N as status 128 + N.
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
