import CX11
import IdleCore

extension XConnection {
    /// The EWMH source indication for a request that the user has made through a task bar or a pager.
    private static let fromPager = 2

    /// Sends `WM_DELETE_WINDOW`, as the window manager's close button does. A window that does not support that
    /// protocol stays open.
    func askToClose(_ window: WindowID) {
        guard property(.protocols, of: window)?.numbers.contains(UInt32(atoms[.deleteWindow])) == true else { return }
        var event = message(.protocols, about: window, value: Int(atoms[.deleteWindow]))
        XSendEvent(display, Window(window), 0, 0, &event)
    }

    /// Asks the window manager to activate a window, as a click in a task bar does. A window manager does not treat
    /// such a request as focus stealing.
    func activate(_ window: WindowID) {
        sendToManager(message(.activeWindow, about: window, value: Self.fromPager))
    }

    func askToMove(_ window: WindowID, toWorkspace workspace: UInt32) {
        sendToManager(message(.workspace, about: window, value: Int(workspace)))
    }

    func askToStack(_ window: WindowID, under sibling: WindowID) {
        var event = message(.restack, about: window, value: Self.fromPager)
        event.xclient.data.l.1 = Int(sibling)
        event.xclient.data.l.2 = Int(Below)
        sendToManager(event)
    }

    func askToSet(state: Atom, _ isOn: Bool, of window: WindowID) {
        var event = message(.netState, about: window, value: isOn ? 1 : 0)
        event.xclient.data.l.1 = Int(state)
        sendToManager(event)
    }

    /// The window manager answers by setting `_NET_FRAME_EXTENTS` on the window, which must not be mapped.
    func askForFrameExtents(of window: WindowID) {
        sendToManager(message(.requestFrameExtents, about: window, value: 0))
    }

    private func sendToManager(_ message: XEvent) {
        var event = message
        XSendEvent(display, root, 0, SubstructureRedirectMask | SubstructureNotifyMask, &event)
    }

    /// Sends a synthetic EnterNotify for the window, without moving the pointer.
    func announcePointer(in window: WindowID) {
        var event = XEvent()
        event.xcrossing.type = EnterNotify
        event.xcrossing.window = Window(window)
        event.xcrossing.root = root
        event.xcrossing.detail = NotifyNonlinear
        event.xcrossing.same_screen = 1
        XSendEvent(display, Window(window), 0, EnterWindowMask, &event)
    }

    /// Tells a window's program that its last frame has been shown, and that one pixel needs drawing.
    func askToDraw(_ window: WindowID) {
        var acknowledgement = message(.frameDrawn, about: window, value: 0)
        XSendEvent(display, Window(window), 0, 0, &acknowledgement)
        var exposure = XEvent()
        exposure.xexpose.type = Expose
        exposure.xexpose.window = Window(window)
        exposure.xexpose.width = 1
        exposure.xexpose.height = 1
        XSendEvent(display, Window(window), 0, 0, &exposure)
    }

    private func message(_ type: Atoms.Name, about window: WindowID, value: Int) -> XEvent {
        var event = XEvent()
        event.xclient.type = ClientMessage
        event.xclient.window = Window(window)
        event.xclient.message_type = atoms[type]
        event.xclient.format = 32
        event.xclient.data.l.0 = value
        return event
    }
}
