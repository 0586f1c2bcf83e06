extension Protection {
    /// The protected windows that a window belongs to: its parents if it is a dialog or a popup, or else itself.
    func protectedAncestors(of index: Int) -> [Int] {
        var top = index
        var head = entries.values[index].rule == nil ? nil : index
        // Transient hints can form a loop.
        for _ in 0..<8 {
            guard let parent = entries.values[top].window.transientFor.flatMap({ entries.index(of: $0) }),
                entries.values[parent].window.isOpen
            else { break }
            top = parent
            if entries.values[top].rule != nil { head = top }
        }
        let window = entries.values[top].window
        let isLoose = window.kind != .normal || window.transientFor != nil
        let family = entries.values.indices.lazy.filter { other in
            let entry = entries.values[other]
            return entry.window.owner == window.owner && entry.window.isOpen && entry.rule != nil
                && entry.window.kind == .normal && entry.window.transientFor == nil
        }
        // One that names no parent may belong to any window of its program.
        if isLoose, !family.isEmpty { return Array(family) }
        return head.map { [$0] } ?? []
    }

    /// Orders the covers, hooks and events that make the desktop match the marks.
    mutating func reconcile(_ context: inout EventContext) {
        isStale = false
        let heads = entries.values.indices.map { self.protectedAncestors(of: $0) }
        admitNewcomers(heads)
        var covers: [Cover] = []
        var uncovered: [WindowID] = []
        var popups: [WindowID] = []
        for index in entries.values.indices {
            let window = entries.values[index].window
            let caption = caption(of: index, heads: heads[index])
            if caption != entries.values[index].caption {
                if let caption {
                    covers.append(Cover(window: window.id, caption: caption))
                } else {
                    uncovered.append(window.id)
                }
                entries.values[index].caption = caption
            }
            if caption != nil, window.kind == .popup, window.isOpen, !heads[index].contains(index) {
                popups.append(window.id)
                entries.values[index].window.isOpen = false
            }
        }
        if !covers.isEmpty { context.desktop(.cover(covers)) }
        if !uncovered.isEmpty { context.desktop(.uncover(uncovered)) }
        for popup in popups { context.desktop(.dismissPopup(popup)) }
        announce(&context)
    }

    private mutating func admitNewcomers(_ heads: [[Int]]) {
        var admitted: [Int] = []
        for index in entries.values.indices {
            let entry = entries.values[index]
            let isHead = heads[index].contains(index)
            if isHead, entry.window.isOpen {
                if entry.clearing == nil {
                    entries.values[index].clearing = entry.isKnown ? clearingForAll : inherited(by: entry)
                }
                admitted.append(index)
            } else {
                entries.values[index].isKnown = false
                if !isHead { entries.values[index].clearing = nil }
            }
        }
        for index in admitted { entries.values[index].isKnown = true }
    }

    /// A window that opens while all the others of its rule are cleared is cleared too.
    private func inherited(by entry: Entry) -> Clearing? {
        if let clearingForAll { return clearingForAll }
        var found: Clearing?
        for other in entries.values where other.isKnown && other.rule?.name == entry.rule?.name {
            guard let clearing = other.clearing else { return nil }
            found = clearing
        }
        return found
    }

    private func caption(of index: Int, heads: [Int]) -> String? {
        for head in heads {
            let entry = entries.values[head]
            // A window that would be cleared on opening is covered now, so that it never shows.
            let clearing = entry.clearing ?? (entry.window.isOpen ? nil : inherited(by: entry))
            if let clearing, let rule = entry.rule { return clearing.caption(under: rule) }
        }
        return nil
    }

    private mutating func announce(_ context: inout EventContext) {
        var cleared: [WindowID] = []
        var restored: [WindowID] = []
        var reason = ""
        for index in entries.values.indices {
            let entry = entries.values[index]
            let id = entry.window.id
            if let clearing = entry.clearing, entry.announced == nil, let rule = entry.rule {
                cleared.append(id)
                reason = clearing.reason
                entries.values[index].announced = rule
                if rule.action == .close { context.desktop(.askToClose(id)) }
                context.hook(rule.onClear, as: "on-clear", reason: reason, facts: ["XLULL_WINDOW=\(id.hex)"])
            } else if entry.clearing == nil, let rule = entry.announced {
                restored.append(id)
                entries.values[index].announced = nil
                entries.values[index].rule = context.configuration.rule(for: entry.window)
                if entries.values[index].rule == nil { entries.values[index].isKnown = false }
                context.hook(rule.onRestore, as: "on-restore", reason: "restore", facts: ["XLULL_WINDOW=\(id.hex)"])
            }
        }
        if !cleared.isEmpty {
            if context.configuration.clearClipboard { context.desktop(.emptySelections(cleared)) }
            context.report(.cleared(cleared, reason: reason))
        }
        if !restored.isEmpty { context.report(.restored(restored)) }
    }
}

extension WindowID {
    /// As `xprop` and `xwininfo` print it.
    package var hex: String { "0x" + String(self, radix: 16) }
}
