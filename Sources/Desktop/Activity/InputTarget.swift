import CX11
import IdleCore

/// Where input went. Selecting XInput2 events on another client's window would take them from it, so a key is put
/// down to the focus, and a button to the window under the pointer.
extension Connection {
    /// The window that got it, and the windows that it lies in.
    func recipients(ofKey isKey: Bool) -> [WindowID] {
        guard !isStalled else { return [] }
        var chain: [WindowID] = []
        // With no window manager the focus is PointerRoot, which is 1, and keys follow the pointer.
        if isKey, var window = answer(askFocus())?.focus, window > 1, window != rootID {
            while window != rootID, chain.count < 32, let family = answer(queryTree(of: window)) {
                chain.append(window)
                window = family.parent
            }
            return chain
        }
        while chain.count < 32, let child = answer(askPointer(over: chain.last ?? rootID))?.child, child != 0 {
            chain.append(child)
        }
        return chain
    }

    /// Whether it went to this window, or to a dialog that names it as its parent.
    package func isRecipient(_ window: WindowID, ofKey isKey: Bool) -> Bool {
        var generation = recipients(ofKey: isKey)
        // Transient hints can form a loop.
        for _ in 0..<8 where !generation.isEmpty && !generation.contains(window) {
            generation = generation.compactMap { property(.transientFor, of: $0)?.numbers.first }
        }
        return generation.contains(window)
    }
}
