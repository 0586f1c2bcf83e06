/// What is known of another program's top-level window.
package struct WindowInfo: Equatable, Sendable {
    package enum Kind: Equatable, Sendable {
        case normal
        case dialog
        /// A menu, a tooltip, or anything else that bypasses the window manager.
        case popup
    }

    package var id: WindowID
    package var className: String = ""
    package var instance: String = ""
    /// The real title, also while it is hidden.
    package var title: String = ""
    package var pid: Int?
    /// The same for all windows of one X connection.
    package var owner: UInt32 = 0
    package var transientFor: WindowID?
    package var kind: Kind = .normal
    /// On the screen, minimised or on another workspace. Toolkits keep other windows that nobody ever sees.
    package var isOpen: Bool = true

    package init(id: WindowID) {
        self.id = id
    }
}

extension Match {
    func holds(for window: WindowInfo) -> Bool {
        switch self {
        case .className(let glob): glob.matches(window.className)
        case .instance(let glob): glob.matches(window.instance)
        case .classOrInstance(let glob): glob.matches(window.className) || glob.matches(window.instance)
        case .title(let glob): glob.matches(window.title)
        case .pid(let pid): window.pid == pid
        case .id(let id): window.id == id
        }
    }
}

extension Configuration {
    /// The rule for a window: the first that matches, made as strict as every other that does.
    package func rule(for window: WindowInfo) -> Rule? {
        // A wide rule must not cover the lock screen, which may have no class at all.
        if window.kind == .popup, window.className.isEmpty || isLocker(named: window.className) { return nil }
        let matching = rules.filter { $0.matches.allSatisfy { $0.holds(for: window) } }
        guard var merged = matching.first else { return nil }
        merged.timeout = matching.compactMap { $0.timeout }.min()
        merged.onClear = matching.compactMap { $0.onClear }.first
        merged.onRestore = matching.compactMap { $0.onRestore }.first
        if matching.contains(where: { $0.action == .close }) { merged.action = .close }
        if matching.contains(where: { $0.reveal == .unlock }) { merged.reveal = .unlock }
        merged.policyRequiresUnlock = matching.contains { $0.isFromPolicy && $0.reveal == .unlock }
        return merged
    }

    /// Whether some window counts its own idle time.
    package var hasWindowTimeouts: Bool { rules.contains { $0.timeout != nil } }
}
