extension Protection {
    /// The protected windows that a window belongs to: its parents if it is a dialog or a popup, or else itself.
    func protectedAncestors(of id: WindowID) -> [WindowID] {
        let chain = TransientChain.from(id) { child in
            entries[child]?.window.transientFor.flatMap { entries[$0]?.window.isOpen == true ? $0 : nil }
        }
        guard let top = chain.last.flatMap({ entries[$0]?.window }) else { return [] }
        // One that names no parent may belong to any window of its program.
        if !top.isMainWindow {
            let mainWindows = entries.values.filter { $0.window.owner == top.owner && $0.isProtectedMainWindow }
            if !mainWindows.isEmpty { return mainWindows.map { $0.window.id }.sorted() }
        }
        return chain.last { entries[$0]?.rule != nil }.map { [$0] } ?? []
    }

    /// Orders the covers, hooks and events that make the desktop match the marks.
    mutating func reconcile(_ context: inout EventContext) {
        isStale = false
        let families = entries.keys.sorted().map { (id: $0, ancestors: protectedAncestors(of: $0)) }
        admitNewcomers(families)
        var covers: [Cover] = []
        var uncovered: [WindowID] = []
        var popups: [WindowID] = []
        for (id, ancestors) in families {
            guard let entry = entries[id] else { continue }
            let caption = caption(under: ancestors)
            if caption != entry.caption {
                if let caption { covers.append(Cover(window: id, caption: caption)) } else { uncovered.append(id) }
                entries[id]?.caption = caption
            }
            let isOpenPopup = entry.window.kind == .popup && entry.window.isOpen
            if caption != nil, isOpenPopup, !ancestors.contains(id) {
                popups.append(id)
                entries[id]?.window.isOpen = false
            }
        }
        if !covers.isEmpty { context.windows(.cover(covers)) }
        if !uncovered.isEmpty { context.windows(.uncover(uncovered)) }
        for popup in popups { context.windows(.dismissPopup(popup)) }
        announce(families.map { $0.id }, &context)
    }

    private mutating func admitNewcomers(_ families: [(id: WindowID, ancestors: [WindowID])]) {
        var admitted: [WindowID] = []
        for (id, ancestors) in families {
            guard var entry = entries[id] else { continue }
            let standsAlone = ancestors.contains(id)
            if standsAlone, entry.window.isOpen {
                if entry.clearing == nil { entry.clearing = entry.isKnown ? clearingForAll : inherited(by: entry) }
                admitted.append(id)
            } else {
                entry.isKnown = false
                if !standsAlone { entry.clearing = nil }
            }
            entries[id] = entry
        }
        for id in admitted { entries[id]?.isKnown = true }
    }

    /// A window that opens while all the others of its rule are cleared is cleared too.
    private func inherited(by entry: Entry) -> Clearing? {
        if let clearingForAll { return clearingForAll }
        let others = entries.values.lazy.filter { $0.isKnown && $0.rule?.name == entry.rule?.name }
        guard others.allSatisfy({ $0.clearing != nil }) else { return nil }
        return others.max { $0.window.id < $1.window.id }?.clearing
    }

    private func caption(under ancestors: [WindowID]) -> String? {
        for entry in ancestors.compactMap({ entries[$0] }) {
            // A window that would be cleared on opening is covered now, so that it never shows.
            let clearing = entry.clearing ?? (entry.window.isOpen ? nil : inherited(by: entry))
            if let clearing, let rule = entry.rule { return clearing.caption(under: rule) }
        }
        return nil
    }

    private mutating func announce(_ ids: [WindowID], _ context: inout EventContext) {
        var cleared: [WindowID] = []
        var restored: [WindowID] = []
        var reason = ""
        for id in ids {
            guard let entry = entries[id] else { continue }
            if let clearing = entry.clearing, entry.announced == nil, let rule = entry.rule {
                cleared.append(id)
                reason = clearing.reason
                entries[id]?.announced = rule
                if rule.action == .close { context.windows(.askToClose(id)) }
                context.hook(rule.onClear, as: "on-clear", reason: reason, facts: ["XLULL_WINDOW=\(id.hex)"])
            } else if entry.clearing == nil, let rule = entry.announced {
                restored.append(id)
                entries[id]?.announced = nil
                entries[id]?.rule = context.configuration.rule(for: entry.window)
                if entries[id]?.rule == nil { entries[id]?.isKnown = false }
                context.hook(rule.onRestore, as: "on-restore", reason: "restore", facts: ["XLULL_WINDOW=\(id.hex)"])
            }
        }
        if !cleared.isEmpty {
            if context.configuration.clearClipboard { context.windows(.emptySelections(cleared)) }
            context.report(.cleared(cleared, reason: reason))
        }
        if !restored.isEmpty { context.report(.restored(restored)) }
    }
}

extension Protection.Entry {
    fileprivate var isProtectedMainWindow: Bool {
        rule != nil && window.isOpen && window.isMainWindow
    }
}

extension WindowInfo {
    /// Neither a dialog nor a popup.
    fileprivate var isMainWindow: Bool { kind == .normal && transientFor == nil }
}

extension WindowID {
    /// As `xprop` and `xwininfo` print it.
    package var hex: String { "0x" + String(self, radix: 16) }
}
