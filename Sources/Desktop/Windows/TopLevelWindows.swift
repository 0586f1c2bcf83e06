import IdleCore

/// Finds other programs' windows.
extension XConnection {
    /// The most levels that are searched inside a frame. No window manager nests its frames deeper.
    private static let frameDepthLimit = 4

    /// Returns the open windows that a user would recognise as windows, with their pids.
    package func openWindows() -> [WindowInfo] {
        var reader = WindowReader(self, clients: ClientDirectory(self, jobOf: { _ in nil }))
        return reader.describe(topLevelWindows()).windows.filter { window in
            let isNameless = window.kind == .borderless && window.className.isEmpty
            return window.isOpen && window.kind != .menu && !isNameless
        }
    }

    /// The names of the sealed rules that a daemon has left on the root window.
    var sealedRules: [String] { property(.sealedRules, of: rootID)?.texts ?? [] }

    /// Returns the windows that fall under a sealed rule. `rules` may differ from the daemon's rules, so while any rule
    /// is sealed, every window whose titles the daemon has hidden is included too.
    package func sealedWindows(among windows: [WindowInfo], rules: (WindowInfo) -> [Rule]) -> Set<WindowID> {
        let names = sealedRules
        guard !names.isEmpty else { return [] }
        let sealed = windows.filter { window in
            let isUnderRule = (rules(window).map { $0.name } + window.heldUnder).contains(where: names.contains)
            return isUnderRule || Titles(connection: self).areHidden(of: window.id)
        }
        return Set(sealed.map { $0.id })
    }

    /// The client id of the window manager, or nil if none runs. A manager that has died leaves
    /// `_NET_SUPPORTING_WM_CHECK` on the root, so the window that it names is checked too.
    var managerClient: UInt32? {
        guard let window = property(.managerCheck, of: rootID)?.numbers.first else { return nil }
        return property(.managerCheck, of: window)?.numbers.first == window ? owner(of: window) : nil
    }

    var managerName: String? {
        property(.managerCheck, of: rootID)?.numbers.first.flatMap { property(.netName, of: $0) }.map(text)
    }

    var isManagerMutter: Bool { managerName.map(KnownManagers.isMutter) == true }

    /// The window to which the window manager has given the focus. An unmanaged window may have taken the focus since.
    var activeWindow: WindowID? {
        property(.activeWindow, of: rootID)?.numbers.first.flatMap { $0 == 0 ? nil : $0 }
    }

    /// Returns the windows that programs created as children of the root. A window manager may have reparented them
    /// into frames since, and there they are recognised by `WM_STATE`.
    func topLevelWindows() -> [WindowID] {
        programsWindows(in: reply(to: queryTree(of: rootID))?.children.filter { !isOurs($0) } ?? [])
    }

    /// For each of these children of the root, returns the program's window inside it if the child is a frame, and
    /// otherwise the child itself.
    func programsWindows(in outermost: [WindowID]) -> [WindowID] {
        var isFrame = [Bool](repeating: false, count: outermost.count)
        var found: [WindowID] = []
        var level = outermost.indices.map { (window: outermost[$0], top: $0) }
        for depth in 0..<Self.frameDepthLimit {
            let cookies = level.map { (state: getProperty(.wmState, of: $0.window), tree: queryTree(of: $0.window)) }
            var next: [(window: WindowID, top: Int)] = []
            for (entry, cookie) in zip(level, cookies) {
                let state = reply(to: cookie.state)
                let tree = reply(to: cookie.tree)
                if state == nil {
                    // A window that has only just been put into its frame has no WM_STATE yet.
                    if owner(of: entry.window) != owner(of: outermost[entry.top]) { found.append(entry.window) }
                    let children = (tree?.children ?? []).filter { !isOurs($0) }
                    // A frame has many subwindows of its own, but the program's window belongs to another client, so
                    // the search prefers other clients' windows.
                    let foreign = children.filter { owner(of: $0) != owner(of: entry.window) }
                    next += (foreign.isEmpty ? children : foreign).map { ($0, entry.top) }
                } else if depth > 0 {
                    found.append(entry.window)
                    isFrame[entry.top] = true
                }
            }
            level = next
        }
        return found + outermost.indices.filter { !isFrame[$0] }.map { outermost[$0] }
    }
}
