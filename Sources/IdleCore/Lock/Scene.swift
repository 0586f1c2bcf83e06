/// One probe of the display, together with everything that is needed to tell a locker from other programs.
struct Scene {
    let probe: DisplayProbe
    let configuration: Configuration
    let desktop: DesktopLocker?
    /// True if the desktop's lock is known to be switched off, so that whatever the desktop shows is a blank screen.
    var isDesktopSwitchedOff = false
    /// The runs of the lock command in this episode.
    var jobs: [JobID] = []
    /// The grabs that the witness has seen, or nil while the witness is off.
    var ledger: GrabLedger?
    /// The try that is waiting for its proof, if there is one.
    var attempt: LockAttempt?

    var visibleWindows: [TopLevelWindow] { probe.screens.flatMap { $0.windows }.filter { $0.isViewable } }

    /// `lockersGrabs` is the grabs that a locker is known to hold, and `obstacles` is all the other grabs.
    var lockersGrabs: Devices { ledger?.devices(heldBy: isLocker) ?? [] }
    var obstacles: Devices { showsDesktopScreen ? [] : probe.grabbed.subtracting(lockersGrabs) }

    /// True if the desktop's screen is active, and may be locked. Only the keyboard must be grabbed, because some
    /// desktops release the pointer while they ask for the password.
    var showsDesktopScreen: Bool {
        desktop?.isActive == true && probe.grabbed.contains(.keyboard) && !isDesktopSwitchedOff
    }

    /// True if the desktop's screen is active, or the desktop holds both grabs. A desktop that is starting its lock
    /// screen takes the grabs well before it reports being active.
    var isDesktopLocking: Bool { showsDesktopScreen || desktop?.pid.map { $0 == ledger?.holderOfBoth?.pid } == true }

    /// True if the desktop's screen is active and shows a sign of a real lock: its helper's window, or LockedHint on a
    /// desktop that sets the hint only when locked.
    func showsDesktopLock(isHintUp: Bool) -> Bool {
        guard showsDesktopScreen, let profile = desktop?.profile else { return false }
        let names = visibleWindows.compactMap { $0.overrideRedirect?.client.processName }
        return names.contains(where: profile.isHelper) || (isHintUp && profile.quirks.contains(.hintsOnlyWhenLocked))
    }

    /// The desktop's lock screen as a `Locker`. If no window of it is on top, the value is built from the desktop's
    /// profile, because GNOME's lock screen has no window of its own.
    var desktopsLocker: Locker? {
        guard let desktop else { return nil }
        if let locker = lockerOnTop, locker.client.pid == desktop.pid, locker.isResident { return locker }
        let name = desktop.profile.name
        return Locker(client: XClient(id: 0, pid: desktop.pid, processName: name), names: [name])
    }

    /// True under a lock screen that survives a crash by its own means, and so needs no shield.
    var isSelfGuarded: Bool {
        !isDesktopSwitchedOff && (showsDesktopScreen ? desktopsLocker : lockerOnTop)?.has(.guardsItself) == true
    }

    func isOfLockCommand(_ client: XClient) -> Bool {
        client.job.map(jobs.contains) ?? false
    }

    func isLocker(_ client: XClient) -> Bool {
        isOfLockCommand(client) || configuration.recognize(client.processName) == .locker
    }

    func belongsToLocker(_ window: TopLevelWindow) -> Bool {
        guard let details = window.overrideRedirect else { return false }
        if let name = details.client.processName, LockerCatalog.lookalikes.contains(name) { return false }
        switch max(configuration.recognize(details.client.processName), configuration.recognize(details.className)) {
        case .locker: return true
        case .stranger where command(behindNameless: details.client) == nil: return isOfLockCommand(details.client)
        case .lockCommand, .stranger:
            return isOfLockCommand(details.client) || probe.screens.contains { $0.isCovered(byProgramOf: window) }
        }
    }

    /// Returns the run of the lock command that `client` may belong to, on a server that cannot name a client's
    /// process, such as X2Go's or TightVNC's. Only timing can tell there: a client that appears while the command runs,
    /// and has no grab in its way, may be the command's.
    private func command(behindNameless client: XClient) -> CommandRun? {
        guard !probe.namesProcesses, let attempt, let command = attempt.command, command.end == nil else { return nil }
        return ledger?.hasSeenAll(of: client) ?? attempt.refusedGrabs.isEmpty ? command : nil
    }

    func locker(behind client: XClient) -> Locker {
        let classes = visibleWindows.compactMap { $0.overrideRedirect }
            .filter { $0.client.isSameConnection(as: client) }.compactMap { $0.className }
        var client = client
        client.job = client.job ?? command(behindNameless: client)?.job
        return Locker(client: client, names: ([client.processName].compactMap { $0 } + classes).map { $0.lowercased() })
    }

    /// True if `locker` has blanked the screen without locking it, so that any key opens the desk. xscreensaver looks
    /// the same in both cases.
    func hasOnlyBlanked(_ locker: Locker) -> Bool {
        if locker.has(.tellsWhetherLocked) { return probe.isXScreenSaverLocked == false }
        return isDesktopSwitchedOff && locker.isResident
    }

    /// The locker whose window is on top, whether or not it has locked.
    var lockerOnTop: Locker? {
        for screen in probe.screens {
            for window in screen.windows where window.isViewable {
                if belongsToLocker(window), let client = window.overrideRedirect?.client {
                    let locker = locker(behind: client)
                    // xtrlock's window is one pixel, so any size counts. A resident locker may keep small windows all
                    // day, so its window must be as large as a monitor.
                    if !locker.isResident || screen.isMonitorSized(window) { return locker }
                } else if screen.isCovered(by: [window]) {
                    break
                }
            }
        }
        return nil
    }

