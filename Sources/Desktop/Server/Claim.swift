import CX11
import IdleCore
import Linux

/// One daemon a display. The claim is a selection: only someone who may use the display can hold it, and it goes with
/// its holder, however that ends.
extension XConnection {
    /// Returns the pid of the daemon that holds it already, or nil if it is now ours.
    package func claimDisplay(pid: Int) -> Int? {
        set(.pid, of: WindowID(helper), toNumber: UInt32(pid))
        // Two daemons that start together take turns.
        XGrabServer(display)
        let holder = XGetSelectionOwner(display, atoms[.daemon])
        if holder == 0 { XSetSelectionOwner(display, atoms[.daemon], helper, 0) }
        XUngrabServer(display)
        return holder == 0 ? nil : Int(property(.pid, of: WindowID(holder))?.numbers.first ?? 0)
    }

    /// Tells those who wait in `awaitDaemon` that requests are taken now, as ICCCM has a selection's manager do.
    package func announceDaemon() {
        var event = XEvent()
        event.xclient.type = ClientMessage
        event.xclient.window = root
        event.xclient.message_type = atoms[.manager]
        event.xclient.format = 32
        event.xclient.data.l = (0, Int(atoms[.daemon]), Int(helper), 0, 0)
        for root in roots { XSendEvent(display, Window(root), 0, StructureNotifyMask, &event) }
    }

    /// Returns what `connect` gives once that is something, and sleeps in between. Nil if the display has gone.
    package func awaitDaemon<Peer>(connect: () -> Peer?) -> Peer? {
        XSelectInput(display, root, StructureNotifyMask)
        XSync(display, 0)
        while !isLost {
            while nextEvent() != nil {}
            if let peer = connect() { return peer }
            if !isLost { _ = awaitReady(descriptor, within: nil) }
        }
        return nil
    }
}
