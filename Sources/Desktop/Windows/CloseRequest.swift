import CX11
import IdleCore

extension XConnection {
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
}
