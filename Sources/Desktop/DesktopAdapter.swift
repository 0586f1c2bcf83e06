import CX11
import IdleCore
import Linux

/// The daemon's whole view of the X server: its events become the core's, and the core's orders become requests.
package final class DesktopAdapter {
    package let connection: XConnection
    package let activity: Activity
    package let covers: Covers

    private let watcher: WindowWatcher
    private let prober: DisplayProber
    private var interests = DesktopInterests()
    /// Orders that wait for a stalled server.
    private var deferred: [WindowEffect] = []

    /// `jobOf` tells which job a process belongs to.
    package init(_ connection: XConnection, jobOf: @escaping (Process) -> Job?) throws(DisplayError) {
        self.connection = connection
        activity = try Activity(connection)
        covers = Covers(connection)
        watcher = WindowWatcher(connection)
        prober = DisplayProber(connection: connection, jobOf: jobOf)
        connection.ignoreServerGrabs()
        XScreenSaverSelectInput(connection.display, connection.root, UInt(ScreenSaverNotifyMask))
    }

    /// Puts back the titles that a daemon left hidden when it was killed.
    package func tidyUp() {
        Titles(connection: connection).revealLeftovers()
    }

    /// Carries an order out, and returns its answer if it has one. An answer always comes, even from a stalled server.
    package func perform(_ effect: DesktopEffect) -> Event? {
        switch effect {
        case .setInterests(let new): setInterests(new)
        case .selectInput(let selection): activity.rawInput.select(selection)
        case .sampleIdle: return activity.sample().map { .idleSampled($0) }
        case .findInhibitors: return .desktopInspected(connection.inhibitorFacts())
        case .probeDisplay:
            covers.releaseGrabs()
            return .displayProbed(prober.probe())
        case .sendEscape: sendEscape()
        case .disconnectOwner(let window): XKillClient(connection.display, XID(window))
        case .windows(let order): return performInTurn(order)
        case .sync: return .serverSynced(didAnswer: deferred.isEmpty && connection.isAnswering())
        }
        return nil
    }

    /// What has happened on the display. Nil once nothing is queued, and it is safe to sleep.
    package func takeEvents() -> [Event]? {
        let hasRecovered = connection.hasRecovered()
        let isBehind = !deferred.isEmpty && !connection.isStalled
        // What these saw is older than any event that is taken below.
        let lateAnswers = isBehind ? performDeferred() : []
        var notices: [Event] = []
        let queued = activity.rawInput.takeQueued { notices += notice($0) }
        let heard = queued ?? []
        covers.hideNewTitles()
        var events = lateAnswers + heard.map { .inputHeard($0.input) }
        events += watcher.takeChanges() + heard.flatMap(windowsUsed) + notices
        // Whatever waited for a reply may have queued more events.
        let mayHaveMore = hasRecovered || isBehind || queued != nil
        return mayHaveMore || !events.isEmpty ? events : nil
    }

    private func setInterests(_ new: DesktopInterests) {
        if new.wantsPids, !interests.wantsPids, watcher.isOn { deferred.append(.watch(true)) }
        interests = new
        watcher.wantsPids = new.wantsPids
        activity.rawInput.ignore(devices: new.ignoredDevices)
    }

    private func performDeferred() -> [Event] {
        let orders = deferred
        deferred = []
        return orders.compactMap(performInTurn)
    }

    /// An order that a stall cuts short is carried out again afterwards, and those after it wait.
    private func performInTurn(_ order: WindowEffect) -> Event? {
        let isInTurn = deferred.isEmpty && !connection.isStalled
        let seen = isInTurn ? perform(order) : []
        if !isInTurn || connection.isStalled { deferred.append(order) }
        return order == .watch(true) ? .windowsSeen(seen) : nil
    }

    /// Returns the windows that it has looked at.
    private func perform(_ order: WindowEffect) -> [WindowInfo] {
        switch order {
        case .watch(true): return watcher.start()
        case .watch(false): watcher.stop()
        case .cover(let list): covers.cover(list)
        case .uncover(let windows): covers.uncover(windows)
        case .dismissPopup(let popup): connection.dismiss(popup: popup)
        case .askToClose(let window): connection.askToClose(window)
        case .emptySelections(let windows): connection.emptySelections(ownedWith: windows)
        }
        return []
    }

    private func notice(_ event: XEvent) -> [Event] {
        if event.type == activity.saverEvent {
            return activity.saverNotice(in: event).map { [.saverActivated($0)] } ?? []
        }
        watcher.notice(event)
        return covers.notice(event).map { [.coverClicked($0)] } ?? []
    }

    private func windowsUsed(by heard: RawInput.Heard) -> [Event] {
        guard heard.input == .press, interests.wantsWindowUse else { return [] }
        return connection.recipients(ofKey: heard.isKey).filter(watcher.contains).map { .windowUsed($0) }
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
