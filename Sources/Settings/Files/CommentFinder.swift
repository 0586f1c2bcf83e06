/// Finds the comment that follows a value.
///
/// After a duration or a keyword, any `#` or `;` starts a comment. In free text a comment needs a space on both sides
/// of its `#`, so that `-c #202020` is kept. In a pattern, a `#` also starts no comment if a number comes next or a `*`
/// comes later, so that `Room # 4` is kept.
struct CommentFinder {
    private let text: Scalars
    private let syntax: ValueForm.Syntax
    /// The index of the last `*` in a pattern. It is found once, since each of any number of `#` signs may need it.
    private let lastStar: Scalars.Index?

    init(_ text: String, syntax: ValueForm.Syntax) {
        self.text = text.scalars
        self.syntax = syntax
        lastStar = syntax == .pattern ? text.scalars.lastIndex(of: "*") : nil
    }

    /// The index at which the comment starts, or nil if there is no comment.
    var start: Scalars.Index? {
        var rest = afterCurlyQuotedProgram ?? text
        while !rest.isEmpty {
            let index = rest.startIndex
            rest = rest.dropFirst()
            if text[index] == "\\" {
                rest = rest.dropFirst()
            } else if opensQuotation(at: index) {
                if let end = rest.firstIndex(of: text[index]) { rest = rest[end...].dropFirst() }
            } else if startsComment(at: index) {
                return index
            }
        }
        return nil
    }

    /// The rest of a command whose program is in curly quotes, or else nil. Anywhere else, curly quotes are plain text.
    private var afterCurlyQuotedProgram: Scalars? {
        guard syntax == .command, let program = Quotation(startOf: text.drop { $0.isBlank }) else { return nil }
        return program.quotes.areCurly ? program.rest : nil
    }

    private func opensQuotation(at index: Scalars.Index) -> Bool {
        guard text[index] == "'" else { return text[index] == "\"" }
        let isApostrophe = syntax == .pattern && text[..<index].last?.isASCIILetter == true
        return !isApostrophe
    }

    private func startsComment(at index: Scalars.Index) -> Bool {
        switch syntax {
        case .keyword: text[index].isOne(of: "#;")
        case .path, .command: isLoneHash(at: index)
        case .pattern: isLoneHash(at: index) && !patternGoesOn(after: index)
        }
    }

    private func isLoneHash(at index: Scalars.Index) -> Bool {
        guard text[index] == "#", text[..<index].last?.isBlank == true else { return false }
        return text[index...].dropFirst().first?.isBlank ?? true
    }

    private func patternGoesOn(after index: Scalars.Index) -> Bool {
        if let lastStar, lastStar > index { return true }
        return text[index...].dropFirst().first { !$0.isBlank }?.isASCIIDigit == true
    }
}