    /// The locker that appears to have locked: its window is on top and both grabs are held. This is no proof, because
    /// a menu may be what holds the grabs.
    var lockScreen: Locker? {
        guard probe.grabbed == .both, let locker = lockerOnTop, !hasOnlyBlanked(locker) else { return nil }
        // The windows of a desktop's screensaver are no evidence while the screensaver can be asked over D-Bus.
        return locker.isResident && desktop?.pid != nil && !locker.has(.tellsWhetherLocked) ? nil : locker
    }

    /// True if `window` is a locker's, or may be. A program whose override-redirect windows cover the screen may be a
    /// locker that xlull does not know.
    func mayBeLockScreen(_ window: TopLevelWindow, on screen: DisplayProbe.Screen) -> Bool {
        belongsToLocker(window)
            || (window.overrideRedirect?.isLaunchers == false && screen.isCovered(byProgramOf: window))
    }

    var possibleLockScreens: [TopLevelWindow] {
        probe.screens.flatMap { screen in screen.windows.filter { $0.isViewable && mayBeLockScreen($0, on: screen) } }
    }

    /// True if a program that xlull cannot name may have locked since the command started.
    var mayHaveLockedUnnamed: Bool {
        guard probe.grabbed == .both else { return false }
        guard let ledger else { return possibleLockScreens.contains { !belongsToLocker($0) } && lockerOnTop == nil }
        let owners = possibleLockScreens.compactMap { $0.overrideRedirect?.client }
        return ledger.holderOfBoth.map { holder in owners.contains { $0.id == holder.id } } ?? false
    }

    /// True if a lock screen may hold the keyboard. A locker is ruled out if the witness shows that it is still waiting
    /// for the keyboard.
    var mayShowAnothersLock: Bool {
        possibleLockScreens.contains { window in
            // A log-out dialog covers the screen too, and takes only the keyboard.
            guard let client = window.overrideRedirect?.client, belongsToLocker(window) || obstacles == .both else {
                return false
            }
            let locker = locker(behind: client)
            let holder = ledger?.holder(of: .keyboard)
            // A desktop's screensaver keeps small windows all day, also when it is not locking.
            let isAsleep = locker.isResident && lockerOnTop == nil && !window.mayHoldKeyboard
            let isOutOfIt = (isAsleep || ledger?.hasSeenAll(of: client) == true) && holder?.id != client.id
            return !isOutOfIt && !hasOnlyBlanked(locker)
        }
    }

    /// The override-redirect windows that show, and may come with a grab: menus, launchers, bars and blank screens.
    var popups: [TopLevelWindow] {
        visibleWindows.filter { window in
            guard let details = window.overrideRedirect, window.paintedArea > 1 else { return false }
            if belongsToLocker(window) { return hasOnlyBlanked(locker(behind: details.client)) }
            return details.role == .menu || details.role == .other
        }
    }

    /// True if the window manager would forget this window at a remap, and treat it as a new one.
    func isFragile(_ window: TopLevelWindow) -> Bool {
        window.isFrameless && !KnownManagers.hidingOnRequest.contains(probe.managerName)
    }

    var managerSwitchesUnderGrab: Bool { KnownManagers.switchingUnderGrab.contains(probe.managerName) }

    var showsLauncher: Bool { popups.contains { $0.overrideRedirect?.isLaunchers == true } }

    /// Returns the name of the program that holds the grab of `device`, if that can be told.
    func nameOfHolder(of device: Devices) -> String? {
        if let holder = ledger?.holder(of: device), !isLocker(holder) { return holder.processName }
        for screen in probe.screens {
            let suspect = screen.windows.first { window in
                guard window.isViewable, !belongsToLocker(window), let details = window.overrideRedirect else {
                    return false
                }
                return details.role == .menu || screen.isCovered(by: [window])
            }
            if let details = suspect?.overrideRedirect { return details.client.processName ?? details.className }
        }
        return nil
    }
}

extension DisplayProbe.Screen {
    /// True if `windows` cover the screen. Half its area is enough, because monitors of different sizes leave parts of
    /// the X screen unseen.
    func isCovered(by windows: [TopLevelWindow]) -> Bool {
        windows.reduce(0) { $0 + $1.paintedArea } >= area / 2
    }

    /// True if `window` and the other override-redirect windows of its client together cover the screen. A locker may
    /// have one window for each monitor.
    fileprivate func isCovered(byProgramOf window: TopLevelWindow) -> Bool {
        guard let client = window.overrideRedirect?.client.id, isMonitorSized(window) else { return false }
        return isCovered(by: windows.filter { $0.overrideRedirect?.client.id == client })
    }

    /// True if `window` is at least as large as the smallest monitor of a large multi-monitor screen.
    package func isMonitorSized(_ window: TopLevelWindow) -> Bool {
        window.paintedArea >= area / 16
    }
}

extension TopLevelWindow {
    fileprivate var paintedArea: Int { isViewable && overrideRedirect?.fill != .inputOnly ? area : 0 }
}

extension OverrideRedirect {
    fileprivate var isLaunchers: Bool {
        [client.processName, className].contains { $0.map(KnownLaunchers.contains) == true }
    }
}
