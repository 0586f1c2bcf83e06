import IdleCore

extension Configuration {
    /// The words that a line for a shell can start with, though no program has their name.
    private static let shellWords: [String] = [
        "exec", "if", "for", "while", "until", "case", "cd", "export", "set", "trap", "exit", "command", "eval",
        "ulimit", "umask", "unset", ".", ":",
    ]

    /// Things that are allowed and probably not meant.
    func warnings(in environment: any SettingsEnvironment) -> [String] {
        func missing(_ commands: [Command?]) -> [String] {
            commands.compactMap { $0?.firstWord }.filter {
                !Self.shellWords.contains($0) && !environment.isInstalled($0)
            }
        }
        var warnings = missing(lockCommands).map {
            "the lock command \($0.quoted) is not installed"
        }
        warnings += Set(missing(rules.map { $0.login })).sorted().map { "the login \($0.quoted) is not installed" }
        warnings += rules.compactMap { $0.contradiction }
        warnings += strayPolicyKeys.map {
            "the policy's \($0.quoted) does nothing above the sections; move it into a [protect] section"
        }
        let opposites: [Set<Step.Condition>] = [[.locked, .unlocked], [.battery, .mains]]
        warnings += steps.filter { step in opposites.contains { $0.isSubset(of: step.conditions) } }.map {
            "[step \($0.name)] never runs, since all of its 'when' lines must hold at once"
        }
        let neverWarns = warn == .zero && !followsServer
        if notifier != nil, neverWarns {
            warnings.append("the notifier will not run, because warn is 0")
        }
        if notWhenAudio, !environment.isInstalled("pactl") {
            warnings.append("not-when-audio needs pactl, which is not installed (Debian: pulseaudio-utils)")
        }
        return warnings
    }

    /// Outside a section they belong to the `protect` lines, and a policy's do not reach the user's.
    private var strayPolicyKeys: [String] {
        let keys = policy.written.filter { $0.section.isEmpty }.map { $0.key }
        guard !keys.contains("protect") else { return [] }
        return SectionKey<Rule>.all.map { $0.name }.filter {
            keys.contains($0) && Setting.named($0)?.has(.partOfSection) == true
        }
    }
}
