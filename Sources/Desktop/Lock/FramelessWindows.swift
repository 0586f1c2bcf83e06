import CX11
import IdleCore
import Linux

/// Remaps windows that have no frame. Under dwm and bspwm no window has one, and under Marco a window that draws its
/// own title bar has none. The window manager forgets such a window when it is unmapped, and treats it as new when it
/// is mapped again, so the layout and the focus have to be restored.
final class FramelessWindows {
    private struct Place: Equatable {
        let window: WindowID
        let x: Int16
        let y: Int16
    }

    private let connection: XConnection
    /// The windows that the window manager has yet to map again. During a drag, dwm drops the map request.
    private var stranded: [WindowID] = []
    private(set) var deadline: Instant?

    init(_ connection: XConnection) {
        self.connection = connection
    }

    /// Remaps `window`, and then activates `active`. `onceUnmapped` is called before the window is mapped again.
    func remap(_ window: WindowID, active: WindowID?, onceUnmapped: () -> Void) {
        guard stranded.isEmpty else { return }
        if KnownManagers.hidingOnRequest.contains(connection.managerName ?? "") {
            connection.askToSet(state: connection.atoms[.hidden], true, of: window)
            connection.awaitManager { !connection.isViewable(window) }
            onceUnmapped()
            connection.askToSet(state: connection.atoms[.hidden], false, of: window)
            connection.awaitManager { connection.isViewable(window) }
        } else {
            let above = connection.stackingOrder.drop { $0 != window }.dropFirst()
            PlacementRestorer(connection: connection).keepPlaces(of: [window]) { window in
                keepingTiles { remapThroughManager([window], onceUnmapped: onceUnmapped) }
            }
            if stranded.isEmpty { raise(Array(above), over: window) }
        }
        // `active` is activated even if it seems active already, because Marco may have focused the remapped window
        // without having announced that yet.
        guard stranded.isEmpty, let active else { return }
        // dwm ignores a request to activate a window, and follows only the pointer.
        connection.announcePointer(in: active)
        connection.activate(active)
        connection.awaitManager { connection.activeWindow == active }
    }

    /// Marco ignores requests to restack, but raises a window when it activates that window.
    private func raise(_ others: [WindowID], over window: WindowID) {
        func below() -> [WindowID] { connection.stackingOrder.prefix { $0 != window } }
        let sunken = others.filter(below().contains).filter(connection.isViewable)
        guard let last = sunken.last else { return }
        sunken.forEach(connection.activate)
        // An activated program takes the focus itself, perhaps late. The server ignores that only if the focus has
        // moved on in a later millisecond, so the next activation must not come in the same one.
        connection.awaitManager { !below().contains(last) }
        Clocks.pause(for: .milliseconds(2))
    }

    /// Maps the stranded windows once the manager has noticed that they were unmapped.
    func rescueIfDue() {
        guard Instant.now.hasReached(deadline), !connection.isStalled else { return }
        stranded.removeAll { window in
            guard connection.exists(window), !connection.isViewable(window) else { return true }
            let state = connection.property(.wmState, of: window)?.numbers.first.map(Int32.init(truncatingIfNeeded:))
            if state ?? WithdrawnState == WithdrawnState { xcb_map_window(connection.xcb, window) }
            return state != NormalState
        }
        deadline = stranded.isEmpty ? nil : .now + XConnection.managerPatience
    }

    /// Runs `remap`, and then restores the order of the tiles by remapping the windows that have moved. A tiling window
    /// manager puts a new window at the head of its list, so the last of those windows is remapped first.
    private func keepingTiles(_ remap: () -> Void) {
        let before = places()
        remap()
        let after = places()
        let moved = before.filter { !after.contains($0) }.sorted { ($0.x, $0.y) > ($1.x, $1.y) }
        if stranded.isEmpty { remapThroughManager(moved.map { $0.window }) }
    }

    private func remapThroughManager(_ windows: [WindowID], onceUnmapped: () -> Void = {}) {
        connection.whileOthersWait {
            for window in windows where connection.isViewable(window) {
                xcb_unmap_window(connection.xcb, window)
                xcb_map_window(connection.xcb, window)
                stranded.append(window)
            }
            onceUnmapped()
        }
        connection.awaitManager { stranded.allSatisfy(connection.isViewable) }
        stranded.removeAll(where: connection.isViewable)
        deadline = stranded.isEmpty ? nil : .now + XConnection.managerPatience
    }

    private func places() -> [Place] {
        let windows = connection.reply(to: connection.queryTree(of: connection.rootID))?.children ?? []
        let cookies = windows.map { ($0, connection.getProperty(.wmState, of: $0), connection.getGeometry(of: $0)) }
        return cookies.compactMap { window, stateCookie, geometryCookie in
            let isManaged = connection.reply(to: stateCookie) != nil
            guard let geometry = connection.reply(to: geometryCookie), isManaged else { return nil }
            return Place(window: window, x: geometry.x, y: geometry.y)
        }
    }
}
