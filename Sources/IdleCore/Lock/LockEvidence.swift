/// Gathers the evidence that a locker holds both grabs. A grab alone proves nothing: menus, Alt-Tab and viewers of
/// virtual machines all grab.
struct LockEvidence {
    /// True if the X server has the RECORD extension.
    let isAvailable: Bool
    /// The grabs that the witness has seen, or nil while the witness is off.
    private(set) var ledger: GrabLedger?
    /// The locker whose lock screen is being timed, and since when the display has looked locked.
    private var lockScreen: (locker: Locker, since: Instant)?

    init(isAvailable: Bool) {
        self.isAvailable = isAvailable
    }

    var isTimingLockScreen: Bool { lockScreen != nil }

    mutating func setOn(_ isOn: Bool, _ context: inout EventContext) {
        if !isOn { lockScreen = nil }
        guard isAvailable, isOn != (ledger != nil) else { return }
        ledger = isOn ? GrabLedger() : nil
        context.desktop(.witnessGrabs(isOn))
    }

    mutating func record(_ report: GrabReport, at now: Instant) {
        ledger?.record(report, at: now)
    }

    mutating func skip(_ slept: Duration) {
        lockScreen = lockScreen.map { ($0.locker, $0.since + slept) }
    }

    mutating func noteProbe(_ probe: DisplayProbe) {
        ledger?.forgetAll(but: probe.grabbed)
    }

    mutating func findProof(for attempt: LockAttempt, in scene: Scene, at now: Instant) -> LockSource? {
        let drawing = scene.isSelfGuarded ? LockTiming.desktopsDrawing : .zero
        if scene.showsDesktopScreen, attempt.desktop.isGranted(at: now, after: drawing) {
            return scene.desktopsLocker.map(LockSource.desktop)
        }
        let locker = findLocker(in: scene, mayBeHandedOver: attempt.mayBeHandedOver(at: now), at: now)
        // A lock screen that the request has started takes the grabs before it answers on the bus. Its grabs are not
        // taken as proof, so that the try waits for the answer.
        if attempt.desktop.isWanted, locker?.profile == scene.desktop?.profile { return nil }
        return locker.map(LockSource.grabs)
    }

    /// Returns the locker that is proven to hold both grabs, if any. `mayBeHandedOver` means that the command has just
    /// exited 0, so it may have asked another program to lock.
    private mutating func findLocker(in scene: Scene, mayBeHandedOver: Bool, at now: Instant) -> Locker? {
        guard let holder = ledger?.holderOfBoth else { return timeLockScreen(in: scene, at: now) }
        lockScreen = nil
        let locker = scene.locker(behind: holder)
        if holder.pid != nil, holder.pid == scene.desktop?.pid { return nil }
        // A resident locker's settings window has the same name, and its menus grab too. So the lock screen must show.
        if locker.isResident { return scene.lockScreen?.isResident == true ? locker : nil }
        if scene.isLocker(holder)
            || scene.visibleWindows.contains(where: { locker.owns($0) && scene.belongsToLocker($0) })
        {
            return locker
        }
        let coversScreen = scene.probe.screens.contains { $0.isCovered(by: $0.windows.filter(locker.owns)) }
        return mayBeHandedOver && coversScreen ? locker : nil
    }

    /// Returns the locker once its lock screen has been on top for long enough. This is the proof for grabs that were
    /// not witnessed: those of a lock that was already up, and all grabs on a server without RECORD.
    private mutating func timeLockScreen(in scene: Scene, at now: Instant) -> Locker? {
        guard let locker = scene.lockScreen, !isContradicted(locker, in: scene) else {
            lockScreen = nil
            return nil
        }
        let sameSince = lockScreen.flatMap { $0.locker.client.isSameConnection(as: locker.client) ? $0.since : nil }
        let shownSince = sameSince ?? now
        let since = max(shownSince, ledger?.lastRefusal ?? shownSince)
        lockScreen = (locker, since)
        let needed = isAvailable ? LockTiming.adoptionWithWitness : LockTiming.adoptionWithoutWitness
        return now - since >= needed ? locker : nil
    }

    /// True if the witness speaks against this locker holding the grabs. Either the witness would have seen the locker
    /// take them, or it has seen another program take one.
    private func isContradicted(_ locker: Locker, in scene: Scene) -> Bool {
        guard let ledger else { return false }
        // A resident locker's window may belong to a newly connected helper, while its grabs predate the witness.
        if !locker.isResident, ledger.hasSeenAll(of: locker.client) { return true }
        return !ledger.devices { !scene.isLocker($0) }.isEmpty
    }
}
