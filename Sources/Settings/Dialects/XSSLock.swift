import IdleCore

/// The flags of xss-lock.
enum XSSLock {
    private static var longFlags: [String] { ["--transfer-sleep-lock", "--ignore-sleep", "--quiet"] }

    static func recognises(_ word: String) -> Bool {
        longFlags.contains(word) || letters(in: word) != nil
    }

    /// `--notifier` and `--session` are xlull's too. With only a locker beside them, the line is xss-lock's.
    static func isNotifierAlone(_ flags: [String]) -> Bool {
        let names = flags.filter { $0.starts("--") }.map { $0.splitOnce(at: "=")?.before ?? $0 }
        let shared = ["--notifier", "--session"]
        return names.contains(where: shared.contains) && names.allSatisfy((shared + ["--verbose", "--check"]).contains)
    }

    /// Short flags can be run together, as in `-lq`.
    private static func letters(in word: String) -> [UInt8]? {
        let letters = Array(word.utf8.dropFirst())
        return word.starts("-") && !letters.isEmpty && letters.allSatisfy({ "nlsqv".utf8.contains($0) }) ? letters : nil
    }

    static func translate(_ arguments: [String]) throws(UsageError) -> Dialect.Translation {
        var result = Dialect.Translation(arguments: ["--timeout=xset"])
        var words = arguments[...]
        while let word = words.first, word.starts("-"), word != "--" {
            words.removeFirst()
            if word == "-h" { return Dialect.Translation(arguments: [word]) }
            if word == "--ignore-sleep" { result.arguments.append("--on-sleep=restart") }
            // The locker always gets the sleep lock, and xlull is quiet unless something is wrong.
            if longFlags.contains(word) || result.passOwnFlag(word, from: &words) { continue }
            guard let letters = letters(in: word) else {
                throw UsageError(unknown: "flag", word, among: longFlags + Flag.all.map { "--" + $0.name })
            }
            for letter in letters where letter != UInt8(ascii: "l") && letter != UInt8(ascii: "q") {
                if letter == UInt8(ascii: "v") {
                    result.arguments.append("--verbose")
                    continue
                }
                guard let value = words.popFirst() else { throw UsageError("\(word) needs a value") }
                result.arguments.append((letter == UInt8(ascii: "n") ? "--notifier=" : "--session=") + value)
            }
        }
        result.arguments += words.isEmpty || words.first == "--" ? words : ["--"] + words
        return result
    }
}
