import IdleCore

/// A line of a file that gives a key its value.
struct KeyValueLine {
    private let key: Key
    /// The text after the key and its separator.
    private let value: String
    private let hasEqualsSign: Bool

    /// Splits at the first `=` or `:`, or else after the first word if that is one of `keys`.
    init(_ line: String, keys: [Key]) throws(UsageError) {
        hasEqualsSign = line.scalars.contains("=")
        var fromSeparator = line.scalars
        let name = Self.keyName(from: fromSeparator.take { !$0.isOne(of: "=:") })
        if let key = keys.named(name) {
            self.key = key
            value = String(fromSeparator.dropFirst())
            return
        }
        let hasSeparator = !fromSeparator.isEmpty
        var afterFirstWord = line.scalars
        let firstWord = Self.keyName(from: afterFirstWord.take { !$0.isBlank })
        guard let key = keys.named(firstWord) else {
            throw Self.error(forUnknown: hasSeparator ? name : firstWord, among: keys)
        }
        // `locker timeout = 5m` is reported as an unknown key, and not read as a locker called `timeout`.
        let startsLongerKey = hasSeparator && name.hasScalarPrefix(firstWord + "-")
        if startsLongerKey, !key.form.startsWithOwnKey { throw Self.error(forUnknown: name, among: keys) }
        self.key = key
        value = String(afterFirstWord)
    }

    func assignment(from origin: Origin) -> Assignment {
        let text = ValueText.withoutComment(value, syntax: key.form.syntax)
        if key.form.operands.count > 1 {
            return Assignment(key: key.name, words: ValueText.words(in: text), origin: origin)
        }
        // A switch may be written without a value, as its flag is.
        let standsAlone = text.isEmpty && !hasEqualsSign
        if key.form.isSwitch, standsAlone { return Assignment(key: key.name, words: ["yes"], origin: origin) }
        let word = ValueText.unquoted(text, syntax: key.form.syntax)
        return Assignment(key: key.name, words: [word], origin: origin, isBare: word == text)
    }

    /// Normalises a key's spelling, so that `Timeout`, `on_sleep`, `On Sleep` and `--on-sleep` are all accepted.
    private static func keyName(from text: String) -> String {
        let name = text.trimmed.unquoted.lowercased().scalars.drop { $0 == "-" }
        return String(String.UnicodeScalarView(name.map { $0.isOne(of: "_ ") ? "-" : $0 }))
    }

    private static func error(forUnknown name: String, among keys: [Key]) -> UsageError {
        guard Setting.named(name) == nil else {
            return UsageError("\(name) is not a key of this section; put it above the first section")
        }
        if let kind = Section.Kind.allCases.first(where: { $0.keys.named(name) != nil }) {
            return UsageError("\(name) belongs in a [\(kind.rawValue)] section")
        }
        return UsageError(unknown: "key", name, among: keys.map { $0.name })
    }
}
