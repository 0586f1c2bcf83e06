/// Why a window is cleared.
enum ClearReason: String, NoteValue {
    /// The desk's timeout. Any input restores it.
    case idle
    /// There are signs of a lock, and no proof. It is restored as `idle` is, once they have gone.
    case presumedLock
    case lock
    case request
    case ownTimeout
    /// It matches a rule that is sealed.
    case sealed
    /// The lock has failed.
    case failure

    var endsAtInput: Bool { self == .idle || self == .presumedLock }

    /// It outlasts input: only its `RevealMethod`, `--restore` or an unlock ends it.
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

    /// Without polkit, `reveal = password` is `unlock`.
    func revealMethod(under rules: RulesInForce, hasPolkit: Bool = true) -> RevealMethod {
        let ways = rules.all.filter { $0.seals }.compactMap { rule -> RevealMethod? in
            if let command = hasPolkit ? rule.prompt : rule.login { return .login(command) }
            // Nobody loses their work to a broken locker, unless a policy says so.
            return self == .failure && rule.policy == nil ? nil : .unlock
        }
        guard let first = ways.first else { return .click }
        // One rule's login is no way round another rule.
        return ways.allSatisfy { $0 == first } ? first : .unlock
    }

    /// `runningLogin` is the one that is asking now.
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
