import IdleCore

/// One row of the table that feeds the flags, the file keys, the policy, `--help`, `--check` and the completions.
struct Setting: Sendable {
    /// What sets a row apart from the usual.
    enum Trait: Sendable {
        /// It makes or shapes rules and steps. `--check` shows it in their sections, and in a policy it says nothing
        /// of the user's.
        case partOfSection
        /// It can put the lock off, so a policy that has a mistake is not trusted with it.
        case canLoosen
        /// It is repeatable, and a policy's values take the place of the user's. An empty value must clear it.
        case replacedByPolicy
        /// It limits a request. A refusal names the file that it is in, and `--set` can only tighten it.
        case refusesRequest
        /// A running daemon no longer looks at it.
        case onlyAtStart
    }

    /// What a user's value could take away from a policy that does not name the setting. Every row has to say.
    enum Weakening: Sendable {
        case nothing
        /// A policy that names one of these settings, and none of `unless`, gives the setting this value.
        case policy(naming: [String], unless: [String] = [], soItIs: String)

        /// Nil if the user's value stays.
        func value(underPolicyNaming names: Set<String>) -> String? {
            guard case .policy(let promises, let exceptions, let value) = self else { return nil }
            return !names.isDisjoint(with: promises) && names.isDisjoint(with: exceptions) ? value : nil
        }
    }

    let name: String
    let value: SettingValue<SettingFields>
    let summary: String
    let weakens: Weakening
    private let traits: [Trait]

    init(
        _ name: String, _ value: SettingValue<SettingFields>, _ summary: String, traits: [Trait] = [],
        weakens: Weakening
    ) {
        self.name = name
        self.value = value
        self.summary = summary
        self.traits = traits
        self.weakens = weakens
    }

    var key: Key { Key(name: name, form: value.form) }

    func has(_ trait: Trait) -> Bool {
        traits.contains(trait)
    }

    static func named(_ name: String) -> Setting? {
        all.first { $0.name == name }
    }
}

/// All that the rows of the table read and write.
struct SettingFields: Sendable {
    var configuration: Configuration = Configuration()
    /// What the `protect` lines match, and all that the rules made of them share.
    var sharedRule: Rule = Rule(name: "", matches: [])
}
