/// A pair of quotation marks. Curly ones come with text that was pasted from the web or a word processor.
struct Quotes {
    let opening: Unicode.Scalar
    let closing: Unicode.Scalar
    /// The straight quotation mark that a shell needs in place of these marks.
    let straight: Unicode.Scalar

    static let double: Quotes = Quotes(opening: "\"", closing: "\"", straight: "\"")
    static let single: Quotes = Quotes(opening: "'", closing: "'", straight: "'")
    static let curlyDouble: Quotes = Quotes(opening: "“", closing: "”", straight: "\"")
    static let curlySingle: Quotes = Quotes(opening: "‘", closing: "’", straight: "'")
    static let all: [Quotes] = [.double, .single, .curlyDouble, .curlySingle]

    static func opened(by scalar: Unicode.Scalar?) -> Quotes? {
        all.first { $0.opening == scalar }
    }

    var areCurly: Bool { opening != closing }

    func enclosing(_ text: String) -> String {
        "\(opening)\(text)\(closing)"
    }

    /// Returns the text with these quotation marks replaced by straight ones.
    func straightening(_ text: Scalars) -> String {
        String(String.UnicodeScalarView(text.map { [opening, closing].contains($0) ? straight : $0 }))
    }
}

/// The quotation that a text starts with.
struct Quotation {
    let quotes: Quotes
    let contents: String
    /// What follows the closing mark.
    let rest: Scalars

    /// True if another curly quotation opens inside this one. The mark that seemed to close this quotation then belongs
    /// to the inner one.
    var isInterrupted: Bool { contents.scalars.contains(quotes.opening) }

    /// Returns nil if the text does not start with a quotation mark, or never closes the quotation.
    init?(startOf text: Scalars) {
        guard let quotes = Quotes.opened(by: text.first) else { return nil }
        let inside = text.dropFirst()
        let end = inside.indices.first { index in
            guard inside[index] == quotes.closing else { return false }
            // A curly mark inside a word is an apostrophe.
            let endsWord = inside[index...].dropFirst().first?.isBlank ?? true
            return endsWord || !quotes.areCurly
        }
        guard let end else { return nil }
        self.quotes = quotes
        contents = String(inside[..<end])
        rest = inside[end...].dropFirst()
    }
}

extension String {
    /// The text without a pair of quotes that encloses all of it.
    var unquoted: String {
        guard let quotes = Quotes.opened(by: scalars.first), scalars.dropFirst().last == quotes.closing else {
            return self
        }
        let inside = scalars.dropFirst().dropLast()
        // In `'a' && 'b'` the first and last quotes are not a pair.
        let arePair = quotes.areCurly || !inside.contains(quotes.closing)
        return arePair ? String(inside) : self
    }
}
