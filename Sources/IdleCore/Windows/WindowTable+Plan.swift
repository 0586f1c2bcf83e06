extension WindowTable {
    /// A cover plan, and the next time at which it changes even if no event comes.
    struct Outlook {
        var plan = CoverPlan()
        var deadline: Instant?
        /// True if input would restore some window.
        var awaitsInput = false
        /// True if some head is in its warning period, and so is about to be cleared.
        var isWarning = false
        var closesAtTimeout = false
    }

    /// Returns the covers for these windows. `kept` returns true for a window that must stay covered even if its rules
    /// no longer call for a cover.
    func plan(for ids: some Sequence<WindowID>, runningLogin: Command?, keeping kept: (WindowID) -> Bool) -> CoverPlan {
        var plan = CoverPlan()
        for id in ids {
            guard let window = windows[id] else { continue }
            let leader = leaders.leader(of: id, in: windows)
            // A window that would be cleared on opening is covered now, so that it never shows.
            let clearing = leader == nil && !window.info.isOpen ? clearingOnOpening(window) : leader?.clearing
            guard let clearing = clearing ?? (kept(id) ? .lock : nil) else { continue }
            plan.cover(
                window.info, caption: clearing.caption(under: (leader ?? window).rules, runningLogin: runningLogin))
        }
        return plan
    }

    /// Returns the outlook for `plan`, which must have the covers of all windows.
    func outlook(with plan: CoverPlan, _ context: EventContext) -> Outlook {
        var outlook = Outlook(plan: plan, awaitsInput: windows.values.contains { $0.clearing?.endsAtInput == true })
        outlook.closesAtTimeout = windows.values.contains { $0.info.isOpen && $0.isWithinReach && $0.rules.closes }
        addTimes(to: &outlook, context)
        return outlook
    }

    /// Returns the time at which a head's warning starts, or nil if it gets none. A warning that would last for the
    /// window's whole timeout is cut to half of the timeout.
    func warningStart(of head: TrackedWindow, _ context: EventContext) -> Instant? {
        let warn = context.configuration.warn
        guard warn > .zero, head.standing == .visible, let timeout = head.rules.timeout else { return nil }
        return deadline(of: head).map { $0 - (warn < timeout ? warn : timeout / 2) }
    }

    private func addTimes(to outlook: inout Outlook, _ context: EventContext) {
        let times =
            windows.values.flatMap { [deadline(of: $0), warningStart(of: $0, context)] } + [
                seals.deadline(of: running(context.configuration.rules))
            ]
        outlook.deadline = times.compactMap { $0 }.filter { $0 > context.now }.min()
        // The head that is due first ranks highest.
        let warned = families.leaders(in: windows) { head in
            context.hasReached(warningStart(of: head, context)) ? deadline(of: head).map { context.now - $0 } : nil
        }
        outlook.isWarning = !warned.isEmpty
        for id in warned.isEmpty ? [] : windows.keys.sorted() where !outlook.plan.covers(id) {
            guard let window = windows[id], let head = warned.leader(of: id, in: windows), let end = deadline(of: head)
            else { continue }
            // The window is closed only at its own timeout, and not when a seal clears it first.
            outlook.plan.warn(window.info, until: end, closes: head.rules.closes && end == ownDeadline(of: head))
        }
    }
}
