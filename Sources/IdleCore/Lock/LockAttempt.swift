/// A try that has no proof yet. It is one run of the lock command, a request to the desktop, or the adoption of a lock
/// screen that was already up.
struct LockAttempt {
    enum Phase {
        case starting
        /// Some client, probably the locker, has been refused these grabs.
        case blocked(Devices)
        /// The command keeps running and X shows no lock, as with a console locker.
        case presumed
        /// The command is over, and has locked nothing so far.
        case lockedNothing(userBackAt: Instant?)
    }

    enum Verdict: Equatable {
        case failed(LockFailure)
        /// The command was told to stop.
        case stopped
        /// A presumed lock has ended without an error.
        case ended
        /// The command locked nothing, and the user is back.
        case abandoned
        /// The lock screen that was to be adopted has gone.
        case vanished
    }

    /// Whether the lock command led back to xlull: while the command ran, xlull was asked to lock or was told of sleep.
    enum Loopback: Comparable {
        case none
        /// The request or the sleep may have come from the command itself.
        case possible
        case certain
    }

    /// The run of the lock command. Nil if the try only asks the desktop, or adopts a lock screen.
    private(set) var command: CommandRun?
    var desktop = DesktopRequest()
    private(set) var phase = Phase.starting
    private(set) var loopback = Loopback.none
    private var loopbackAt: Instant?
    /// When the session went to the background. A switch away looks like a lock, but Ctrl+Alt+F7 leads back.
    private var leftAt: Instant?
    private var startedAt: Instant
    private var lastProbe: Instant
    private var lastInput: Instant?
    /// True if the try fails without proof, so that a presumed lock is not enough.
    let needsProof: Bool
    let isForSleep: Bool

    init(command: CommandRun?, needsProof: Bool, isForSleep: Bool, at now: Instant) {
        self.command = command
        self.needsProof = needsProof || command == nil
        self.isForSleep = isForSleep
        startedAt = now
        lastProbe = now
    }

    // MARK: Where it stands

    private func isOverdue(at now: Instant) -> Bool { now - startedAt >= LockTiming.watch }

    private func hasHadHandover(at now: Instant) -> Bool {
        now.hasReached(command?.end.map { $0.at + LockTiming.handover })
    }

    /// True if the command has switched to another session and ended, as `dm-tool lock` does, so a lock screen must
    /// still appear. A console locker would have kept running.
    private var owesLock: Bool { leftAt != nil && command?.isOver == true }

    /// True once the handover time has passed since the loopback. Another program may have heard the same request to
    /// lock, and gets that long to do so.
    private func hasHadLoopbacksHandover(at now: Instant) -> Bool {
        now.hasReached(loopbackAt.map { $0 + LockTiming.handover })
    }

    /// True if nobody needs to wait for this try any longer, though it has no proof.
    var isSettled: Bool {
        guard !needsProof, !owesLock, !desktop.isWanted, loopback == .none || command?.end == nil else { return false }
        switch phase {
        case .starting, .blocked: return false
        case .presumed: return isOverdue(at: lastProbe)
        case .lockedNothing: return hasHadHandover(at: lastProbe)
        }
    }

    var isPresumed: Bool {
        if case .presumed = phase { true } else { false }
    }

    var refusedGrabs: Devices {
        if case .blocked(let devices) = phase { devices } else { [] }
    }

    var isUserBack: Bool {
        guard case .lockedNothing(let userBackAt) = phase, !needsProof, loopback == .none else { return false }
        return userBackAt != nil && !owesLock
    }

    /// True if an unknown program that covers the screen may be the locker that the command asked to lock. Once the
    /// user has been at the desk for a while, such a program is more likely their launcher or their game.
    func mayBeHandedOver(at now: Instant) -> Bool {
        command?.mayHaveHandedOver(at: now) == true && lastInput.map(hasHadHandover) != true
    }

    /// True if xlull should itself ask the desktop to lock. Only such a request can show that the desktop's screen is
    /// locked and not just blank.
    func wantsDesktop(in scene: Scene, at now: Instant) -> Bool {
        guard let command, !desktop.isWanted else { return desktop.isWanted || scene.showsDesktopScreen }
        // A blank screen that appears long after the command has declined to lock was not caused by the command.
        guard command.end == nil || command.mayHaveHandedOver(at: now), let locker = scene.desktop else { return false }
        return scene.showsDesktopScreen
            || (loopback != .none && locker.isAtHand && command.line.mayLead(to: locker.profile))
    }

