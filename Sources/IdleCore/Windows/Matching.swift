extension Rule {
    /// Returns whether the window's current properties match the rule.
    func matches(_ window: WindowInfo) -> Bool {
        // A broad rule must not cover a lock screen, whose override-redirect window may have no class at all.
        if window.isPopup, window.className.isEmpty { return false }
        return isSatisfied { $0.holds(for: window) }
    }

    /// Returns whether the window has matched the rule under an earlier title.
    func hasMatched(_ window: WindowInfo) -> Bool {
        guard scope != .title, !window.matchedTitles.isEmpty else { return false }
        return isSatisfied { match in
            guard case .title(let glob) = match else { return match.holds(for: window) }
            return window.matchedTitles.contains(glob.text)
        }
    }

    private func isSatisfied(where holds: (Match) -> Bool) -> Bool {
        matches.allSatisfy(holds) && (alternatives.isEmpty || alternatives.contains(where: holds))
    }
}

extension Match {
    fileprivate func holds(for window: WindowInfo) -> Bool {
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
    /// The rules that protect a window in its own right.
    package func rules(for window: WindowInfo) -> [Rule] {
        isLockScreen(window) ? [] : rules.filter { $0.matches(window) || $0.hasMatched(window) }
    }

    /// Returns whether the window belongs to a lock screen, which no rule covers. Notifications count too, because some
    /// lockers give their password dialog that window type.
    func isLockScreen(_ window: WindowInfo) -> Bool {
        guard window.isPopup || window.kind == .notification, recognize(window.className) != .stranger else {
            return false
        }
        // If a policy has a sealing rule, only well-known lockers and the policy's own count. Otherwise the user could
        // exempt any program by naming it as a locker.
        guard rules.contains(where: { $0.lockers != nil }) else { return true }
        let policys = rules.flatMap { $0.lockers ?? [] }.compactMap {
            $0.command?.firstWord?.lastPathComponent.lowercased()
        }
        return LockerCatalog.profile(named: window.className) != nil || policys.contains(window.className.lowercased())
    }

    /// True if some rule has a timeout of its own, for which its windows count their own idle time.
    var hasWindowTimeouts: Bool { rules.contains { $0.timeout != nil } }

    /// True if windows have to be followed even while none is cleared.
    var alwaysFollowsWindows: Bool {
        hasWindowTimeouts || rules.contains { !$0.rememberedTitles.isEmpty || $0.windowID != nil }
    }

    /// True if some rule needs to know which process a window belongs to.
    var needsWindowProcesses: Bool {
        rules.contains { rule in
            let matchesPid = (rule.matches + rule.alternatives).contains { if case .pid = $0 { true } else { false } }
            return matchesPid || rule.scope == .program || rule.login != nil
        }
    }
}
