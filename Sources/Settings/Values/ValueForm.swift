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
    /// True if the value may have an `=` after its first word, as in `protect class=emr`. That `=` is then not the
    /// separator between the line's key and its value.
    var startsWithOwnKey: Bool = false
    /// A value that a switch accepts besides yes and no. It may also follow the flag as a separate word.
    var optionalWord: String?
    /// True if the key may be given several times, and its values accumulate.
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

    /// The operand's name as the manual writes it.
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
