import IdleCore

extension Configuration {
    /// Shell keywords and built-ins. A command line can start with these, though no program has their name.
    private static let shellWords: [String] = [
        "exec", "if", "for", "while", "until", "case", "cd", "export", "set", "trap", "exit", "command", "eval",
        "ulimit", "umask", "unset", ".", ":",
    ]

    /// Returns warnings about settings that are valid but probably not what the user meant.
    func findings(in environment: any SettingsEnvironment) -> [Finding] {
        func missing(_ commands: [Command?], as role: String, _ id: Finding.ID) -> [Finding] {
            let programs = Set(commands.compactMap { $0?.program(home: environment.variable("HOME")) }).sorted()
            return programs.filter { !Self.shellWords.contains($0) && !environment.isInstalled($0) }.map {
                Finding(id, "the \(role) \($0.quoted) is not installed")
            }
        }
        var findings =
            missing([locker?.command, nowLocker?.command, timeoutLocker], as: "lock command", .lockerMissing)
            + missing([fallbackLocker?.command], as: "lock command", .fallbackUnusable)
            + missing(rules.map { $0.login }, as: "login", .loginMissing)
        findings += rules.compactMap { $0.contradiction }
        findings += strayPolicyKeys.map {
            Finding(
                .policyKeyUnused, "the policy's \($0.quoted) does nothing above the sections",
                fix: "Move it into a [protect] section")
        }
        let opposites: [Set<Step.Condition>] = [[.locked, .unlocked], [.battery, .mains]]
        findings += steps.filter { step in opposites.contains { $0.isSubset(of: step.conditions) } }.map {
            Finding(.stepNeverRuns, "[step \($0.name)] never runs, since all of its 'when' lines must hold at once")
        }
        findings += steps.filter { neverLocks && $0.conditions.contains(.locked) }.map {
            Finding(.stepNeverRuns, "[step \($0.name)] waits for a lock, and \(Self.noLockerText)")
        }
        let neverWarns = warn == .zero && !followsServer
        if notifier != nil, neverWarns {
            findings.append(Finding(.notifierUnused, "the notifier will not run, because warn is 0"))
        }
        findings += (notWhen + steps.flatMap { $0.notWhen }).filter { $0.findsItself }.map {
            Finding(
                .notWhenFindsItself, "not-when \($0.text.quoted) always inhibits, because pgrep -f finds its own shell",
                fix: "Use pgrep -x, or put a letter of the pattern in brackets, as in pgrep -f '[b]ackup'")
        }
        if notWhenAudio, !environment.isInstalled("pactl") {
            let text = "not-when-audio needs pactl, which is not installed (Debian: pulseaudio-utils)"
            findings.append(Finding(.pactlMissing, text))
        }
        return findings
    }

    /// Returns the lock commands that cannot be checked, because only a shell could tell which program they run.
    package func uncheckedLockCommands(home: String?) -> [Command] {
        lockCommands.filter { $0.program(home: home).map((Self.shellWords + ["env"]).contains) ?? true }
    }

    /// The rule keys that a policy sets outside any section, to no effect. There such keys apply only to `protect`
    /// lines, the policy has none, and its keys do not apply to the user's `protect` lines.
    private var strayPolicyKeys: [String] {
        let keys = policy.written.filter { $0.section.isEmpty }.map { $0.key }
        guard !keys.contains("protect") else { return [] }
        return SectionKey<Rule>.all.map { $0.name }.filter {
            keys.contains($0) && Setting.named($0)?.has(.partOfSection) == true
        }
    }
}

extension Command {
    /// True if the command looks for plain text in every command line, which includes that of the shell that runs it.
    fileprivate var findsItself: Bool {
        let flags = names.drop { $0 != "pgrep" }.filter { $0.hasScalarPrefix("-") }
        func has(_ letter: Character, _ long: String) -> Bool {
            flags.contains { $0 == long || (!$0.hasScalarPrefix("--") && $0.contains(letter)) }
        }
        // A pattern with one of these signs need not match its own text, and a pipe may filter the shell out.
        let isPlain = !text.contains(where: "[^$\\|".contains)
        return isPlain && has("f", "--full") && !has("x", "--exact") && !has("A", "--ignore-ancestors")
    }

    /// Returns the command's program as `firstWord` does, but also expands a path that starts with `~` or `$HOME`.
    fileprivate func program(home: String?) -> String? {
        if let firstWord { return firstWord }
        let isQuoted = text.hasScalarPrefix("\"$")
        guard let home, let rest = String(text.dropFirst(isQuoted ? 1 : 0)).pathInHome else { return nil }
        return Command.shell((isQuoted ? "\"" : "") + rest).firstWord.map { "\(home)/\($0)" }
    }
}
