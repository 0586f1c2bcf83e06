import CX11
import IdleCore
import Linux

/// Remaps windows under Mutter, which is a compositor too, and puts right what that does to them.
final class MutterWindows {
    /// A window whose minimum width has been raised above `width`, until Mutter has acted on that.
    private struct Widening {
        let ownHints: XSizeHints
        let width: Int
        let giveUpAt: Instant
    }

    /// Mutter reads the hints only when it gets to them, which takes seconds on a machine that is swapping.
    private static let wideningLimit: Duration = .seconds(30)

    private let connection: XConnection
    private var widenings: [WindowID: Widening] = [:]
    /// The windows that have just got their own minimum size back, and when each should have its old width.
    private var narrowed: [WindowID: (width: Int, at: Instant)] = [:]
    private(set) var deadline: Instant?

    init(_ connection: XConnection) {
        self.connection = connection
    }

    /// `top` is the window's frame, or the window itself if it draws its own title bar.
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
            // Mutter stacks and focuses a new window only when it first shows it, which would undo what is asked next.
            let signsOfShowing = [connection.atoms[.focused], connection.atoms[.demandsAttention]]
            connection.awaitManager { connection.states(of: member).contains(where: signsOfShowing.contains) }
        }
        for (member, above) in zip(stack, stack.dropFirst()).reversed() where family.contains(member) {
            connection.askToStack(member, under: above)
        }
        if let active = focus.active { connection.activate(active) }
    }

    /// Mutter drops a window's dialogs with it, and takes those that have no frame back only when they are mapped.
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
        // A terminal may have asked for the width that it was given, which Mutter then takes for its own.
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

    /// Mutter does not notice that a frame was remapped, and shows its last picture until its size changes. A larger
    /// minimum size changes that of a maximised window too, and the old size comes back with the old minimum.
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
