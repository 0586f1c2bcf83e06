import IdleCore

/// The flags of xss-lock.
enum XSSLock {
    private enum ShortFlag: Unicode.Scalar {
        case notifier = "n"
        case session = "s"
        case verbose = "v"
        case transferSleepLock = "l"
        case quiet = "q"
    }

    /// xss-lock's long flags and their translations. Two translate to nothing, because xlull always passes the sleep
    /// lock to the locker, and is quiet unless something is wrong.
    private static let longFlags: [(name: String, own: [String])] = [
        ("--transfer-sleep-lock", []),
        ("--ignore-sleep", ["--on-sleep=restart"]),
        ("--ignore-xss", ["--timeout=off"]),
        ("--quiet", []),
    ]
    /// The flags that both xss-lock and xlull have.
    private static let sharedFlags: [String] = ["--notifier", "--session"]
    /// Flags that do not show whether a command line is xss-lock's or xlull's.
    private static let neutralFlags: [String] = ["--verbose", "--check"]
    /// Flags of xlull's that may come before a locker with no `--`, and still leave the command line xss-lock's.
    private static let fileFlags: [String] = ["--config", "--policy", "--audit-log"]

    static func recognises(_ word: String) -> Bool {
        longFlags.contains { $0.name == word } || shortFlags(in: word) != nil
    }

    /// True if there is a shared flag, and every other flag is shared or neutral. Such flags and a locker make an
    /// xss-lock command line.
    static func hasOnlySharedFlags(_ arguments: [String]) -> Bool {
        let telling = tellingFlags(in: arguments)
        return !telling.isEmpty && telling.allSatisfy { sharedFlags.contains($0) }
    }

    /// True if `word` is a locker given in xss-lock's way, with no `--` before it. The names of xlull's flags are
    /// excluded, because `reset`, `clear` and `watch` are programs too.
    static func isLocker(_ word: String, after arguments: [String], on machine: any SettingsEnvironment) -> Bool {
        let mayBeLocker = !word.hasScalarPrefix("-") && Flag.named(word) == nil
        return mayBeLocker && tellingFlags(in: arguments).allSatisfy(fileFlags.contains) && machine.isInstalled(word)
    }

    private static func tellingFlags(in arguments: [String]) -> [String] {
        arguments.filter { $0.hasScalarPrefix("--") }.map { FlagWord($0).spelling }.filter {
            !neutralFlags.contains($0)
        }
    }

    static func translate(_ arguments: [String]) throws(UsageError) -> Dialect.Translation {
        var translation = Dialect.Translation(arguments: ["--like=xss-lock", "--timeout=xset"])
        var words = arguments[...]
        try translateFlags(from: &words, into: &translation)
        guard let first = words.first else { return translation }
        let locker = first == "--" ? Array(words.dropFirst()) : separate(words, takingFlagsInto: &translation)
        translation.arguments += ["--"] + locker
        return translation
    }

    private static func translateFlags(
        from words: inout ArraySlice<String>, into translation: inout Dialect.Translation
    )
        throws(UsageError)
    {
        while let word = words.first, isFlag(word) {
            words.removeFirst()
            if let flag = longFlags.first(where: { $0.name == word }) {
                translation.arguments += flag.own
            } else if !translation.passOwnFlag(word == "-h" ? "--help" : word, from: &words) {
                translation.arguments += try translateShortFlags(word, valuesFrom: &words)
            }
        }
    }

    /// Separates the locker's words from xss-lock's flags, and returns the former. With no `--` before the locker,
    /// xss-lock takes the flags after it for its own. If xss-lock would refuse them, they all go to the locker.
    private static func separate(_ words: ArraySlice<String>, takingFlagsInto translation: inout Dialect.Translation)
        -> [String]
    {
        var changed = translation
        var rest = words
        var locker: [String] = []
        while let word = rest.first, word != "--" {
            guard isFlag(word) else {
                locker.append(rest.removeFirst())
                continue
            }
            let isKnown = recognises(word) || sharedFlags.contains(FlagWord(word).spelling)
            guard isKnown, (try? translateFlags(from: &rest, into: &changed)) != nil else { return Array(words) }
        }
        translation = changed
        return locker + rest.dropFirst()
    }

    private static func isFlag(_ word: String) -> Bool {
        word.hasScalarPrefix("-") && word != "--"
    }

    /// Short flags can be run together, as in `-lq`.
    private static func shortFlags(in word: String) -> [ShortFlag]? {
        guard let letters = word.removingScalarPrefix("-")?.scalars, !letters.isEmpty else { return nil }
        let flags = letters.compactMap { ShortFlag(rawValue: $0) }
        return flags.count == letters.count ? flags : nil
    }

    private static func translateShortFlags(
        _ word: String, valuesFrom words: inout ArraySlice<String>
    ) throws(UsageError) -> [String] {
        guard let flags = shortFlags(in: word) else {
            let known = longFlags.map { $0.name } + Flag.all.map { "--" + $0.name }
            throw UsageError(unknown: "flag", word, among: known)
        }
        var own: [String] = []
        for flag in flags {
            switch flag {
            case .notifier, .session:
                guard let value = words.popFirst() else { throw UsageError("\(word) needs a value") }
                own.append((flag == .notifier ? "--notifier=" : "--session=") + value)
            case .verbose: own.append("--verbose")
            case .transferSleepLock, .quiet: break
            }
        }
        return own
    }
}
