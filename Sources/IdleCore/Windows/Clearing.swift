/// Why a window is cleared.
enum Clearing: Equatable {
    /// The desk's timeout. Any input restores it.
    case idle
    case lock
    case request
    case ownTimeout
    /// It matches a rule that is sealed.
    case sealed
    case failure(String)

    /// It outlasts input: only its `WayBack`, `--restore` or an unlock ends it.
    var isSticky: Bool { self != .idle && self != .lock }

    var reason: String {
        switch self {
        case .idle: "timeout"
        case .lock, .failure: "lock"
        case .request: "request"
        case .ownTimeout: "window-timeout"
        case .sealed: "sealed"
        }
    }

    func wayBack(under rules: RulesInForce) -> WayBack {
        let sealing = rules.all.filter { $0.seals && !waives($0) }
        guard let first = sealing.first else { return .click }
        // One rule's login is no way round another rule.
        guard let login = first.login, sealing.allSatisfy({ $0.login == login }) else { return .unlock }
        return .login(login)
    }

    /// Nobody loses their work to a broken locker, unless a policy says so.
    private func waives(_ rule: Rule) -> Bool {
        guard case .failure = self else { return false }
        return rule.policy == nil && rule.login == nil
    }

    /// The line on the cover. `runningLogin` is the one that is asking now.
    func caption(under rules: RulesInForce, runningLogin: Command?) -> String {
        let advice =
            switch wayBack(under: rules) {
            case .click: "Click or press Enter to show it."
            case .login(let command):
                command == runningLogin ? "Waiting for the login." : "Click or press Enter to log in."
            case .unlock: "Click or press Enter to unlock it."
            }
        return switch self {
        case .idle: "Hidden while idle. Move the mouse to show it."
        case .lock: "Hidden until the screen is unlocked."
        case .request, .sealed: "This window is hidden. \(advice)"
        case .ownTimeout: "Hidden after \(rules.timeout?.text ?? "a while") without use. \(advice)"
        case .failure(let text): "Hidden because \(text). \(advice)"
        }
    }
}

/// What a click on a cover does.
enum WayBack: Equatable {
    case click
    case login(Command)
    case unlock
}
