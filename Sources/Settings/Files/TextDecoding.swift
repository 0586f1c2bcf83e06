import IdleCore

extension String {
    /// A text file as editors save it: UTF-8, UTF-16 in either order, or Latin-1, with or without a byte order mark.
    init(fileContents bytes: [UInt8]) {
        if bytes.starts(with: [0xef, 0xbb, 0xbf]) {
            self.init(bytes: bytes.dropFirst(3))
        } else if bytes.count >= 2, bytes.starts(with: [0xff, 0xfe]) || (bytes[0] != 0 && bytes[1] == 0) {
            self.init(utf16: bytes, highByte: 1)
        } else if bytes.count >= 2, bytes.starts(with: [0xfe, 0xff]) || (bytes[0] == 0 && bytes[1] != 0) {
            self.init(utf16: bytes, highByte: 0)
        } else {
            let text = String(bytes: bytes)
            self = text.utf8.elementsEqual(bytes) ? text : String(latin1: bytes)
        }
    }

    private init(utf16 bytes: [UInt8], highByte: Int) {
        let units = (0..<bytes.count / 2).map {
            UInt16(bytes[$0 * 2 + highByte]) << 8 | UInt16(bytes[$0 * 2 + 1 - highByte])
        }
        self.init(decoding: units.drop { $0 == 0xfeff }, as: UTF16.self)
    }

    /// The lines, whichever way they end. No-break spaces, which come with text pasted from the web, become plain ones.
    var lines: [String] {
        var plain: [UInt8] = []
        var last: UInt8 = 0
        for byte in utf8 {
            if last == 0xc2, byte == 0xa0 {
                plain[plain.count - 1] = 0x20
            } else if byte != 0x0a || last != 0x0d {
                plain.append(byte == 0x0d ? 0x0a : byte)
            }
            last = byte
        }
        return String(bytes: plain).parts(by: "\n")
    }
}
