/// How a kind of value is written, after a flag and in a file.
struct ValueForm: Sendable {
    /// Decides where a comment starts in a file, and how quotes are read.
    enum Syntax: Sendable {
        /// A duration, a number or a keyword, none of which can hold a `#` or a `;`.
        case keyword
        case path
        case command
        case pattern
    }

    /// The words that follow the flag. A switch has none.
    var operands: [Operand]
    var syntax: Syntax
    /// The value may have an `=` after its first word, which is then not the line's own: `protect class=emr`.
    var startsWithOwnKey: Bool = false
    /// A third value of a switch, which may also follow its flag as a word.
    var optionalWord: String?
    /// Its values add up.
    var isRepeatable: Bool = false

    var isSwitch: Bool { operands.isEmpty }
}

/// One word that follows a flag.
enum Operand: Equatable, Sendable {
    case duration
    case command
    case file
    case choice([String])
    case other(String)

    /// As the manual writes it.
    var placeholder: String {
        switch self {
        case .duration: "DUR"
        case .command: "CMD"
        case .file: "FILE"
        case .choice(let names): names.joined(separator: "|")
        case .other(let placeholder): placeholder
        }
    }
}
