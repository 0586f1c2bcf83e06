import IdleCore

/// Reads and writes a value as it appears in a file, with its quotes and its trailing comment.
enum ValueText {
    static func withoutComment(_ text: String, syntax: ValueForm.Syntax) -> String {
        let end = CommentFinder(text, syntax: syntax).start ?? text.endIndex
        return String(text.scalars[..<end]).trimmed
    }

    /// Removes a pair of quotes that encloses the whole text.
    static func unquoted(_ text: String, syntax: ValueForm.Syntax) -> String {
        syntax == .command && startsWithOneOfSeveralQuotations(text) ? text : text.unquoted
    }

    /// True if the text starts with a quotation and has another one later. In `“/a b/lock” “x”` the first and last
    /// quotes are not a pair, while in `“echo “x” y”` they are.
    private static func startsWithOneOfSeveralQuotations(_ text: String) -> Bool {
        guard let first = Quotation(startOf: text.scalars) else { return false }
        return !first.isInterrupted && first.rest.contains(first.quotes.opening)
    }

    /// Splits at spaces outside quotes. A quote that is never closed runs to the end.
    static func words(in text: String) -> [String] {
        var words: [String] = []
        var rest = text.trimmed.scalars
        while !rest.isEmpty {
            if let quotation = Quotation(startOf: rest) {
                words.append(quotation.contents)
                rest = quotation.rest
            } else if Quotes.opened(by: rest.first) != nil {
                return words + [String(rest.dropFirst())]
            } else {
                words.append(rest.take { !$0.isBlank })
            }
            rest.skipBlanks()
        }
        return words
    }

    /// Returns the text to write for a value, with quotes if they are needed for it to be read back unchanged.
    static func written(_ value: String, syntax: ValueForm.Syntax) -> String {
        func readsBack(_ text: String) -> Bool {
            unquoted(withoutComment(text, syntax: syntax), syntax: syntax) == value
        }
        if readsBack(value) { return value }
        return Quotes.all.map { $0.enclosing(value) }.first(where: readsBack) ?? value
    }
}
