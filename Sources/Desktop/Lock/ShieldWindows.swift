import CX11
import IdleCore

/// The shield: a black window on every screen. It belongs to the connection, so it goes if xlull is killed.
final class ShieldWindows {
    private struct Panel {
        let root: WindowID
        let window: Window
        /// The screen's, when it was last asked.
        var size: (width: Int, height: Int)
    }

    /// With full alpha, for a window that has any. The server cuts it to the window's depth.
    private static let black: UInt = 0xff00_0000
    /// A compositor keeps a copy of all of the window, so it cannot be as large as any screen could become.
    private static let largestSpareSize = 8192

    private let connection: XConnection
    private let keys: KeyBlocker
    private var panels: [Panel] = []
    /// By the notification that each lies in.
    private var notificationCovers: [WindowID: Window] = [:]
    /// Nil while the shield is down.
    var focus: ShieldFocus?
    private var holdsGrabs = false
    private var wasKeyboardReleased = false
    private var changed: Set<WindowID> = []

    init(_ connection: XConnection) {
        self.connection = connection
        keys = KeyBlocker(connection)
    }

    var isUp: Bool { !panels.isEmpty }

    func contains(_ window: WindowID) -> Bool {
        panels.contains { $0.window == Window(window) }
    }

    /// The other clients' windows that have come, gone or moved since the last call.
    func takeChanged() -> Set<WindowID> {
        defer { changed = [] }
        return changed
    }

    /// When it returns, the server has carried it out, or has stalled.
    func show(_ plan: ShieldPlan) {
        if !isUp {
            focus = ShieldFocus(connection)
            panels = connection.roots.enumerated().map(makePanel)
        }
        for window in plan.raised { XRaiseWindow(connection.display, Window(window)) }
        for index in panels.indices {
            panels[index].size = connection.size(of: panels[index].root) ?? panels[index].size
            place(panels[index], under: plan.under.dropFirst(index).first ?? nil, isSeeThrough: plan.isSeeThrough)
        }
        // The focus alone would leave the window manager's bindings working. The newest passive grab wins, and a
        // manager may have made its own again since the last time.
        keys.raise(onRoots: connection.roots)
        if plan.takesFocus, let panel = panels.first(where: { $0.root == connection.rootID }) {
            focus?.take(for: panel.window)
        } else {
            focus?.giveBack()
        }
        if plan.holdsGrabs { takeFreeGrabs() } else { releaseGrabs() }
        cover(notifications: plan.coveredNotifications)
        _ = connection.isAnswering()
    }

    func remove() {
        guard isUp else { return }
        releaseGrabs()
        cover(notifications: [])
        focus?.leave { [connection, keys, panels] in
            for panel in panels {
                keys.lower(on: panel.root)
                connection.selectEvents(0, onRoot: panel.root, for: .shield)
                XDestroyWindow(connection.display, panel.window)
            }
        }
        focus = nil
        panels = []
        wasKeyboardReleased = false
        _ = connection.isAnswering()
    }

    /// For grabs that a dead daemon's were in the way of.
    func raiseKeyGrabsAgain() {
        if isUp { keys.raise(onRoots: connection.roots) }
    }

    /// Returns whether the event calls for a probe.
    func notice(_ event: XEvent) -> Bool {
        guard isUp else { return false }
        focus?.notice(event)
        switch event.type {
        case FocusIn, FocusOut:
            guard event.xfocus.mode == NotifyUngrab, event.xany.send_event == 0 else { return false }
            wasKeyboardReleased = true
            return true
        case CreateNotify, MapNotify, UnmapNotify, ConfigureNotify, CirculateNotify, DestroyNotify:
            // All of these name their subject in the same place.
            let subject = WindowID(truncatingIfNeeded: event.xmap.window)
            if event.type == DestroyNotify { notificationCovers[subject] = nil }
            guard panels.contains(where: { Window($0.root) == event.xany.window }), !connection.isOurs(subject) else {
                return false
            }
            changed.insert(subject)
            return true
        default:
            return false
        }
    }