    /// True if the display still needs polling, because a lock could yet appear or time alone could bring a verdict.
    func isWatched(at now: Instant) -> Bool {
        if !isSettled || isUserBack { return true }
        return !isOverdue(at: now) || command?.mayHaveHandedOver(at: now) == true
    }

    func pollInterval(at now: Instant) -> Duration {
        now - startedAt < LockTiming.handover || !refusedGrabs.isEmpty ? LockTiming.poll : LockTiming.slowPoll
    }

    /// True if a new demand for `reason` runs the command again. The command runs once each time the user is away. An
    /// explicit request or a suspend runs it again.
    func yields(to reason: LockReason) -> Bool {
        guard command?.end != nil, loopback == .none, !desktop.isWanted else { return false }
        if reason == .sleep || isUserBack { return true }
        return command?.isOver == true && isSettled
    }

    // MARK: What happens

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, at now: Instant) {
        if command?.job == job { command?.processEnded(exit, at: now) }
    }

    mutating func inputHeard(at now: Instant) {
        lastInput = now
        if case .lockedNothing(nil) = phase { phase = .lockedNothing(userBackAt: now) }
    }

    mutating func refused(_ devices: Devices, at now: Instant) {
        if case .blocked(let earlier) = phase {
            phase = .blocked(earlier.union(devices))
        } else if !isOverdue(at: now) || command?.isOver == false {
            phase = .blocked(devices)
            // A locker that is refused late in the try still gets at least the handover time to take its grabs.
            startedAt = max(startedAt, now - LockTiming.watch + LockTiming.handover)
        }
    }

    mutating func noteLoopback(_ kind: Loopback, at now: Instant) {
        guard command != nil, !isOverdue(at: now) else { return }
        loopback = max(loopback, kind)
        loopbackAt = loopbackAt ?? now
    }

    mutating func sessionSwitched(isInFront: Bool, at now: Instant) {
        if isInFront {
            // A console locker switches back to this session before it ends, so it has not left the desk open.
            if command?.isOver == false || isPresumed { leftAt = nil }
        } else if !isUserBack || !hasHadHandover(at: now) {
            leftAt = now
        }
    }

    /// Counts a sleep as a possible loopback. A command that declined a little while ago did not cause the sleep, and
    /// must be run again. That exception does not cover a command that was itself run for a sleep, so that a command
    /// which suspends slowly cannot cause a loop.
    mutating func noteSleep(at now: Instant) {
        let isLongOver = command?.isOver == true && now.hasReached(command?.end.map { $0.at + LockTiming.suspendEcho })
        if isForSleep || !isLongOver { noteLoopback(.possible, at: now) }
    }

    mutating func skip(_ slept: Duration) {
        startedAt = startedAt + slept
        leftAt = leftAt.map { $0 + slept }
        loopbackAt = loopbackAt.map { $0 + slept }
        command?.skip(slept)
    }

    // MARK: The verdict

    /// Judges the try after a probe that brought no proof. Returns nil if the try goes on.
    mutating func judge(_ scene: Scene, isHintSet: Bool, processes: LockerProcesses, at now: Instant) -> Verdict? {
        lastProbe = now
        if desktop.isSwitchedOff == true, command?.isOver != false { return .failed(.switchedOff) }
        if desktop.isWanted || (scene.isDesktopLocking && command?.mayHaveHandedOver(at: now) == true) {
            return isOverdue(at: now) ? .failed(failure(in: scene, retries: false) ?? .noLockScreen) : nil
        }
        guard let command else {
            if scene.lockerOnTop == nil { return .vanished }
            return isOverdue(at: now) ? .failed(failure(in: scene) ?? .noLockScreen) : nil
        }
        // The shell of a desktop that is not in the catalog may lock with no window of its own, and announce the lock
        // only through LockedHint.
        if isHintSet, scene.probe.grabbed == .both, refusedGrabs.isEmpty, command.end?.exit.status == 0, !needsProof {
            phase = .presumed
            loopback = .none
            return nil
        }
        // With no witness, a lock screen is proven by staying on top for long enough. Meanwhile the command's end is
        // not held against it, because the locker may have forked or its script may have ended with an error.
        let mayYetBeProven = scene.ledger == nil && scene.lockScreen != nil
        if !mayYetBeProven, let verdict = judgeEnd(of: command, processes, in: scene, at: now) { return verdict }
        if owesLock {
            let hasWaited = now.hasReached(leftAt.map { $0 + LockTiming.watch }) && hasHadHandover(at: now)
            return hasWaited && !mayYetBeProven ? .failed(.leftOpen) : nil
        }
        if case .blocked = phase, !command.isOver, scene.ledger != nil, scene.mayHaveLockedUnnamed { phase = .presumed }
        if isOverdue(at: now), !mayYetBeProven {
            if case .blocked = phase { return .failed(failure(in: scene, retries: false) ?? .noLockScreen) }
            let hasFailed = hasFinished(command) ? isDecliningSleep : isDeskInUse(scene)
            if needsProof || hasFailed { return .failed(.noLockScreen) }
        }
        let isLockScreenUp = mayYetBeProven || (!command.isOver && scene.mayHaveLockedUnnamed)
        return needsProof ? nil : judgeSilence(of: command, isLockScreenUp: isLockScreenUp, at: now)
    }

    private func judgeEnd(
        of command: CommandRun, _ processes: LockerProcesses, in scene: Scene, at now: Instant
    ) -> Verdict? {
        let lockersFault = processes.worstEnd.flatMap { $0.exit.isCrash || $0.exit.isError ? $0 : nil }
        guard let (exit, _) = command.end else {
            // After a locker has failed, its script gets the handover time to start another locker. The wait is
            // limited, because the script may instead go on to something that never ends.
            guard let lockersFault, processes.living.isEmpty else { return nil }
            guard now - lockersFault.at >= LockTiming.handover else { return nil }
            return .failed(failure(in: scene) ?? .exit(lockersFault.exit))
        }
        if exit.couldNotStart { return .failed(.exit(exit, retryDelay: nil)) }
        if exit.isCrash { return .failed(.exit(exit, retryDelay: .zero)) }
        if exit.wasAskedToStop, !needsProof { return .stopped }
        if exit.status != 0, loopback == .certain { return .failed(.loopback) }
        let hiddenFault = processes.living.isEmpty ? lockersFault?.exit : nil
        if let fault = exit.status != 0 ? exit : hiddenFault {
            return .failed(failure(in: scene) ?? .exit(fault))
        }
        guard hasHadHandover(at: now) else { return nil }
        if let failure = failure(in: scene) { return .failed(failure) }
        guard command.isOver, hasHadLoopbacksHandover(at: now) else { return nil }
        return .failed(owesLock ? .leftOpen : .loopback)
    }

    /// Returns the failure for a locker that was refused a grab, or nil if no grab was refused.
    private func failure(in scene: Scene, retries: Bool = true) -> LockFailure? {
        guard case .blocked(let refused) = phase else { return nil }
        let device: Devices = refused.contains(.keyboard) ? .keyboard : .pointer
        return LockFailure(
            kind: device == .keyboard ? .keyboardHeld : .pointerHeld, detail: scene.nameOfHolder(of: device) ?? "",
            retryDelay: retries ? LockTiming.retry : nil)
    }

    /// True if the command was run for a sleep and has shown no sign of a lock. A command cannot decline to lock for
    /// sleep: the try must end in a lock or a failure.
    private var isDecliningSleep: Bool {
        if case .starting = phase { isForSleep } else { false }
    }

    /// True if there has been input long after a lock should have appeared, and no locker holds the keyboard.
    private func isDeskInUse(_ scene: Scene) -> Bool {
        !scene.lockersGrabs.contains(.keyboard) && !scene.mayHaveLockedUnnamed && lastInput.map(isOverdue) == true
    }

    /// True if the command is over, or has left behind only processes that are not lockers. A script that was presumed
    /// to be a lock may end by restarting a compositor. Input after the script's end shows that what it left running is
    /// no locker.
    private func hasFinished(_ command: CommandRun) -> Bool {
        guard !command.isOver else { return true }
        guard let end = command.end, end.at - startedAt >= LockTiming.presumption else { return false }
        return lastInput.map { $0 >= end.at } ?? false
    }

    private mutating func judgeSilence(of command: CommandRun, isLockScreenUp: Bool, at now: Instant) -> Verdict? {
        switch phase {
        case .starting where command.isOver && !isLockScreenUp:
            if !isDecliningSleep { phase = .lockedNothing(userBackAt: lastInput) }
        case .starting where now - startedAt >= LockTiming.presumption:
            phase = .presumed
        case .presumed where hasFinished(command) && !isLockScreenUp:
            // A slow script may only just have asked another program to lock, so that program gets its time.
            if isOverdue(at: now) || hasHadHandover(at: now) { return .ended }
        case .lockedNothing(let userBackAt?) where isUserBack && !isLockScreenUp:
            if hasHadHandover(at: now), now - userBackAt >= LockTiming.handover { return .abandoned }
        case .starting, .blocked, .presumed, .lockedNothing:
            break
        }
        return nil
    }
}
