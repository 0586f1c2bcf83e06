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

    /// The value that a policy gives a setting without naming it, to close a way round what it does name.
    struct Implied: Sendable {
        let text: String
        /// The policy names one of these settings.
        let by: [String]
        /// And none of these.
        let unless: [String]

        init(_ text: String, by: [String], unless: [String] = []) {
            self.text = text
            self.by = by
            self.unless = unless
        }

        func applies(toPolicyNaming names: Set<String>) -> Bool {
            !names.isDisjoint(with: by) && names.isDisjoint(with: unless)
        }
    }

    let name: String
    let value: SettingValue<SettingFields>
    let summary: String
    let implied: Implied?
    private let traits: [Trait]

    init(
        _ name: String, _ value: SettingValue<SettingFields>, _ summary: String, traits: [Trait] = [],
        implied: Implied? = nil
    ) {
        self.name = name
        self.value = value
        self.summary = summary
        self.traits = traits
        self.implied = implied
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
