/// Guesses which window a popup belongs to when the popup has no `WM_TRANSIENT_FOR` hint. That way,
/// clearing one window leaves the menus of the program's other windows alone. Without a guess, a popup
/// follows all of the program's main windows.
struct PopupOwners {
    /// For each connection, a main window that is not covered.
    private var usable: [UInt32: WindowID] = [:]
    private var ownersOfCovered: Set<UInt32> = []

    init(_ windows: Windows, _ plan: CoverPlan) {
        for (id, window) in windows where window.info.isOpen && window.info.isMainWindow {
            if plan.covers(id) {
                ownersOfCovered.insert(window.info.owner)
            } else {
                usable[window.info.owner] = max(usable[window.info.owner] ?? id, id)
            }
        }
    }

    /// Returns the window that has probably opened a new popup, or nil if there is no guess. A covered window is never
    /// chosen, because it gets no input and so opens no menu.
    func opener(of popup: WindowInfo, in windows: Windows, under plan: CoverPlan) -> WindowID? {
        let focused = popup.focusPath.first { id in
            guard let window = windows[id]?.info, window.owner == popup.owner else { return false }
            return window.isOpen && !window.isPopup && !plan.covers(id)
        }
        return focused ?? (ownersOfCovered.contains(popup.owner) ? usable[popup.owner] : nil)
    }
}
