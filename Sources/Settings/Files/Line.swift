import IdleCore

/// The parts of one line of a configuration file.
enum Line {
    /// `Timeout`, `on_sleep`, `On Sleep` and `--on-sleep` are all keys.
    static func key(from text: String) -> String {
        var bytes = Array(text.trimmed.unquoted.lowercased().utf8)[...]
        _ = bytes.take { $0 == UInt8(ascii: "-") }
        return String(bytes: bytes.map { $0 == UInt8(ascii: "_") || $0 == 0x20 ? UInt8(ascii: "-") : $0 })
    }

    /// Splits at the first `=` or `:`, or else after the first word if that is one of `keys`.
    static func split(_ line: String, keys: [String]) -> (key: String, rest: String?) {
        var bytes = Array(line.utf8)[...]
        let key = key(from: bytes.take { $0 != UInt8(ascii: "=") && $0 != UInt8(ascii: ":") })
        if keys.contains(key) { return (key, bytes.isEmpty ? nil : String(bytes: bytes.dropFirst())) }
        var words = Array(line.utf8)[...]
        let first = Self.key(from: words.take { $0 > 0x20 })
        let isSpaced = keys.contains(first) && (bytes.isEmpty || first == "protect" || !key.starts(first + "-"))
        return isSpaced || bytes.isEmpty ? (first, String(bytes: words)) : (key, nil)
    }

    /// The value without its comment and its quotes.
    static func value(in text: String, of key: String) -> String {
        withoutComment(text, of: key).unquoted
    }

    /// In free text a comment needs a space on both sides of its `#`, and in a pattern a word after it too, so that
    /// `-c #202020` and `Room # 4` are kept. In a duration or a keyword, any `#` or `;` starts one.
    static func withoutComment(_ text: String, of key: String) -> String {
        let isPattern = ["title", "class", "instance", "match", "protect", "ignore-device"].contains(key)
        let bytes = Array(text.utf8)
        var index = 0
        while index < bytes.count {
            let byte = bytes[index]
            let isWordStart = index == 0 || !bytes[index - 1].isLetter
            if byte == UInt8(ascii: "\\") {
                index += 1
            } else if byte == UInt8(ascii: "\"") || (byte == UInt8(ascii: "'") && (isWordStart || !isPattern)) {
                index = bytes[(index + 1)...].firstIndex(of: byte) ?? index
            } else if !isFreeText(key), byte == UInt8(ascii: "#") || byte == UInt8(ascii: ";") {
                break
            } else if byte == UInt8(ascii: "#"), index > 0, bytes[index - 1] <= 0x20,
                bytes.dropFirst(index + 1).first ?? 0 <= 0x20
            {
                let rest = bytes[(index + 1)...].drop { $0 <= 0x20 }
                if !isPattern || (rest.first?.isDigit != true && !rest.contains(UInt8(ascii: "*"))) { break }
            }
            index += 1
        }
        return String(bytes: bytes.prefix(index)).trimmed
    }

    private static func isFreeText(_ key: String) -> Bool {
        let plain = [
            "timeout", "grace", "warn", "after", "pid", "id", "action", "reveal", "on-sleep", "start-disabled",
            "session",
            "keep-notifier", "require-lock", "clear-clipboard", "window-timeout", "logoff-after", "ignore-motion",
        ]
        return !plain.contains(key) && !["max-", "allow-", "corner", "not-when-"].contains { key.starts($0) }
    }

    /// Splits at spaces outside quotes.
    static func words(in text: String) -> [String] {
        var words: [String] = []
        var rest = Array(text.trimmed.utf8)[...]
        while let first = rest.first {
            if first == UInt8(ascii: "\"") || first == UInt8(ascii: "'") {
                rest = rest.dropFirst()
                words.append(rest.take { $0 != first })
                rest = rest.dropFirst()
            } else {
                words.append(rest.take { $0 > 0x20 })
            }
            _ = rest.take { $0 <= 0x20 }
        }
        return words
    }
}

extension String {
    /// Without a pair of quotes round all of it, straight or curly.
    var unquoted: String {
        let bytes = Array(utf8)
        for (open, close) in [("\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’")] {
            let size = open.utf8.count
            guard bytes.count >= 2 * size, starts(open), bytes.suffix(size).elementsEqual(close.utf8) else { continue }
            let inner = bytes[size..<(bytes.count - size)]
            // In `'a' && 'b'` the outer quotes are no pair.
            if size > 1 || !inner.contains(bytes[0]) { return String(bytes: inner) }
        }
        return self
    }
}
