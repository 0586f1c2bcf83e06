import CX11
import IdleCore

/// The shield: a black window on every screen. The windows belong to the connection, so they go when it closes, as when
/// xlull is killed.
final class ShieldWindows {
    private struct Panel {
        let root: WindowID
        let window: Window
        /// The size of the screen when it was last queried.
        var size: (width: Int, height: Int)
    }

    /// Black with full alpha, in case the window has an alpha channel. The server truncates the pixel value to the
    /// window's depth.
    private static let black: UInt = 0xff00_0000
    /// The limit on the width and height to which the shield is oversized. A compositor keeps a copy of the whole
    /// window, so the shield cannot be as large as any screen could become.
    private static let largestSpareSize = 8192

    private let connection: XConnection
    private let keys: KeyBlocker
    private var panels: [Panel] = []
    /// The covers of notifications, keyed by the notification window that is each cover's parent.
    private var notificationCovers: [WindowID: Window] = [:]
    /// Nil while the shield is down.
    var focus: ShieldFocus?
    private var holdsGrabs = false
    private var wasKeyboardReleased = false
    /// The other clients' windows that have appeared, disappeared or moved since the last probe. It is nil if any
    /// window may have, because the events about them begin only when the shield goes up.
    private(set) var changed: Set<WindowID>?

    init(_ connection: XConnection) {
        self.connection = connection
        keys = KeyBlocker(connection)
    }

    var isUp: Bool { !panels.isEmpty }

    func contains(_ window: WindowID) -> Bool {
        panels.contains { $0.window == Window(window) }
    }

    /// Notes that the server has answered a probe, which has read the windows that had changed.
    func forgetChanges() {
        changed = []
    }

    /// Raises or updates the shield. On return, the server has either carried out the plan or stalled.
    func show(_ plan: ShieldPlan) {
        if !isUp {
            focus = ShieldFocus(connection)
            panels = connection.roots.enumerated().map(makePanel)
            changed = nil
        }
        for window in plan.raised { XRaiseWindow(connection.display, Window(window)) }
        for index in panels.indices {
            panels[index].size = connection.size(of: panels[index].root) ?? panels[index].size
            place(panels[index], under: plan.under.dropFirst(index).first ?? nil, isSeeThrough: plan.isSeeThrough)
        }
        // Taking the focus alone would leave the window manager's key bindings working. The keys are grabbed each time,
        // because the newest passive grab wins, and the manager may have renewed its own grabs since the last call.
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

    /// Makes the passive key grabs again, because a dead daemon's grabs may have blocked the first attempt.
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
            // All of these event types have the affected window at the same offset, so `xmap` can read it.
            let subject = WindowID(truncatingIfNeeded: event.xmap.window)
            if event.type == DestroyNotify { notificationCovers[subject] = nil }
            guard panels.contains(where: { Window($0.root) == event.xany.window }), !connection.isOurs(subject) else {
                return false
            }
            changed?.insert(subject)
            return true
        default:
            return false
        }
    }

    /// Returns true if a keyboard grab has ended since the last call. Focus events that are still queued count too.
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
        // Selecting button events would start an implicit pointer grab at each click, which would keep a locker from
        // grabbing the pointer.
        attributes.do_not_propagate_mask = ButtonPressMask | ButtonReleaseMask | KeyPressMask | KeyReleaseMask
        let window = XCreateWindow(
            display, Window(root), -1, -1, 1, 1, 0, Int32(CopyFromParent), UInt32(InputOutput), nil,
            UInt(CWBackPixel | CWOverrideRedirect | CWEventMask | CWDontPropagate), &attributes)
        connection.nameOverlay(window, title: "xlull shield")
        // The value 2 asks the compositor to keep compositing. Otherwise xfwm4 stops for a window that fills the
        // screen, and xsecurelock's window would then be lost.
        connection.set(.bypassCompositor, of: WindowID(window), toNumbers: [2])
        // A compositor may otherwise dim the shield as an inactive window.
        connection.set(.opacity, of: WindowID(window), toNumbers: [.max])
        connection.selectEvents(
            SubstructureNotifyMask | StructureNotifyMask | FocusChangeMask, onRoot: root, for: .shield)
        let size = (Int(XDisplayWidth(display, Int32(number))), Int(XDisplayHeight(display, Int32(number))))
        return Panel(root: root, window: window, size: size)
    }

    private func place(_ panel: Panel, under neighbour: WindowID?, isSeeThrough: Bool) {
        // The shield is oversized, so that a screen that grows to twice its size reveals nothing, even before the
        // shield has been resized.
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

    /// Grabs whichever of the keyboard and the pointer is free, and returns the devices that the shield holds. Grabs
    /// nothing while the shield is down.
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

    /// Covers these notifications, and uncovers all others. Under a compositor a locker is not told that its window is
    /// obscured, so a notification on top of it would stay readable.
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
