import IdleCore

/// Something wrong in what the user wrote, as one line that names the cause.
package struct UsageError: Error, Equatable, Sendable {
    /// The most choices that a message lists. More would not fit on the line.
    private static let mostChoicesListed: Int = 6

    package var text: String

    package init(_ text: String) {
        self.text = text
    }

    /// Makes the error for a word that is not one of `choices`. The message suggests the nearest choice, or else lists
    /// all the choices if there are only a few.
    init(unknown what: String, _ word: String, among choices: [String]) {
        text = "unknown \(what) \(word.quoted)"
        if let nearest = Spelling.nearest(to: word, in: choices) {
            text += "; did you mean \(nearest)?"
        } else if choices.count <= Self.mostChoicesListed {
            text += "; expected one of: \(choices.joined(separator: ", "))"
        }
    }

    /// Makes the error for an unquoted command: `word` and `others` were meant as part of the command given to `flag`.
    init(stray word: String, followedBy others: [String] = [], after flag: String, command: String) {
        let meant = ([command] + ([word] + others).map { $0.shellQuoted }).joined(separator: " ")
        self.init("unexpected word \(word.quoted); quote the whole command: \(flag) \(meant.shellQuoted)")
    }
}

extension String {
    /// The most bytes of a value that a message quotes. That is enough to recognise the value, and keeps the message
    /// readable however long the input is.
    private static let longestQuoted: Int = 80

    /// The text in single quotes, shortened for use in a message.
    var quoted: String { "'\(clipped(to: Self.longestQuoted))'" }
}
