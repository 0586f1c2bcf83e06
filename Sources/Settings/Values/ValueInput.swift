import IdleCore

/// A value as it was written, with all else that its meaning depends on.
struct ValueInput {
    /// The most bytes in a command. Linux refuses to start a program with an argument of twice this size.
    private static let longestCommand: Int = 65536

    let assignment: Assignment
    /// True if the value may only tighten the current one, as when a policy is applied over a value that somebody
    /// chose. The stricter of the two is kept.
    let isCeiling: Bool
    let isFromPolicy: Bool
    let environment: any SettingsEnvironment

    var text: String { assignment.words.first ?? "" }
    var keyword: String { text.trimmed.lowercased() }

    /// Returns the command for `text`, or nil if the text is empty.
    func command(from text: String) throws(UsageError) -> Command? {
        guard text.utf8.count <= Self.longestCommand else {
            throw UsageError("a command is at most \(Self.longestCommand) bytes long")
        }
        let line = CommandQuoting(environment: environment).shellLine(for: text, isBare: assignment.isBare)
        if line.trimmed.isEmpty { return nil }
        return isFromPolicy ? .system(line) : .shell(line)
    }
}
