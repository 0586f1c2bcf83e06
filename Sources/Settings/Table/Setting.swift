import IdleCore

/// One row of the table that feeds the flags, the file keys, the policy, `--help`, `--check` and the completions.
struct Setting: Sendable {
    /// A property that calls for special handling of a setting.
    enum Trait: Sendable {
        /// The setting creates or configures rules or steps. `--check` shows it in their sections. In a policy it does
        /// not affect the user's rules and steps.
        case partOfSection
        /// The setting can delay the lock, so a policy that has a mistake is not trusted to set it.
        case canLoosen
        /// The setting is repeatable, and a policy's values replace the user's. An empty value must clear the list.
        case replacedByPolicy
        /// The setting restricts a request. A refusal names the file that has the setting, and `--set` can only tighten
        /// it.
        case refusesRequest
        /// The setting is read only when the daemon starts.
        case onlyAtStart
    }

    /// How a user's value could weaken a policy that does not name the setting. There is no default, so that every row
    /// of the table has to state it.
    enum Weakening: Sendable {
        case nothing
        /// A policy that names any setting in `naming`, and none in `unless`, forces this setting to `soItIs`.
        case policy(naming: [String], unless: [String] = [], soItIs: String)

        /// Returns the value that a policy with these setting names forces, or nil if the user's value stays.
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

/// The fields that the rows of the settings table read and write.
struct SettingFields: Sendable {
    var configuration: Configuration = Configuration()
    /// The template for the rules that `protect` lines make. It holds their matches and the options that they share.
    var sharedRule: Rule = Rule(name: "", matches: [])
}
