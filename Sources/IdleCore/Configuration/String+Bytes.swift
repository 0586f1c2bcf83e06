/// Text is cut at ASCII bytes, never by `Character`: that keeps the grapheme tables out of the binary, and a
/// combining mark cannot hide a separator.
extension String {
    package init(bytes: some Collection<UInt8>) {
        self.init(decoding: bytes, as: UTF8.self)
    }

    package init(latin1 bytes: [UInt8]) {
        self.init(bytes: bytes.flatMap { $0 < 0x80 ? [$0] : [0xc0 | $0 >> 6, 0x80 | $0 & 0x3f] })
    }

    package func starts(_ prefix: String) -> Bool {
        utf8.starts(with: prefix.utf8)
    }

    package func dropping(_ count: Int) -> String {
        String(bytes: Array(utf8).dropFirst(count))
    }

    /// The parts between separators, empty ones too.
    package func parts(by separator: Unicode.Scalar) -> [String] {
        Array(utf8).split(separator: UInt8(ascii: separator), omittingEmptySubsequences: false).map {
            String(bytes: $0)
        }
    }

    /// What stands before and after the first separator, if there is one.
    package func halves(at separator: Unicode.Scalar) -> (before: String, after: String)? {
        let bytes = Array(utf8)
        return bytes.firstIndex(of: UInt8(ascii: separator)).map {
            (String(bytes: bytes[..<$0]), String(bytes: bytes[($0 + 1)...]))
        }
    }

    /// Without spaces and control characters at either end.
    package var trimmed: String {
        var bytes = Array(utf8).drop { $0 <= 0x20 }
        while let last = bytes.last, last <= 0x20 { bytes.removeLast() }
        return String(bytes: bytes)
    }

    package func replacing(_ scalar: Unicode.Scalar, by replacement: String) -> String {
        parts(by: scalar).joined(separator: replacement)
    }

    /// As one word for a shell.
    package var shellQuoted: String {
        let isPlain = !isEmpty && !utf8.contains { $0 <= 0x20 || "\"'\\$`(){}<>*?~!#[];&|".utf8.contains($0) }
        return isPlain ? self : "'" + replacing("'", by: "'\\''") + "'"
    }

    /// No more than `limit` bytes, and an ellipsis where there were more.
    package func clipped(to limit: Int) -> String {
        utf8.count > limit ? String(bytes: Array(utf8).prefix(limit)) + "…" : self
    }

    /// With spaces after it, up to a width.
    package func padded(to width: Int) -> String {
        self + String(bytes: [UInt8](repeating: 0x20, count: Swift.max(width - unicodeScalars.count, 0)))
    }

    package var lastPathComponent: String {
        parts(by: "/").last ?? self
    }
}
