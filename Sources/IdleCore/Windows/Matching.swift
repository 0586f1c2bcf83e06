extension Rule {
    /// Whether the window matches as it is now.
    func matches(_ window: WindowInfo) -> Bool {
        // A wide rule must not cover a lock screen, which may have no class at all.
        if window.isPopup, window.className.isEmpty { return false }
        return isSatisfied { $0.holds(for: window) }
    }

    /// Whether it did so under an earlier title.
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

    /// No rule covers such a window. Some lockers call their password dialog a notification.
    func isLockScreen(_ window: WindowInfo) -> Bool {
        guard window.isPopup || window.kind == .notification, recognize(window.className) != .stranger else {
            return false
        }
        // Under a policy's seal, the user must not exempt a program by calling it a locker.
        guard rules.contains(where: { $0.lockers != nil }) else { return true }
        let policys = rules.flatMap { $0.lockers ?? [] }.compactMap {
            $0.command?.firstWord?.lastPathComponent.lowercased()
        }
        return LockerCatalog.profile(named: window.className) != nil || policys.contains(window.className.lowercased())
    }

    /// Whether some window counts its own idle time.
    var hasWindowTimeouts: Bool { rules.contains { $0.timeout != nil } }

    /// Whether windows have to be followed while none is cleared.
    var alwaysFollowsWindows: Bool {
        hasWindowTimeouts || rules.contains { !$0.rememberedTitles.isEmpty || $0.windowID != nil }
    }

    /// Whether it matters which process a window belongs to.
    var needsWindowProcesses: Bool {
        rules.contains { rule in
            let matchesPid = (rule.matches + rule.alternatives).contains { if case .pid = $0 { true } else { false } }
            return matchesPid || rule.scope == .program || rule.login != nil
        }
    }
}
