import CX11
import IdleCore
import Linux

/// The daemon's whole view of the X server: its events become the core's, and the core's orders become requests.
package final class DesktopAdapter {
    package let connection: Connection
    package let activity: Activity
    package let covers: Covers
    /// The job that a process belongs to, and whether that job is a lock command.
    package var jobOf: (Process) -> (id: JobID, isLocker: Bool)? = { _ in nil }

    private let watcher: WindowWatcher
    private var configuration = Configuration()
    /// Once found, it stays the lock screen if another window comes above it, or the screen grows.
    private var lockWindow: WindowID?
    /// Orders that wait for a stalled server.
    private var deferred: [DesktopEffect] = []

    package init(_ connection: Connection) throws(DisplayError) {
        self.connection = connection
        activity = try Activity(connection)
        covers = Covers(connection)
        watcher = WindowWatcher(connection)
        connection.ignoreServerGrabs()
        XScreenSaverSelectInput(connection.display, connection.root, UInt(ScreenSaverNotifyMask))
    }

    /// Puts back the titles that a daemon left hidden when it was killed.
    package func tidyUp() {
        Titles(connection: connection).revealLeftovers()
    }

    package func configure(_ configuration: Configuration) {
        self.configuration = configuration
        activity.rawInput.ignore(devices: configuration.ignoredDevices)
        let wantsPids = configuration.rules.contains {
            $0.matches.contains { if case .pid = $0 { true } else { false } }
        }
        let isNew = wantsPids && !watcher.wantsPids
        watcher.wantsPids = wantsPids
        if isNew, watcher.isOn { deferred.append(.watchWindows(true)) }
    }

    /// Carries an order out, and returns its answer if it has one. An answer always comes, even from a stalled server.
    package func perform(_ effect: DesktopEffect) -> Event? {
        switch effect {
        case .listen(let hearing): activity.rawInput.listen(hearing)
        case .probeKeyboard: return .keyboardProbed(probeKeyboard())
        case .sendEscape: sendEscape()
        case .endLockScreen(let forcibly): endLockScreen(forcibly: forcibly)
        case .findInhibitors: return .inhibitorsFound(connection.inhibitors(under: configuration))
        case .watchWindows, .cover, .uncover, .dismissPopup, .askToClose, .emptySelections:
            let isInTurn = deferred.isEmpty && !connection.isStalled
            let answer = isInTurn ? performOnWindows(effect) : nil
            if !isInTurn || connection.isStalled { deferred.append(effect) }
            return effect == .watchWindows(true) ? answer ?? .windowsSeen([]) : nil
        }
        return nil
    }

    private func performOnWindows(_ effect: DesktopEffect) -> Event? {
        switch effect {
        case .watchWindows(true): return .windowsSeen(watcher.start())
        case .watchWindows(false): watcher.stop()
        case .cover(let list): covers.cover(list)
        case .uncover(let windows): covers.uncover(windows)
        case .dismissPopup(let popup): connection.dismiss(popup: popup)
        case .askToClose(let window): connection.askToClose(window)
        case .emptySelections(let windows): connection.emptySelections(ownedWith: windows)
        case .listen, .probeKeyboard, .sendEscape, .endLockScreen, .findInhibitors: break
        }
        return nil
    }

    /// What has happened on the display. Nil once nothing is queued, and it is safe to sleep.
    package func takeEvents() -> [Event]? {
        var events: [Event] = []
        var isQuiet = true
        if connection.hasRecovered() || (!deferred.isEmpty && !connection.isStalled) {
            let orders = deferred
            (deferred, isQuiet) = ([], false)
            events += orders.compactMap(perform)
        }
        let queued = activity.rawInput.takeQueued { event in
            if event.type == activity.saverEvent {
                events += saverChanged(event)
                return
            }
            watcher.notice(event)
            if let window = covers.notice(event) { events.append(.coverClicked(window)) }
        }
        let heard = queued ?? []
        covers.hideNewTitles()
        events = heard.map { .inputHeard($0.input) } + watcher.takeChanges() + heard.flatMap(windowsUsed) + events
        return isQuiet && queued == nil && events.isEmpty ? nil : events
    }

    private func windowsUsed(by heard: RawInput.Heard) -> [Event] {
        guard heard.input == .press, configuration.hasWindowTimeouts else { return [] }
        return connection.recipients(ofKey: heard.isKey).filter(watcher.contains).map { .windowUsed($0) }
    }

    private func saverChanged(_ event: XEvent) -> [Event] {
        let notice = withUnsafeBytes(of: event) { $0.load(as: XScreenSaverNotifyEvent.self) }
        guard notice.state == ScreenSaverOn, notice.send_event == 0 else { return [] }
        // The server's own timeout may be one that `xset s` has shortened since it was last read.
        if notice.forced == 0 {
            return configuration.followsServer ? activity.read().map { [.idleSampled($0)] } ?? [] : []
        }
        // Turning the monitor off forces the saver on too, and is no request for a lock.
        var (level, isEnabled, first, error): (CARD16, BOOL, Int32, Int32) = (0, 0, 0, 0)
        if connection.isAnswering(), DPMSQueryExtension(connection.display, &first, &error) != 0 {
            DPMSInfo(connection.display, &level, &isEnabled)
        }
        return isEnabled == 0 || Int32(level) == DPMSModeOn ? [.lockDemanded(.screensaver)] : []
    }

    private var probe: LockProbe {
        LockProbe(connection: connection, configuration: configuration) { [jobOf] in
            jobOf($0).flatMap { $0.isLocker ? $0.id : nil }
        }
    }

    private func probeKeyboard() -> Grab {
        covers.releaseGrabs()
        guard let isGrabbed = probe.isKeyboardGrabbed() else { return .unknown }
        guard isGrabbed else { return .free }
        let screen = lockWindow.flatMap(probe.stillShowing) ?? probe.lockScreen()
        lockWindow = screen?.window
        if let screen { return .lockScreen(job: screen.process.flatMap(jobOf)?.id) }
        // The locker may have ended between the two questions.
        return probe.isKeyboardGrabbed().map { $0 ? .held : .free } ?? .unknown
    }

    private func endLockScreen(forcibly: Bool) {
        guard !connection.isStalled, let screen = lockWindow.flatMap(probe.stillShowing) else { return }
        guard !screen.names.contains(where: KnownLockers.isResident) else { return }
        if !forcibly, let process = screen.process, process.isRunning, configuration.isLocker(named: process.name),
            process.terminate()
        {
            return
        }
        // A setuid locker takes no signal, and the server knows one that has forked by its parent's pid.
        XKillClient(connection.display, XID(screen.window))
    }

    /// Escape closes menus of every toolkit, where unmapping them and moving the focus do not.
    private func sendEscape() {
        guard connection.isAnswering() else { return }
        let key = XKeysymToKeycode(connection.display, KeySym(XK_Escape))
        activity.rawInput.whileDeaf {
            connection.fakeTap(ofKey: key)
            _ = connection.isAnswering()
        }
    }
}
