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

    package func replacing(_ scalar: Unicode.Scalar, by replacement: String) -> String {
        parts(by: scalar).joined(separator: replacement)
    }
}
