extension Roster {
    /// A plan, and when time alone next changes it.
    struct Outlook {
        var plan = CoverPlan()
        var deadline: Instant?
    }

    /// `leaders` is what `leaders()` returns.
    func outlook(
        leaders: [WindowID: WindowID], runningLogin: Command?, _ context: EventContext
    ) -> Outlook {
        var outlook = Outlook()
        let captions = windows.compactMapValues { $0.clearing?.caption(under: $0.rules, runningLogin: runningLogin) }
        let clearingOnOpening = clearingOnOpening()
        for (id, window) in windows {
            var caption = leaders[id].flatMap { captions[$0] }
            // A window that would be cleared on opening is covered now, so that it never shows.
            if !window.info.isOpen, leaders[id] == nil {
                caption = clearingOnOpening(window)?.caption(under: window.rules, runningLogin: runningLogin)
            }
            if let caption { outlook.plan.cover(window.info, caption: caption) }
        }
        addTimes(to: &outlook, context)
        return outlook
    }

    /// From when a head shows its warning. A warning that would fill the window's whole time takes half of it.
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
        for (id, head) in warned.sorted(by: { $0.key < $1.key }) where !outlook.plan.covers(id) {
            guard let window = windows[id], let end = windows[head].flatMap(deadline) else { continue }
            outlook.plan.warn(window.info, until: end)
        }
    }
}
