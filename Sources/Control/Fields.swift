/// Encodes and decodes a line of tab-separated fields. A field may hold any text.
enum Fields {
    /// Returns the fields as one line, including the newline.
    static func line(_ fields: [String]) -> String {
        fields.map(escaped).joined(separator: "\t") + "\n"
    }

    /// Returns the fields of a line, which must be given without its newline.
    static func split(_ line: some StringProtocol) -> [String] {
        String(line).unicodeScalars.split(separator: "\t", omittingEmptySubsequences: false).map(unescaped)
    }

    private static func escaped(_ field: String) -> String {
        guard field.utf8.contains(where: "\t\n\\".utf8.contains) else { return field }
        return field.unicodeScalars.map { scalar in
            switch scalar {
            case "\t": #"\t"#
            case "\n": #"\n"#
            case "\\": #"\\"#
            default: String(scalar)
            }
        }.joined()
    }

    private static func unescaped(_ field: Substring.UnicodeScalarView) -> String {
        var rest = field
        var text = String.UnicodeScalarView()
        while let scalar = rest.popFirst() {
            switch scalar == "\\" ? rest.popFirst() : nil {
            case "t": text.append("\t")
            case "n": text.append("\n")
            case let other: text.append(other ?? scalar)
            }
        }
        return String(text)
    }
}
