/// A pair of quotation marks. Curly ones come with text that was pasted from the web or a word processor.
struct Quotes {
    let opening: Unicode.Scalar
    let closing: Unicode.Scalar
    /// What a shell has in their place.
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

    /// The text with these marks made straight.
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

    /// Another curly quotation opens inside it, so the mark that seemed to close it belongs to that one.
    var isInterrupted: Bool { contents.scalars.contains(quotes.opening) }

    /// Nil if the text starts with no quotation mark, or never closes it.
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
    /// Without a pair of quotes round all of it.
    var unquoted: String {
        guard let quotes = Quotes.opened(by: scalars.first), scalars.dropFirst().last == quotes.closing else {
            return self
        }
        let inside = scalars.dropFirst().dropLast()
        // In `'a' && 'b'` the outer quotes are no pair.
        let arePair = quotes.areCurly || !inside.contains(quotes.closing)
        return arePair ? String(inside) : self
    }
}
