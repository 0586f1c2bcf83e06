import CX11
import IdleCore
import Linux

/// The part of `DesktopAdapter` that deals with other programs' windows: their events, and the core's orders for them.
final class ProtectedWindows {
    /// The number of windows above which a batch needs special handling. Each time a window is mapped or unmapped, the
    /// server walks through the other windows, and for a larger batch that walk would take most of the time.
    private static let crowd = 256

    let covers: Covers
    let watcher: WindowWatcher
    let grabs: CoveredGrabs
    let repaints: Repaints
    private let connection: XConnection
    private let thumbnails: Thumbnails
    /// Orders that wait for a stalled server.
    private var deferred: [WindowEffect] = []
    /// The menus that have yet to be unmapped. They are already covered, so a large number of them can be spread over
    /// several turns of the loop.
    private var menusToClose: [WindowID] = []

    init(_ connection: XConnection, breaker: GrabBreaker, jobOf: @escaping (Process) -> JobID?) {
        self.connection = connection
        covers = Covers(connection)
        watcher = WindowWatcher(connection, covers: covers, jobOf: jobOf)
        grabs = CoveredGrabs(connection, covers: covers, breaker: breaker)
        thumbnails = Thumbnails(connection)
        repaints = Repaints(connection)
    }

    var hasDeferredOrders: Bool { !deferred.isEmpty }
    var deadline: Instant? {
        .earliest(thumbnails.endAt, repaints.deadline, grabs.deadline, menusToClose.isEmpty ? nil : .now)
    }

    func setWantsProcesses(_ isWanted: Bool) {
        if isWanted, !watcher.wantsProcesses, watcher.isOn { deferred.append(.watch(true)) }
        watcher.wantsProcesses = isWanted
    }

    /// Carries out an order. If a stall cuts the order short, it is carried out again after the stall, and later orders
    /// wait behind it.
    func perform(_ order: WindowEffect) -> [Event] {
        let isInTurn = deferred.isEmpty && !connection.isStalled
        let seen = isInTurn ? carryOut(order) : []
        if !isInTurn || connection.isStalled { deferred.append(order) }
        return order == .watch(true) ? [.windowsSeen(seen)] : []
    }

    func performDeferred() -> [Event] {
        let orders = deferred
        deferred = []
        return orders.flatMap(perform)
    }

    func notice(_ event: XEvent) -> [Event] {
        watcher.notice(event)
        Selections(connection: connection).notice(event)
        grabs.notice(event)
        return covers.notice(event, addressee: grabs.addressee).map { [.coverClicked($0)] } ?? []
    }

    /// Finishes pending work, and returns the window changes that the X events so far add up to.
    func takeChanges() -> [Event] {
        covers.hideNewTitles()
        thumbnails.finishIfDue()
        repaints.finishIfDue()
        closeSomeMenus()
        return watcher.takeChanges()
    }

    /// Returns the watched windows that a key or a button would go to at present.
    func recipients(ofKey isKey: Bool) -> [WindowID] {
        connection.recipients(ofKey: isKey).filter(watcher.contains)
    }

    /// Unmaps at most `crowd` of the menus that are waiting. Unmapping a menu also ends its grab.
    private func closeSomeMenus() {
        guard !connection.isStalled else { return }
        for menu in menusToClose.suffix(Self.crowd) where covers.contains(menu) {
            XUnmapWindow(connection.display, Window(menu))
        }
        menusToClose.removeLast(min(menusToClose.count, Self.crowd))
    }

    /// Carries out an order. Returns the descriptions of all windows for `.watch(true)`, and nothing for other orders.
    private func carryOut(_ order: WindowEffect) -> [WindowInfo] {
        switch order {
        case .watch(true): return watcher.start()
        case .watch(false): watcher.stop()
        case .cover(let list):
            let new = list.map { $0.window }.filter { !covers.isFinished($0) }
            if new.count > Self.crowd {
                connection.withPointerPinned { covers.cover(list) }
            } else {
                covers.cover(list)
            }
            thumbnails.replace(of: new.filter(covers.isFinished))
            repaints.schedule(new)
        case .uncover(let windows):
            thumbnails.finish()
            covers.uncover(windows)
            repaints.schedule(windows)
        case .closeMenus(let menus):
            menusToClose += menus
            closeSomeMenus()
        case .endGrabs(let windows): grabs.end(heldBy: windows)
        case .askToClose(let window): connection.askToClose(window)
        case .activate(let window): connection.activate(window)
        case .emptySelections(let windows): Selections(connection: connection).empty(ownedWith: windows)
        case .noteMatchedTitles(let titles, let window): connection.set(.matchedTitles, of: window, toTexts: titles)
        case .noteHeldUnder(let names, let window): connection.set(.heldUnder, of: window, toTexts: names)
        case .noteSealedRules(let names): connection.set(.sealedRules, of: connection.rootID, toTexts: names)
        }
        return []
    }
}
