import IdleCore

/// Finds other programs' windows.
extension XConnection {
    /// No window manager nests its frames deeper.
    private static let frameDepthLimit = 4

    /// Those that a person would call windows, with their pids.
    package func openWindows() -> [WindowInfo] {
        var reader = WindowReader(self, clients: ClientDirectory(self, jobOf: { _ in nil }))
        return reader.describe(topLevelWindows()).windows.filter { window in
            let isNameless = window.kind == .borderless && window.className.isEmpty
            return window.isOpen && window.kind != .menu && !isNameless
        }
    }

    /// The names that a daemon has left on the root window.
    var sealedRules: [String] { property(.sealedRules, of: rootID)?.texts ?? [] }

    /// Those under a sealed rule. The rules given may not be the daemon's, so while any is sealed, all that the daemon
    /// has hidden counts too.
    package func sealedWindows(among windows: [WindowInfo], rules: (WindowInfo) -> [Rule]) -> Set<WindowID> {
        let names = sealedRules
        guard !names.isEmpty else { return [] }
        let sealed = windows.filter { window in
            let isUnderRule = (rules(window).map { $0.name } + window.heldUnder).contains(where: names.contains)
            return isUnderRule || Titles(connection: self).areHidden(of: window.id)
        }
        return Set(sealed.map { $0.id })
    }

    /// The client that is the window manager. One that has died leaves its mark on the root.
    var managerClient: UInt32? {
        guard let window = property(.managerCheck, of: rootID)?.numbers.first else { return nil }
        return property(.managerCheck, of: window)?.numbers.first == window ? owner(of: window) : nil
    }

    var managerName: String? {
        property(.managerCheck, of: rootID)?.numbers.first.flatMap { property(.netName, of: $0) }.map(text)
    }

    /// The window that the manager has given the focus, which it may have lost since to one that is not managed.
    var activeWindow: WindowID? {
        property(.activeWindow, of: rootID)?.numbers.first.flatMap { $0 == 0 ? nil : $0 }
    }

    /// The windows that programs made on the root. A window manager may have put them into frames since, where they
    /// are told by `WM_STATE`.
    func topLevelWindows() -> [WindowID] {
        programsWindows(in: reply(to: queryTree(of: rootID))?.children.filter { !isOurs($0) } ?? [])
    }

    /// For each of these children of the root, the window in it if it is a frame, or else itself.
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
                    // A frame has many parts of its own, and the window inside it is another client's.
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
