import CX11
import IdleCore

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
}
