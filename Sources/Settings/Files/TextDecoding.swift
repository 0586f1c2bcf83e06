import IdleCore

extension String {
    private enum ByteOrder {
        case littleEndian, bigEndian
    }

    private static let utf8Mark: [UInt8] = [0xef, 0xbb, 0xbf]
    private static let utf16Mark: UInt16 = 0xfeff
    private static let noBreakSpace: Unicode.Scalar = "\u{a0}"

    /// Decodes a text file as editors save it: UTF-8, UTF-16 in either byte order, or Latin-1, with or without a byte
    /// order mark.
    init(fileContents bytes: [UInt8]) {
        if bytes.starts(with: Self.utf8Mark) {
            self.init(decoding: bytes.dropFirst(Self.utf8Mark.count), as: UTF8.self)
        } else if let order = Self.utf16Order(of: bytes) {
            self.init(utf16: bytes, order: order)
        } else {
            self.init(utf8OrLatin1: bytes)
        }
    }

    /// Returns the byte order, or nil if the text is not UTF-16. Without a byte order mark, UTF-16 is recognised by the
    /// zero byte in its first character.
    private static func utf16Order(of bytes: [UInt8]) -> ByteOrder? {
        guard bytes.count >= 2 else { return nil }
        switch (bytes[0], bytes[1]) {
        case (0xff, 0xfe), (1..., 0): return .littleEndian
        case (0xfe, 0xff), (0, 1...): return .bigEndian
        default: return nil
        }
    }

    private init(utf16 bytes: [UInt8], order: ByteOrder) {
        let units = stride(from: 0, to: bytes.count - 1, by: 2).map { index in
            let unit = UInt16(bytes[index]) << 8 | UInt16(bytes[index + 1])
            return order == .bigEndian ? unit : unit.byteSwapped
        }
        self.init(decoding: units.drop { $0 == Self.utf16Mark }, as: UTF16.self)
    }

    /// The lines of the text, which may end in LF, CR or CRLF. No-break spaces, which come with text pasted from the
    /// web, become plain spaces.
    var lines: [String] {
        var lines: [String] = []
        var line = UnicodeScalarView()
        var previous: Unicode.Scalar?
        for scalar in unicodeScalars {
            switch scalar {
            case "\n" where previous == "\r":
                break
            case "\n", "\r":
                lines.append(String(line))
                line = UnicodeScalarView()
            case Self.noBreakSpace:
                line.append(" ")
            default:
                line.append(scalar)
            }
            previous = scalar
        }
        lines.append(String(line))
        return lines
    }
}
