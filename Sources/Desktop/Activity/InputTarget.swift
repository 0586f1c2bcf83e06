import CX11
import IdleCore

/// Where input went. Selecting XInput2 events on another client's window would take them from it, so a key is put
/// down to the focus, and a button to the window under the pointer.
extension XConnection {
    /// Deeper than any toolkit nests its windows.
    private static let depthLimit = 32

    /// The window that got it, and the windows that it lies in.
    func recipients(ofKey isKey: Bool) -> [WindowID] {
        guard !isStalled else { return [] }
        guard isKey, let focus = focusedWindow else { return windowsUnderPointer() }
        return ancestry(of: focus)
    }

    /// Whether it went to this window, or to a dialog that names it as its parent.
    package func isRecipient(_ window: WindowID, ofKey isKey: Bool) -> Bool {
        recipients(ofKey: isKey).contains { recipient in
            TransientChain.from(recipient) { property(.transientFor, of: $0)?.numbers.first }.contains(window)
        }
    }

    /// Nil where keys follow the pointer, as they do with no window manager.
    var focusedWindow: WindowID? {
        let followingPointer = [WindowID(None), WindowID(PointerRoot), rootID]
        return reply(to: getFocus()).flatMap { followingPointer.contains($0.focus) ? nil : $0.focus }
    }

    /// From the window up to the root's child.
    func ancestry(of window: WindowID) -> [WindowID] {
        var chain: [WindowID] = []
        var next = window
        while next != rootID, chain.count < Self.depthLimit, let tree = reply(to: queryTree(of: next)) {
            chain.append(next)
            next = tree.parent
        }
        return chain
    }

    func windowsUnderPointer() -> [WindowID] {
        var chain: [WindowID] = []
        while chain.count < Self.depthLimit {
            guard let child = reply(to: queryPointer(over: chain.last ?? rootID))?.child, child != 0 else { break }
            chain.append(child)
        }
        return chain
    }
}
