/// Why a window is cleared.
enum ClearReason: String, NoteValue {
    /// The session's idle timeout has passed. Any input restores the window.
    case idle
    /// There are signs of a lock, but no proof. Once the signs have gone, the window is restored as for `idle`.
    case presumedLock
    case lock
    case request
    case ownTimeout
    /// The window matches a rule that is sealed.
    case sealed
    /// The lock has failed.
    case failure

    var endsAtInput: Bool { self == .idle || self == .presumedLock }

    /// True if the window stays cleared after input. Only its `RevealMethod`, `--restore` or an unlock restores it.
    var isSticky: Bool { !endsAtInput && self != .lock }

    var reason: String {
        switch self {
        case .idle: "timeout"
        case .presumedLock, .lock, .failure: "lock"
        case .request: "request"
        case .ownTimeout: "window-timeout"
        case .sealed: "sealed"
        }
    }

    /// Returns what it takes to reveal a window under these rules. Without polkit, `reveal = password` is
    /// treated as `reveal = unlock`.
    func revealMethod(under rules: RulesInForce, hasPolkit: Bool = true) -> RevealMethod {
        let ways = rules.all.filter { $0.seals }.compactMap { rule -> RevealMethod? in
            if let command = hasPolkit ? rule.prompt : rule.login { return .login(command) }
            // After a failed lock a click is enough, so that a broken locker does not keep the user from their work. A
            // policy's rule still needs the unlock.
            return self == .failure && rule.policy == nil ? nil : .unlock
        }
        guard let first = ways.first else { return .click }
        // If the rules ask for different methods, an unlock is needed, so that one rule's login cannot bypass another.
        return ways.allSatisfy { $0 == first } ? first : .unlock
    }

    /// Returns the caption for a window's cover. `runningLogin` is the login command that is running, if any.
    func caption(under rules: RulesInForce, runningLogin: Command?) -> Caption {
        let remedy: Caption.Remedy =
            switch revealMethod(under: rules) {
            case .click: .click
            case .login(Polkit.prompt): runningLogin == Polkit.prompt ? .runningPassword : .password
            case .login(let command): command == runningLogin ? .runningLogin : .login
            case .unlock: .locker
            }
        return switch self {
        case .idle, .presumedLock: Caption(.idle, .input)
        case .lock: Caption(.lock, .screensUnlock)
        case .request, .sealed: Caption(.request, remedy)
        case .ownTimeout: Caption(.disuse, remedy)
        case .failure: Caption(.failure, remedy)
        }
    }
}

/// What a click on a cover does.
enum RevealMethod: Equatable {
    case click
    case login(Command)
    case unlock
}
