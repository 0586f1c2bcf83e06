import CX11
import IdleCore
import Linux

/// Remaps windows under Mutter, which is a compositor too, and puts right what that does to them.
final class MutterWindows {
    /// A window whose minimum width has been raised above `width`, until Mutter has acted on that.
    private struct Widening {
        let ownHints: XSizeHints
        let width: UInt16
        let giveUpAt: Instant
    }

    /// Mutter reads the hints only when it gets to them, which takes seconds on a machine that is swapping.
    private static let wideningLimit: Duration = .seconds(30)

    private let connection: XConnection
    private var widenings: [WindowID: Widening] = [:]
    private(set) var deadline: Instant?

    init(_ connection: XConnection) {
        self.connection = connection
    }

    /// `top` is the window's frame, or the window itself if it draws its own title bar.
    func remap(_ window: WindowID, in top: WindowID, active: WindowID?, by remapUnseen: (WindowID) -> Void) {
        guard window == top else {
            remapUnseen(top)
            return renewPicture(of: window)
        }
        // No window is active while the shell has the keyboard, for its menu or its overview.
        guard let active else { return }
        // Mutter takes such a window for a new one, and brings it to the front of this workspace.
        let stack = connection.property(.stacking, of: connection.rootID)?.numbers ?? []
        let workspace = connection.property(.workspace, of: window)?.numbers.first
        let isMinimised = connection.property(.netState, of: window)?.numbers.contains(
            UInt32(connection.atoms[.hidden]))
        connection.keepingStates(of: window) { remapUnseen(window) }
        if let workspace { connection.askToMove(window, toWorkspace: workspace) }
        if isMinimised == true { XIconifyWindow(connection.display, Window(window), Int32(connection.defaultScreen)) }
        if let above = stack.drop(while: { $0 != window }).dropFirst().first {
            connection.askToStack(window, under: above)
        }
        connection.activate(active)
    }

    /// Gives the windows that Mutter has widened their own minimum size back.
    func narrowIfDue() {
        guard Instant.now.hasReached(deadline), !connection.isStalled else { return }
        for (window, widening) in widenings where width(of: window) != widening.width || .now >= widening.giveUpAt {
            var hints = widening.ownHints
            XSetWMNormalHints(connection.display, Window(window), &hints)
            widenings[window] = nil
        }
        deadline = widenings.isEmpty ? nil : .now + XConnection.managerPatience
    }

    /// Mutter does not notice that a frame was remapped, and shows its last picture until its size changes. A larger
    /// minimum size changes that of a maximised window too, and the old size comes back with the old minimum.
    private func renewPicture(of window: WindowID) {
        guard widenings[window] == nil, let before = width(of: window) else { return }
        var own = XSizeHints()
        var supplied = 0
        XGetWMNormalHints(connection.display, Window(window), &own, &supplied)
        var wider = own
        wider.flags = (own.flags | PMinSize) & ~PMaxSize
        wider.min_width = Int32(before) + 1
        XSetWMNormalHints(connection.display, Window(window), &wider)
        widenings[window] = Widening(ownHints: own, width: before, giveUpAt: .now + Self.wideningLimit)
        connection.awaitManager { width(of: window) != before }
        deadline = .now
        narrowIfDue()
    }

    private func width(of window: WindowID) -> UInt16? {
        connection.reply(to: connection.getGeometry(of: window))?.width
    }
}
