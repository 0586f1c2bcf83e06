/// Why a window is cleared, which decides what brings it back.
enum Clearing: Equatable {
    /// The desk's timeout. Any input restores it.
    case idle
    case lock
    case request
    case ownTimeout
    case failure(String)

    /// It outlasts input: only a click, `--restore` or an unlock ends it.
    var isSticky: Bool { self != .idle && self != .lock }

    var reason: String {
        switch self {
        case .idle: "timeout"
        case .lock, .failure: "lock"
        case .request: "request"
        case .ownTimeout: "window-timeout"
        }
    }

    /// Nobody loses their work to a broken locker, unless a policy says so.
    func needsUnlock(under rule: Rule) -> Bool {
        if case .failure = self { rule.policyRequiresUnlock } else { rule.reveal == .unlock }
    }

    /// The line on the cover.
    func caption(under rule: Rule) -> String {
        let wayBack = needsUnlock(under: rule) ? "Click to unlock it." : "Click to show it."
        return switch self {
        case .idle: "Hidden while idle. Move the mouse to show it."
        case .lock: "Hidden until the screen is unlocked."
        case .request: "This window is hidden. \(wayBack)"
        case .ownTimeout: "Hidden after \(rule.timeout?.text ?? "a while") without use. \(wayBack)"
        case .failure(let text): "Hidden because \(text). \(wayBack)"
        }
    }
}

extension Rule {
    /// How hard it makes the way back.
    var strictness: Int {
        if policyRequiresUnlock { return 2 }
        return reveal == .unlock ? 1 : 0
    }
}
