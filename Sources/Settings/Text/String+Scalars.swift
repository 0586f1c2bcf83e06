/// A slice of text that a parser consumes from the front.
///
/// Settings are read scalar by scalar, because in a `Character` a combining mark would hide a separator or a quote.
typealias Scalars = Substring.UnicodeScalarView

extension Scalars {
    /// Removes and returns the leading scalars that pass a test.
    mutating func take(while isIncluded: (Unicode.Scalar) -> Bool) -> String {
        let taken = prefix(while: isIncluded)
        self = self[taken.endIndex...]
        return String(taken)
    }

    mutating func skipBlanks() {
        self = drop { $0.isBlank }
    }
}

extension Unicode.Scalar {
    /// True for a plain space or a control character.
    var isBlank: Bool { self <= " " }
    var isASCIIDigit: Bool { ("0"..."9").contains(self) }
    var isASCIILetter: Bool { ("a"..."z").contains(self) || ("A"..."Z").contains(self) }

    func isOne(of scalars: String) -> Bool {
        scalars.unicodeScalars.contains(self)
    }
}

extension String {
    var scalars: Scalars { unicodeScalars[...] }

    func hasScalarPrefix(_ prefix: String) -> Bool {
        unicodeScalars.starts(with: prefix.unicodeScalars)
    }

    /// What follows a prefix, or nil if the text does not start with it.
    func removingScalarPrefix(_ prefix: String) -> String? {
        hasScalarPrefix(prefix) ? String(scalars.dropFirst(prefix.unicodeScalars.count)) : nil
    }

    /// The parts between separators, without the empty ones.
    func fields(separatedBy separator: Unicode.Scalar) -> [String] {
        scalars.split { $0 == separator }.map { String($0) }
    }
}
