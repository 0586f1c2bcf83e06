/// The few operations on text that the standard library leaves to Foundation.
///
/// Separators and quotes are looked for among the scalars, because a combining mark would hide one in a `Character`.
extension StringProtocol {
    /// Returns the text before and after the first `separator`, or nil if there is no separator.
    package func splitOnce(at separator: Unicode.Scalar) -> (before: String, after: String)? {
        let scalars = String(self).unicodeScalars
        guard let index = scalars.firstIndex(of: separator) else { return nil }
        return (String(scalars[..<index]), String(scalars[index...].dropFirst()))
    }

    /// The text without spaces and control characters at either end.
    package var trimmed: String {
        var scalars = String(self).unicodeScalars.drop { $0 <= " " }
        while let last = scalars.last, last <= " " { scalars.removeLast() }
        return String(scalars)
    }

    /// The text as one word for a shell, quoted if necessary.
    package var shellQuoted: String {
        let special = "\"'\\$`(){}<>*?~!#[];&|".unicodeScalars
        let needsQuotes = isEmpty || unicodeScalars.contains { $0 <= " " || special.contains($0) }
        guard needsQuotes else { return String(self) }
        return "'" + unicodeScalars.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
    }

    /// Returns the text cut to `limit` bytes, with an ellipsis added if anything was cut.
    package func clipped(to limit: Int) -> String {
        utf8.count > limit ? String(decoding: utf8.prefix(limit), as: UTF8.self) + "…" : String(self)
    }

    /// Returns the text with spaces appended, up to `width` characters.
    package func padded(to width: Int) -> String {
        String(self) + String(repeating: " ", count: Swift.max(width - count, 0))
    }

    package var lastPathComponent: String {
        String(split(separator: "/", omittingEmptySubsequences: false).last ?? "")
    }
}

extension String {
    /// Decodes the bytes as UTF-8 if they are valid, and otherwise as Latin-1, which accepts any bytes.
    package init(utf8OrLatin1 bytes: [UInt8]) {
        self = String(validating: bytes, as: UTF8.self) ?? String(UnicodeScalarView(bytes.map(Unicode.Scalar.init)))
    }
}
