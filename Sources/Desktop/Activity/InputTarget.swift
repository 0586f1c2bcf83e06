import CX11
import IdleCore

/// Works out which window received an input event. Selecting XInput2 events on another client's window would take
/// them away from that client. A key is therefore attributed to the focused window, and a button to the window under
/// the pointer.
extension XConnection {
    /// The most levels of the window tree that are walked. No toolkit nests its windows this deep.
    private static let depthLimit = 32

    /// Returns the window that received a key or a button, and that window's ancestors below the root.
    func recipients(ofKey isKey: Bool) -> [WindowID] {
        guard !isStalled else { return [] }
        guard isKey, let focus = focusedWindow else { return windowsUnderPointer() }
        return ancestry(of: focus)
    }

    /// True if a key or a button went to `window`, or to a dialog that is transient for `window`.
    package func isRecipient(_ window: WindowID, ofKey isKey: Bool) -> Bool {
        recipients(ofKey: isKey).contains { recipient in
            TransientChain.from(recipient) { property(.transientFor, of: $0)?.numbers.first }.contains(window)
        }
    }

    /// The window that has the input focus. Nil if keys follow the pointer, as they do with no window manager.
    var focusedWindow: WindowID? {
        let followingPointer = [WindowID(None), WindowID(PointerRoot), rootID]
        return reply(to: getFocus()).flatMap { followingPointer.contains($0.focus) ? nil : $0.focus }
    }

    /// Returns the window and its ancestors, from the window itself up to the child of the root.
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
