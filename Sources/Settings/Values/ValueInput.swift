import IdleCore

/// A value as it was written, with all else that its meaning depends on.
struct ValueInput {
    /// In bytes. Linux refuses to start a program with an argument of twice this.
    private static let longestCommand: Int = 65536

    let assignment: Assignment
    /// A policy gives it, over a value that somebody chose: the stricter of the two stays.
    let isCeiling: Bool
    let isFromPolicy: Bool
    let environment: any SettingsEnvironment

    var text: String { assignment.words.first ?? "" }
    var keyword: String { text.trimmed.lowercased() }

    /// Nil for an empty one.
    func command(from text: String) throws(UsageError) -> Command? {
        guard text.utf8.count <= Self.longestCommand else {
            throw UsageError("a command is at most \(Self.longestCommand) bytes long")
        }
        let line = CommandQuoting(environment: environment).shellLine(for: text, isBare: assignment.isBare)
        if line.trimmed.isEmpty { return nil }
        return isFromPolicy ? .system(line) : .shell(line)
    }
}
