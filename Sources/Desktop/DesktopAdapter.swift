import CX11
import IdleCore
import Linux

/// The daemon's whole view of the X server. It turns X events into the core's events, and the core's orders
/// into X requests.
package final class DesktopAdapter {
    package static let lossWithoutRecord: String =
        "xlull cannot tell whose a grab is: a lock is confirmed only once a locker's window has been on top for 5 s"

    private let connection: XConnection
    package let activity: Activity

    private let saver: SaverWatch?
    private let windows: ProtectedWindows
    private let shield: ShieldWindows
    private let breaker: GrabBreaker
    private let witness: GrabWitness?
    private var prober: DisplayProber
    private var stalledFrames: StalledFrames
    private var displayWatch: EventLoop.Watch?
    private var witnessWatch: EventLoop.Watch?
    private var interests = DesktopInterests()
    private var isPredecessorToEnd = false
    /// A callback that gets the connection's descriptor, once the keeper should hold this connection.
    package var handOver: (Int32) -> Void = { _ in }

    /// `jobOf` tells which job a process belongs to.
    package init(_ connection: XConnection, on loop: EventLoop, jobOf: @escaping (Process) -> JobID?)
        throws(DisplayError)
    {
        self.connection = connection
        // A successor must not take its own start for input.
        activity = try Activity(connection, lastHeard: Instant(sinceBoot: .zero))
        saver = activity.saverEvent.map { SaverWatch(connection, noticeType: $0, on: loop) }
        breaker = GrabBreaker(connection)
        windows = ProtectedWindows(connection, breaker: breaker, jobOf: jobOf)
        shield = ShieldWindows(connection)
        stalledFrames = StalledFrames(connection)
        witness = GrabWitness(connection, clients: ClientDirectory(connection, jobOf: jobOf))
        prober = DisplayProber(
            connection, clients: ClientDirectory(connection, jobOf: jobOf), isShield: shield.contains)
        displayWatch = loop.watch(connection.descriptor)
        witnessWatch = witness.map { loop.watch($0.recorder.descriptor) }
        connection.ignoreServerGrabs()
    }

    package var canWitness: Bool { witness != nil }
    package var serverPid: Int? { connection.serverPid }
    package var covers: Covers { windows.covers }
    /// The time at which `takeEvents` must be called even if no event has arrived.
    package var deadline: Instant? {
        connection.isStalled ? nil : .earliest(windows.deadline, breaker.deadline, activity.deadline)
    }
    /// The names of the sealed rules that an earlier daemon left on the root window.
    package var sealedRules: [String] { connection.sealedRules }

    package var hasLostConnection: Bool { connection.isLost }

    /// Lets a `--lock` that found no daemon finish, so that this daemon finds its lock screen alone. A successor
    /// does not wait, because the keeper holds its predecessor's covers for only a few seconds.
    package func awaitEndOfTurn() {
        if connection.predecessor == nil { _ = connection.awaitEndOfTurn() }
    }

    /// Hands the connection to the keeper, and restores the titles that a killed daemon left hidden. A daemon that
    /// inherits nothing calls this method. A successor does the same when it ends its predecessor's connection.
    package func tidyUp() {
        handOver(connection.descriptor)
        covers.revealLeftoverTitles()
    }

    /// Finishes what must not be left undone at the daemon's exit.
    package func finish() {
        windows.repaints.finish()
    }

    package func announceDaemon() {
        connection.announceDaemon()
    }

    /// Carries out an order, and returns the events that answer it. An answer that the core waits for is returned even
    /// if the server has stalled.
    package func perform(_ effect: DesktopEffect) -> [Event] {
        switch effect {
        case .setInterests(let new): setInterests(new)
        case .selectInput(let selection): activity.select(selection)
        case .sampleIdle: return activity.sample().map { [.idleSampled($0)] } ?? []
        case .markIdle(let time): activity.mark(idleTime: time)
        case .wakeScreen:
            guard saver?.wakeScreen() == true else { break }
            activity.excuseCounter()
            return [.screenWoken]
        case .findInhibitors:
            return [.desktopInspected(connection.inhibitorFacts(fullscreenWindows: interests.fullscreenWindows))]
        case .suspendSaver(let isOn):
            if saver != nil { XScreenSaverSuspend(connection.display, isOn ? 1 : 0) }
            if !isOn { activity.excuseCounter() }
        case .findResetSuspects: return [.resetSuspectsFound(connection.resetSuspects())]
        case .findWindowsUnderPointer: return [.pointerFound(over: windows.recipients(ofKey: false))]
        case .probeDisplay(let depth): return probe(depth)
        case .witnessGrabs(true):
            breaker.focusAtLock = GrabBreaker.Focus(connection)
            witness?.start()
        case .witnessGrabs(false):
            breaker.focusAtLock = nil
            witness?.stop()
        case .sendEscape: activity.unheard(connection.sendEscape)
        case .nudgePointer: activity.unheard(breaker.nudgePointer)
        case .redraw(let windows): stalledFrames.redraw(windows)
        case .interruptManager(let frame): connection.interruptManager(through: frame)
        case .breakGrabs(let devices, let windows):
            breaker.breakGrabs(devices, trying: windows) { _ in shield.takeFreeGrabs() }
        case .shield(let plan?): shield.show(plan)
        case .repeatActivation: shield.focus?.wasActivationAsked = true
        case .shield(nil): shield.remove()
        case .disconnectOwner(let window): XKillClient(connection.display, XID(window))
        case .markExit: connection.markExit()
        case .endPredecessor:
            isPredecessorToEnd = true
            return endPredecessorIfDue()
        case .windows(let order): return windows.perform(order)
        case .sync: return [.serverSynced(didAnswer: !windows.hasDeferredOrders && connection.isAnswering())]
        }
        return []
    }

    /// Returns the events that have happened on the display. Returns nil once nothing is queued, which means that the
    /// loop may sleep.
    package func takeEvents() -> [Event]? {
        let hasRecovered = connection.hasRecovered()
        // The next two calls wait for replies, which can queue events, so they run before the queue is read.
        if Instant.now.hasReached(breaker.deadline) { activity.unheard(breaker.finishWhatIsDue) }
        windows.grabs.advance()
        let isBehind = windows.hasDeferredOrders && !connection.isStalled
        // The results of the deferred orders come first, because they are older than any event that is taken below.
        var events = (isBehind ? windows.performDeferred() : []) + endPredecessorIfDue()
        let witnessed = takeWitnessed()
        var notices: [Event] = []
        var hasDisplayChanged = hasRecovered
        // The core examines every window once for each batch of events, so the batch grows with the number of windows.
        let queued = activity.takeQueued(extra: windows.watcher.count) { event in
            notices += notice(event)
            stalledFrames.notice(event)
            if shield.notice(event) { hasDisplayChanged = true }
        }
        if shield.isUp, covers.mayHoldKeyboard {
            // A key has reached the shield, so no locker holds the keyboard. The key has activated a passive grab,
            // which must be released so that the next locker can grab the keyboard.
            covers.releaseGrabs()
            hasDisplayChanged = true
        }
        let heard = queued ?? []
        let saverRequests = saver?.takeRequests()
        notices += (saverRequests ?? []).map { .saverActivated($0) }
        events += (witnessed ?? []) + heard.map { .inputHeard($0.input) }
        events += windows.takeChanges() + heard.flatMap(windowsUsed) + notices
        if witness?.takeKeyboardGrant() == true { events.append(.keyboardGranted) }
        if hasDisplayChanged { events.append(.displayChanged) }
        if connection.isLost, displayWatch.take() != nil { events.append(.terminated(.displayClosed)) }
        // Any call that waited for a reply may have queued more events, so the caller has to ask again.
        let hasReadAnything = witnessed != nil || queued != nil || saverRequests != nil
        return isBehind || hasReadAnything || !events.isEmpty ? events : nil
    }

    /// Ends the predecessor's connection, if the core has ordered that. After a stall, this step waits until the
    /// deferred orders have put the covers up.
    private func endPredecessorIfDue() -> [Event] {
        guard isPredecessorToEnd, !connection.isStalled, !windows.hasDeferredOrders else { return [] }
        guard connection.predecessor != nil else {
            isPredecessorToEnd = false
            tidyUp()
            return []
        }
        let hasClaim = connection.replacePredecessor {
            handOver(connection.descriptor)
        } takeGrabs: {
            covers.raiseKeyGrabsAgain()
            shield.raiseKeyGrabsAgain()
        }
        guard connection.predecessor == nil || !hasClaim else { return [] }
        isPredecessorToEnd = false
        guard hasClaim else { return [.terminated(.displayClosed)] }
        // The predecessor's XScreenSaverSuspend has ended, which resets the idle counter. Its grabs of the keyboard and
        // the pointer have ended too.
        activity.excuseCounter()
        covers.revealLeftoverTitles()
        return [.displayChanged]
    }

    /// Probes the display. The witness's reports are taken first, so that none of them is newer than the probe.
    private func probe(_ depth: DisplayProbe.Depth) -> [Event] {
        if depth == .topIfAnothersGrab, !covers.keys.isKeyboardAnothers { return [] }
        covers.releaseGrabs()
        let witnessed = takeWitnessed() ?? []
        var probe = prober.probe(
            shield.isUp && depth == .windowsIfGrabbed ? .windows : depth, changed: shield.changed,
            lastGrantee: witness?.lastGrantee)
        if probe != nil { shield.forgetChanges() }
        probe?.wasKeyboardReleased = shield.takeKeyboardRelease()
        return witnessed + [.displayProbed(probe)]
    }

    private func takeWitnessed() -> [Event]? {
        guard let witness, witnessWatch != nil else { return nil }
        defer { if witness.recorder.isLost { witnessWatch = nil } }
        return witness.takeReports().map { $0.isEmpty ? [] : [.grabsWitnessed($0)] }
    }

    private func setInterests(_ new: DesktopInterests) {
        if new.keepsServerFromBlanking != interests.keepsServerFromBlanking {
            saver?.setKeepsFromBlanking(new.keepsServerFromBlanking)
        }
        interests = new
        windows.setWantsProcesses(new.wantsProcesses)
        activity.rawInput.ignore(devices: new.ignoredDevices)
    }

    private func notice(_ event: XEvent) -> [Event] {
        if connection.noticeXScreenSaverChange(event) { return [.xscreensaverChanged] }
        guard let meaning = saver?.meaning(of: event) else { return windows.notice(event) }
        if case .saverReset = meaning { activity.excuseCounter() }
        return [meaning]
    }

    private func windowsUsed(by heard: RawInput.Heard) -> [Event] {
        guard heard.input == .press, interests.wantsWindowUse else { return [] }
        return windows.recipients(ofKey: heard.isKey).map { .windowUsed($0) }
    }
}
