import IdleCore

/// A key and its value, from a command-line flag or a line of a file.
package struct Assignment: Equatable, Sendable {
    var key: String
    var words: [String]
    var origin: Origin = .flag
    /// True if the value was written in a file without quotes round it. A flag's value never counts as bare, since the
    /// shell has already removed its quotes.
    var isBare: Bool = false

    func isOfSetting(with trait: Setting.Trait) -> Bool {
        Setting.named(key)?.has(trait) == true
    }

    /// Returns the assignment as a `WrittenSetting`. `keys` are the keys that are valid where the assignment appears,
    /// and tell whether its key is repeatable.
    func written(among keys: [Key], section: String = "") -> WrittenSetting {
        let value = words.count == 1 ? words[0] : words.map { $0.shellQuoted }.joined(separator: " ")
        let isRepeatable = keys.first { $0.name == key }?.form.isRepeatable ?? false
        return WrittenSetting(section: section, key: key, value: value, isRepeatable: isRepeatable)
    }
}
