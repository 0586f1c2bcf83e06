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

    /// The locker always gets the sleep lock, and xlull is quiet unless something is wrong, so two stand for nothing.
    private static let longFlags: [(name: String, own: [String])] = [
        ("--transfer-sleep-lock", []),
        ("--ignore-sleep", ["--on-sleep=restart"]),
        ("--quiet", []),
    ]
    /// Both programs have these.
    private static let sharedFlags: [String] = ["--notifier", "--session"]
    /// These say nothing of whose line it is.
    private static let neutralFlags: [String] = ["--verbose", "--check"]

    static func recognises(_ word: String) -> Bool {
        longFlags.contains { $0.name == word } || shortFlags(in: word) != nil
    }

    /// With only a locker beside the flags that both programs have, the line is xss-lock's.
    static func hasOnlySharedFlags(_ arguments: [String]) -> Bool {
        let flags = arguments.filter { $0.hasScalarPrefix("--") }.map { FlagWord($0).spelling }
        let telling = flags.filter { !neutralFlags.contains($0) }
        return !telling.isEmpty && telling.allSatisfy { sharedFlags.contains($0) }
    }

    static func translate(_ arguments: [String]) throws(UsageError) -> Dialect.Translation {
        var translation = Dialect.Translation(arguments: ["--timeout=xset"])
        var words = arguments[...]
        while let word = words.first, isFlag(word) {
            words.removeFirst()
            if word == "-h" { return Dialect.Translation(arguments: [word]) }
            if let flag = longFlags.first(where: { $0.name == word }) {
                translation.arguments += flag.own
            } else if !translation.passOwnFlag(word, from: &words) {
                translation.arguments += try translateShortFlags(word, valuesFrom: &words)
            }
        }
        // What is left is the locker, which xss-lock takes with or without a `--`.
        if let first = words.first, first != "--" { translation.arguments.append("--") }
        translation.arguments += words
        return translation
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
