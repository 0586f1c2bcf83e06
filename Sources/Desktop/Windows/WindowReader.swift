import CX11
import IdleCore

/// Finds and describes other programs' windows.
extension XConnection {
    /// No window manager nests its frames deeper.
    private static let frameDepthLimit = 4
    /// So that thousands of windows never have all their replies in memory.
    private static let batchSize = 64

    /// Every open window, with its pid.
    package func openWindows() -> [WindowInfo] {
        describe(topLevelWindows(), wantsPids: true).filter {
            $0.isOpen && ($0.kind != .popup || !$0.className.isEmpty)
        }
    }

    /// The windows that programs made on the root. A window manager may have put them into frames since, where they
    /// are told by `WM_STATE`.
    func topLevelWindows() -> [WindowID] {
        guard let outermost = reply(to: queryTree(of: rootID))?.children.filter({ !isOurs($0) }) else { return [] }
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

    /// Windows that have gone, and those that can show nothing, are left out.
    func describe(_ windows: [WindowID], wantsPids: Bool) -> [WindowInfo] {
        let names: [Atoms.Name] = [
            .windowClass, .netName, .name, .realNetName, .realName, .pid, .transientFor, .windowType, .wmState,
        ]
        var described: [WindowInfo] = []
        for start in stride(from: 0, to: windows.count, by: Self.batchSize) {
            let batch = windows[start...].prefix(Self.batchSize)
            let cookies = batch.map { window in
                (attributes: getAttributes(of: window), properties: names.map { getProperty($0, of: window) })
            }
            for (window, cookie) in zip(batch, cookies) {
                let attributes = reply(to: cookie.attributes)
                let properties = cookie.properties.map { reply(to: $0) }
                guard let attributes, !attributes.isInputOnly else { continue }
                var info = describe(window, attributes) { name in names.firstIndex(of: name).flatMap { properties[$0] }
                }
                if wantsPids, info.pid == nil { info.pid = pid(of: window) }
                described.append(info)
            }
        }
        return described
    }

    private func describe(_ window: WindowID, _ attributes: Attributes, _ property: (Atoms.Name) -> Property?)
        -> WindowInfo
    {
        func title(_ shown: Atoms.Name, _ real: Atoms.Name) -> String? {
            property(shown).map { Titles.isPlaceholder($0) ? property(real) ?? $0 : $0 }?.text
        }
        var info = WindowInfo(id: window)
        let classNames = property(.windowClass)?.classNames
        info.instance = classNames?.instance ?? ""
        info.className = classNames?.className ?? ""
        info.title = title(.netName, .realNetName) ?? title(.name, .realName) ?? ""
        info.pid = property(.pid)?.numbers.first.map { Int($0) }
        info.owner = owner(of: window)
        info.transientFor = property(.transientFor)?.numbers.first.flatMap { $0 == 0 || $0 == window ? nil : $0 }
        let isDialog = property(.windowType)?.numbers.contains { Atom($0) == atoms[.dialog] } ?? false
        if isDialog { info.kind = .dialog }
        if attributes.override_redirect != 0 { info.kind = .popup }
        // The value of WM_STATE is no guide: i3 calls the windows of other workspaces withdrawn.
        info.isOpen = Int32(attributes.map_state) != IsUnmapped || property(.wmState) != nil
        return info
    }
}
