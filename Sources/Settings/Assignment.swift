import IdleCore

/// A key and its value, from a flag or a line.
package struct Assignment: Equatable, Sendable {
    var key: String
    var words: [String]
    var origin: Origin = .flag
    /// The value stood in a file without quotes round it. A flag's value never counts as bare, since the shell has
    /// taken its quotes away.
    var isBare: Bool = false

    func isOfSetting(with trait: Setting.Trait) -> Bool {
        Setting.named(key)?.has(trait) == true
    }

    /// `keys` are those that may stand where it does.
    func written(among keys: [Key], section: String = "") -> WrittenSetting {
        let value = words.count == 1 ? words[0] : words.map { $0.shellQuoted }.joined(separator: " ")
        let isRepeatable = keys.first { $0.name == key }?.form.isRepeatable ?? false
        return WrittenSetting(section: section, key: key, value: value, isRepeatable: isRepeatable)
    }
}
