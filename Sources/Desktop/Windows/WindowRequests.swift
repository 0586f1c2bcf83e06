import CX11
import IdleCore

/// What is done to a cleared window besides covering it.
extension XConnection {
    /// Unmapping a menu also ends its grab.
    func dismiss(popup: WindowID) {
        XUnmapWindow(display, Window(popup))
    }

    /// As the window manager's close button does. A program that does not take such requests stays.
    func askToClose(_ window: WindowID) {
        guard property(.protocols, of: window)?.numbers.contains(UInt32(atoms[.deleteWindow])) == true else { return }
        var event = XEvent()
        event.xclient.type = ClientMessage
        event.xclient.window = Window(window)
        event.xclient.message_type = atoms[.protocols]
        event.xclient.format = 32
        event.xclient.data.l.0 = Int(atoms[.deleteWindow])
        XSendEvent(display, Window(window), 0, 0, &event)
    }

    /// A program's selections are owned by some window of the same connection.
    func emptySelections(ownedWith windows: [WindowID]) {
        for selection in [Atom(XCB_ATOM_PRIMARY.rawValue), atoms[.clipboard]] {
            guard let holder = reply(to: getOwner(ofSelection: selection))?.owner else { continue }
            if windows.contains(where: { owner(of: $0) == owner(of: holder) }) {
                XSetSelectionOwner(display, selection, 0, 0)
            }
        }
    }
}
