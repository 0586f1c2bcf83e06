import IdleCore

/// Something wrong in what the user wrote, as one line that names the cause.
package struct UsageError: Error, Equatable, Sendable {
    /// More choices than these do not fit the line.
    private static let mostChoicesListed: Int = 6

    package var text: String

    package init(_ text: String) {
        self.text = text
    }

    /// For a word that is not one of `choices`. It names the nearest, or else all of a few.
    init(unknown what: String, _ word: String, among choices: [String]) {
        text = "unknown \(what) \(word.quoted)"
        if let nearest = Spelling.nearest(to: word, in: choices) {
            text += "; did you mean \(nearest)?"
        } else if choices.count <= Self.mostChoicesListed {
            text += "; expected one of: \(choices.joined(separator: ", "))"
        }
    }

    /// For a word, and any that follow it, that were meant as part of the command given to `flag`.
    init(stray word: String, followedBy others: [String] = [], after flag: String, command: String) {
        let meant = ([command] + ([word] + others).map { $0.shellQuoted }).joined(separator: " ")
        self.init("unexpected word \(word.quoted); quote the whole command: \(flag) \(meant.shellQuoted)")
    }
}

extension String {
    /// In bytes. It is enough to know a value by, and keeps a message readable whatever a line holds.
    private static let longestQuoted: Int = 80

    /// For a message.
    var quoted: String { "'\(clipped(to: Self.longestQuoted))'" }
}
