/// Works out which heads each window follows. A window is linked to a few anchors, and never to a list of heads. With
/// thousands of popups and thousands of windows, the cost is then the sum of the two numbers and not their product.
struct WindowFamilies {
    enum Anchor: Hashable {
        case window(WindowID)
        /// The anchor of a window that names no parent, and so may belong to any main window of its X connection.
        case mainWindows(owner: UInt32)
        /// A program is identified both by its process and by its connection. A browser has several connections, and a
        /// program on another machine has no local process.
        case process(Int)
        case connection(UInt32)
        /// The anchor of notifications, which do not say which program they come from.
        case anyProgram
    }

    private var heads: [Anchor: [WindowID]] = [:]
    /// For each connection, the rules of its open main windows.
    private var mainWindowRules: [UInt32: Set<Rule.ID>] = [:]

    /// Gives each window its standing. Returns the windows that have just become heads.
    mutating func appointHeads(among windows: inout Windows) -> Set<WindowID> {
        self = WindowFamilies()
        for window in windows.values where window.info.isOpen && window.info.isMainWindow && !window.rules.isEmpty {
            mainWindowRules[window.info.owner, default: []].formUnion(window.rules.all.map { $0.id })
        }
        let appointed = Set(windows.values.filter { deservesToHead($0, in: windows) }.map { $0.info.id })
        let newcomers = appointed.filter { windows[$0]?.standing == .follower }
        windows.change { $0.stand(asHead: appointed.contains($0.info.id)) }
        for (id, window) in windows where window.standing != .follower {
            for anchor in Self.anchors(heldBy: window) { heads[anchor, default: []].append(id) }
        }
        return newcomers
    }

    func hasHead(_ id: WindowID) -> Bool {
        heads[.window(id)] != nil
    }

    /// Returns the heads that the window follows, including the window itself if it is a head.
    func heads(of id: WindowID, in windows: Windows) -> Set<WindowID> {
        heads(at: Self.anchors(of: id, in: windows))
    }

    func heads(at anchors: some Sequence<Anchor>) -> Set<WindowID> {
        Set(anchors.flatMap { heads[$0] ?? [] })
    }

    /// Finds the highest-ranking head at each anchor. A head for which `rank` returns nil is left out.
    func leaders<Rank>(in windows: Windows, by rank: (TrackedWindow) -> Rank?) -> Leaders<Rank> {
        let ranks = windows.compactMapValues { $0.standing == .follower ? nil : rank($0) }
        guard !ranks.isEmpty else { return Leaders() }
        return Leaders(
            best: heads.compactMapValues { ids in ids.compactMap { id in ranks[id].map { ($0, id) } }.max { $0 < $1 } })
    }

    static func anchors(of id: WindowID, in windows: Windows) -> [Anchor] {
        let lineage = lineage(of: id, in: windows)
        var anchors = lineage.flatMap { [.window($0.id)] + $0.programAnchors }
        if let top = lineage.last, !top.isMainWindow { anchors.append(.mainWindows(owner: top.owner)) }
        if lineage.first?.kind == .notification { anchors.append(.anyProgram) }
        return anchors
    }

    /// True for an open window that has a rule which none of its parents has.
    func deservesToHead(_ window: TrackedWindow, in windows: Windows) -> Bool {
        guard window.info.isOpen, !window.rules.isEmpty else { return false }
        if window.info.isMainWindow { return true }
        let lineage = Self.lineage(of: window.info.id, in: windows)
        // If the hints form a loop, each window in the loop is a head. Otherwise each would rely on the others.
        guard lineage.count <= TransientChain.longest, let top = lineage.last else { return true }
        let parentRules = lineage.dropFirst().flatMap { windows[$0.id]?.rules.all ?? [] }.map { $0.id }
        let sharedRules = top.isMainWindow ? [] : mainWindowRules[top.owner] ?? []
        return window.rules.all.contains { !parentRules.contains($0.id) && !sharedRules.contains($0.id) }
    }

    private static func anchors(heldBy head: TrackedWindow) -> [Anchor] {
        var anchors = [Anchor.window(head.info.id)]
        guard head.info.isOpen else { return anchors }
        if head.info.isMainWindow { anchors.append(.mainWindows(owner: head.info.owner)) }
        // A notification does not hide the rest of its program, which may also draw the panel.
        if head.rules.takesProgram, head.info.kind != .notification {
            anchors += head.info.programAnchors + [.anyProgram]
        }
        return anchors
    }

    /// Returns the window and its parents. A cleared parent that has hidden itself still counts for its dialogs. It
    /// does not count for its popups, because the menu of its tray icon is the way to get that window back.
    private static func lineage(of id: WindowID, in windows: Windows) -> [WindowInfo] {
        let chain = TransientChain.from(id) { child in
            guard let window = windows[child], let parent = window.parent.flatMap({ windows[$0] }) else { return nil }
            let isKept = parent.clearing != nil && !window.info.isPopup
            return parent.info.isOpen || isKept ? parent.info.id : nil
        }
        return chain.compactMap { windows[$0]?.info }
    }
}

/// Finds a window's leader, which is the highest-ranking of the heads that the window follows.
struct Leaders<Rank: Comparable> {
    fileprivate var best: [WindowFamilies.Anchor: (rank: Rank, id: WindowID)] = [:]

    var isEmpty: Bool { best.isEmpty }

    func leader(of id: WindowID, in windows: Windows) -> TrackedWindow? {
        guard !isEmpty else { return nil }
        return WindowFamilies.anchors(of: id, in: windows).compactMap { best[$0] }.max { $0 < $1 }.flatMap {
            windows[$0.id]
        }
    }
}

extension WindowInfo {
    fileprivate var programAnchors: [WindowFamilies.Anchor] {
        [.connection(owner)] + (pid.map { [.process($0)] } ?? [])
    }
}
