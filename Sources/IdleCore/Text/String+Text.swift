/// The few operations on text that the standard library leaves to Foundation.
///
/// Separators and quotes are looked for among the scalars, because a combining mark would hide one in a `Character`.
extension StringProtocol {
    /// What stands before and after the first separator, if there is one.
    package func splitOnce(at separator: Unicode.Scalar) -> (before: String, after: String)? {
        let scalars = String(self).unicodeScalars
        guard let index = scalars.firstIndex(of: separator) else { return nil }
        return (String(scalars[..<index]), String(scalars[index...].dropFirst()))
    }

    /// Without spaces and control characters at either end.
    package var trimmed: String {
        var scalars = String(self).unicodeScalars.drop { $0 <= " " }
        while let last = scalars.last, last <= " " { scalars.removeLast() }
        return String(scalars)
    }

    /// As one word for a shell.
    package var shellQuoted: String {
        let special = "\"'\\$`(){}<>*?~!#[];&|".unicodeScalars
        let needsQuotes = isEmpty || unicodeScalars.contains { $0 <= " " || special.contains($0) }
        guard needsQuotes else { return String(self) }
        return "'" + unicodeScalars.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
    }

    /// No more than `limit` bytes, and an ellipsis where there were more.
    package func clipped(to limit: Int) -> String {
        utf8.count > limit ? String(decoding: utf8.prefix(limit), as: UTF8.self) + "…" : String(self)
    }

    /// With spaces after it, up to a width.
    package func padded(to width: Int) -> String {
        String(self) + String(repeating: " ", count: Swift.max(width - count, 0))
    }

    package var lastPathComponent: String {
        String(split(separator: "/", omittingEmptySubsequences: false).last ?? "")
    }
}

extension String {
    /// Bytes that are UTF-8, or else Latin-1, in which any bytes are text.
    package init(utf8OrLatin1 bytes: [UInt8]) {
        self = String(validating: bytes, as: UTF8.self) ?? String(UnicodeScalarView(bytes.map(Unicode.Scalar.init)))
    }
}
