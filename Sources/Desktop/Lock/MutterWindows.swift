import CX11
import IdleCore

/// Remaps windows under Mutter, which is a compositor too, and puts right what that does to them.
struct MutterWindows {
    let connection: XConnection
    let active: WindowID?

    /// `top` is the window's frame, or the window itself if it draws its own title bar.
    func remap(_ window: WindowID, in top: WindowID, by remapUnseen: (WindowID) -> Void) {
        guard window == top else {
            remapUnseen(top)
            return renewPicture(of: window)
        }
        // Mutter takes such a window for a new one, and would bring any other to the front of this workspace.
        guard window == active else { return }
        connection.keepingStates(of: window) { remapUnseen(window) }
        connection.activate(window)
    }

    /// Mutter does not notice that a frame was remapped, and shows its last picture until its size changes. A larger
    /// minimum size changes that of a maximised window too, and the old size comes back with the old minimum.
    private func renewPicture(of window: WindowID) {
        func width() -> UInt16? { connection.reply(to: connection.getGeometry(of: window))?.width }
        guard let before = width() else { return }
        var own = XSizeHints()
        var supplied = 0
        XGetWMNormalHints(connection.display, Window(window), &own, &supplied)
        var wider = own
        wider.flags = (own.flags | PMinSize) & ~PMaxSize
        wider.min_width = Int32(before) + 1
        XSetWMNormalHints(connection.display, Window(window), &wider)
        connection.awaitManager { width() != before }
        XSetWMNormalHints(connection.display, Window(window), &own)
    }
}
