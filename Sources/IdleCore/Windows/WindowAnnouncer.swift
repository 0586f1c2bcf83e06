/// Tells subscribers and hooks when a head is cleared, and then tells them once when it is restored or closed.
struct WindowAnnouncer {
    private var announced: [WindowID: RulesInForce] = [:]
    var closing = CloseAction()
    /// The keys of `announced`, in order.
    private(set) var cleared: [WindowID] = []

    var areAnyCleared: Bool { !announced.isEmpty }

    /// Announces the heads that have been cleared or restored since the last call. `plan` is given only under a lock. A
    /// window that the plan covers does not count as restored, even if its rule has been removed.
    mutating func update(to windows: Windows, under plan: CoverPlan?, _ context: inout EventContext) {
        defer { cleared = announced.keys.sorted() }
        let fresh = windows.values.filter { $0.clearing != nil && announced[$0.info.id] == nil }
        announce(fresh.sorted { $0.info.id < $1.info.id }, &context)
        let restored = announced.keys.filter { windows[$0]?.clearing == nil && plan?.covers($0) != true }.sorted()
        for id in restored {
            context.hook(announced[id]?.onRestore, as: "on-restore", reason: "restore", facts: facts(of: id))
        }
        if !restored.isEmpty { context.report(.restored(restored, rules: takeRuleNames(of: restored))) }
    }

    /// Marks the cleared windows as announced, because the dead daemon has announced them already.
    mutating func resume(_ windows: Windows) {
        announced = windows.compactMapValues { $0.clearing == nil ? nil : $0.rules }
    }

    func warn(of warnings: [WindowWarning], in windows: Windows, _ context: inout EventContext) {
        let ofHeads = warnings.filter { windows[$0.window]?.standing == .visible }
        guard let end = ofHeads.map({ $0.end }).min() else { return }
        let ids = ofHeads.map { $0.window }
        let rules = ids.flatMap { windows[$0]?.rules.all ?? [] }.names
        context.report(.windowWarning(ids, rules: rules, remaining: end - context.now))
    }

    mutating func windowsClosed(_ ids: [WindowID], _ context: inout EventContext) {
        let closed = Set(ids).filter { announced[$0] != nil }.sorted()
        guard !closed.isEmpty else { return }
        context.report(.closed(closed, rules: takeRuleNames(of: closed)))
        cleared.removeAll { announced[$0] == nil }
    }

    private mutating func announce(_ windows: [TrackedWindow], _ context: inout EventContext) {
        guard !windows.isEmpty else { return }
        // The selections are emptied before any request to close, because a program that closes hands its clipboard to
        // a clipboard manager.
        if context.configuration.clearClipboard { context.windows(.emptySelections(windows.map { $0.info.id })) }
        let byReason = Dictionary(grouping: windows) { $0.clearing?.reason ?? "" }
        for (reason, group) in byReason.sorted(by: { $0.key < $1.key }) {
            for window in group {
                let id = window.info.id
                announced[id] = window.rules
                closing.closeIfDue(window, &context)
                context.hook(window.rules.onClear, as: "on-clear", reason: reason, facts: facts(of: id))
            }
            let rules = group.flatMap { $0.rules.all }.names
            context.report(.cleared(group.map { $0.info.id }, rules: rules, reason: reason))
        }
    }

    private mutating func takeRuleNames(of ids: [WindowID]) -> [String] {
        ids.flatMap { announced.removeValue(forKey: $0)?.all ?? [] }.names
    }

    private func facts(of id: WindowID) -> [String] {
        ["XLULL_WINDOW=\(id.hex)"]
    }
}
