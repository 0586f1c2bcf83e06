import CX11
import IdleCore
import Linux

/// Remaps windows under Mutter, which is also a compositor, and repairs the side effects of the remap.
final class MutterWindows {
    /// A window whose minimum width has been raised above `width`. The record is kept until Mutter has
    /// resized the window.
    private struct Widening {
        let ownHints: XSizeHints
        let width: Int
        let giveUpAt: Instant
    }

    /// The longest wait for Mutter to widen a window. Mutter does not read size hints at once, and can take seconds on
    /// a machine that is swapping.
    private static let wideningLimit: Duration = .seconds(30)

    private let connection: XConnection
    private var widenings: [WindowID: Widening] = [:]
    /// The windows whose own minimum size has just been restored, each with its old width and the time by which it
    /// should have that width again.
    private var narrowed: [WindowID: (width: Int, at: Instant)] = [:]
    private(set) var deadline: Instant?

    init(_ connection: XConnection) {
        self.connection = connection
    }

    /// Remaps `window`. `top` is the window's frame, or the window itself if it draws its own title bar.
    func remap(_ window: WindowID, in top: WindowID, focus: GrabBreaker.Focus, by remapUnseen: (WindowID) -> Void) {
        guard window == top else {
            remapUnseen(top)
            return renewPicture(of: window)
        }
        guard !focus.isShells else { return }
        let stack = connection.stackingOrder
        let family = family(of: window, in: stack)
        PlacementRestorer(connection: connection).keepPlaces(of: family) { member in
            XDeleteProperty(connection.display, Window(member), connection.atoms[.netState])
            remapUnseen(member)
            // Mutter stacks and focuses a new window only when it first shows the window. Without this wait, Mutter
            // would undo the stacking and the focus that are requested below.
            let signsOfShowing = [connection.atoms[.focused], connection.atoms[.demandsAttention]]
            connection.awaitManager { connection.states(of: member).contains(where: signsOfShowing.contains) }
        }
        for (member, above) in zip(stack, stack.dropFirst()).reversed() where family.contains(member) {
            connection.askToStack(member, under: above)
        }
        if let active = focus.active { connection.activate(active) }
    }

    /// Returns `window` and its dialogs that have no frame. Mutter stops managing a window's dialogs together with the
    /// window, and manages a dialog with no frame again only when that dialog is mapped.
    private func family(of window: WindowID, in stack: [WindowID]) -> [WindowID] {
        var family = [window]
        for other in stack where connection.ancestry(of: other) == [other] && other != window {
            let parent = connection.property(.transientFor, of: other)?.numbers.first
            if parent.map(family.contains) == true { family.append(other) }
        }
        return family
    }

    /// Gives the windows that Mutter has widened their own minimum size back.
    func narrowIfDue() {
        guard Instant.now.hasReached(deadline), !connection.isStalled else { return }
        // A terminal may itself have requested the larger width that it was given. Mutter then keeps that width, so the
        // window has to be resized explicitly.
        for (window, (width, time)) in narrowed where widenings[window] == nil && .now >= time {
            narrowed[window] = nil
            guard let size = connection.size(of: window), size.width > width else { continue }
            XResizeWindow(connection.display, Window(window), UInt32(width), UInt32(size.height))
        }
        for (window, widening) in widenings
        where connection.size(of: window)?.width != widening.width || .now >= widening.giveUpAt {
            var hints = widening.ownHints
            XSetWMNormalHints(connection.display, Window(window), &hints)
            widenings[window] = nil
            narrowed[window] = (
                min(narrowed[window]?.width ?? .max, widening.width), .now + XConnection.managerPatience
            )
        }
        deadline = widenings.isEmpty && narrowed.isEmpty ? nil : .now + XConnection.managerPatience
    }

    /// Makes Mutter take a new picture of a window, by raising the window's minimum width for a moment. Mutter does not
    /// notice that a frame was remapped, and shows its last picture until its size changes. A larger minimum size
    /// resizes even a maximised window, and the old size comes back with the old minimum.
    private func renewPicture(of window: WindowID) {
        guard widenings[window] == nil, let before = connection.size(of: window)?.width else { return }
        var own = XSizeHints()
        var supplied = 0
        XGetWMNormalHints(connection.display, Window(window), &own, &supplied)
        var wider = own
        wider.flags = (own.flags | PMinSize) & ~PMaxSize
        wider.min_width = Int32(before) + 1
        XSetWMNormalHints(connection.display, Window(window), &wider)
        widenings[window] = Widening(ownHints: own, width: before, giveUpAt: .now + Self.wideningLimit)
        connection.awaitManager { connection.size(of: window)?.width != before }
        deadline = .now
        narrowIfDue()
    }
}