    /// Whether a grab of the keyboard has ended since the last call, also by events that are still queued.
    func takeKeyboardRelease() -> Bool {
        guard isUp else { return false }
        var event = XEvent()
        while XCheckMaskEvent(connection.display, FocusChangeMask, &event) != 0 { _ = notice(event) }
        defer { wasKeyboardReleased = false }
        return wasKeyboardReleased
    }

    private func makePanel(onScreen number: Int, root: WindowID) -> Panel {
        let display = connection.display
        var attributes = XSetWindowAttributes()
        attributes.background_pixel = XBlackPixel(display, Int32(number))
        attributes.override_redirect = 1
        attributes.event_mask = FocusChangeMask | EnterWindowMask
        // To select buttons would grab the pointer at each click, and keep a locker from it.
        attributes.do_not_propagate_mask = ButtonPressMask | ButtonReleaseMask | KeyPressMask | KeyReleaseMask
        let window = XCreateWindow(
            display, Window(root), -1, -1, 1, 1, 0, Int32(CopyFromParent), UInt32(InputOutput), nil,
            UInt(CWBackPixel | CWOverrideRedirect | CWEventMask | CWDontPropagate), &attributes)
        connection.nameOverlay(window, title: "xlull shield")
        // xfwm4 stops compositing for a window that fills the screen, and then xsecurelock's would be lost.
        connection.set(.bypassCompositor, of: WindowID(window), toNumbers: [2])
        // A compositor may otherwise dim it, as a window that is not the active one.
        connection.set(.opacity, of: WindowID(window), toNumbers: [.max])
        connection.selectEvents(
            SubstructureNotifyMask | StructureNotifyMask | FocusChangeMask, onRoot: root, for: .shield)
        let size = (Int(XDisplayWidth(display, Int32(number))), Int(XDisplayHeight(display, Int32(number))))
        return Panel(root: root, window: window, size: size)
    }

    private func place(_ panel: Panel, under neighbour: WindowID?, isSeeThrough: Bool) {
        // A screen that grows to twice its size shows nothing, even before the shield has followed it.
        func withSpare(_ length: Int) -> UInt32 { UInt32(max(length, min(2 * length, Self.largestSpareSize))) }
        if isSeeThrough {
            XMoveResizeWindow(connection.display, panel.window, -1, -1, 1, 1)
        } else {
            XMoveResizeWindow(
                connection.display, panel.window, 0, 0, withSpare(panel.size.width), withSpare(panel.size.height))
        }
        var changes = XWindowChanges()
        changes.sibling = Window(neighbour ?? 0)
        changes.stack_mode = neighbour == nil ? Above : Below
        let fields = neighbour == nil ? CWStackMode : CWStackMode | CWSibling
        XConfigureWindow(connection.display, panel.window, UInt32(fields), &changes)
        XMapWindow(connection.display, panel.window)
        guard !isSeeThrough, KnownManagers.paintingNewWindowsOnTop.contains(connection.managerName ?? "") else {
            return
        }
        XResizeWindow(connection.display, panel.window, withSpare(panel.size.width) + 1, withSpare(panel.size.height))
    }

    /// Returns those that it has now. While the shield is down, it takes none.
    @discardableResult
    func takeFreeGrabs() -> Devices {
        guard let panel = panels.first else { return [] }
        holdsGrabs = true
        return connection.grab(.both, on: WindowID(panel.window))
    }

    private func releaseGrabs() {
        guard holdsGrabs else { return }
        xcb_ungrab_keyboard(connection.xcb, 0)
        xcb_ungrab_pointer(connection.xcb, 0)
        holdsGrabs = false
    }

    /// Under a compositor a locker is not told that something lies over it, and a notification stays readable.
    private func cover(notifications: [WindowID]) {
        let wanted = Set(notifications)
        for (notification, cover) in notificationCovers where !wanted.contains(notification) {
            XDestroyWindow(connection.display, cover)
            notificationCovers[notification] = nil
        }
        for notification in notifications where notificationCovers[notification] == nil {
            let cover = connection.makeChild(of: notification, pixel: Self.black, size: XConnection.largestWindowSize)
            XMapWindow(connection.display, cover)
            notificationCovers[notification] = cover
        }
    }
}
