import IdleCore

extension Duration {
    /// Reads `500ms`, `1.5h`, `1h30m`, `10 Minutes` and the like.
    init(parsing text: String) throws(UsageError) {
        let malformed = UsageError("\(text.quoted) is not a duration; write one like 90s, 5m or 1h30m")
        var rest = Array(text.trimmed.lowercased().utf8)[...]
        guard !rest.isEmpty, rest.count <= 100 else { throw malformed }
        var total = Duration.zero
        var isFirst = true
        while !rest.isEmpty {
            let number = rest.take { $0.isDigit || $0 == UInt8(ascii: ".") }
            _ = rest.take { $0 <= 0x20 }
            let unit = rest.take { $0.isLetter }
            _ = rest.take { $0 <= 0x20 }
            guard let millionths = Self.millionths(in: number) else { throw malformed }
            if unit.isEmpty, isFirst, rest.isEmpty {
                guard millionths > 0 else { break }
                throw UsageError("\(text.quoted) needs a unit: \(number)s for seconds, or \(number)m for minutes")
            }
            guard let size = Self.milliseconds(inUnit: unit) else { throw malformed }
            total += Duration.nanoseconds(millionths) * size
            isFirst = false
        }
        guard total <= .seconds(30 * 86400) else {
            throw UsageError("\(text.quoted) is longer than the limit of 30 days")
        }
        self = .milliseconds(total.wholeMilliseconds)
    }

    /// Embedded Swift has no `Double(String)`, and whole numbers are exact.
    private static func millionths(in number: String) -> Int? {
        let (whole, fraction) = number.splitOnce(at: ".") ?? (number, "")
        guard !(whole + fraction).isEmpty, fraction.splitOnce(at: ".") == nil else { return nil }
        guard whole.utf8.count <= 12 else { return .max / 2 }
        return Int(whole + String(bytes: Array((fraction + "000000").utf8.prefix(6))))
    }

    private static func milliseconds(inUnit unit: String) -> Int? {
        switch unit {
        case "ms", "msec", "msecs", "millisecond", "milliseconds": 1
        case "s", "sec", "secs", "second", "seconds": 1000
        case "m", "min", "mins", "minute", "minutes": 60_000
        case "h", "hr", "hrs", "hour", "hours": 3_600_000
        case "d", "day", "days": 86_400_000
        default: nil
        }
    }
}

extension ArraySlice<UInt8> {
    /// Removes and returns the leading bytes that pass a test.
    mutating func take(while isIncluded: (UInt8) -> Bool) -> String {
        let taken = prefix(while: isIncluded)
        self = dropFirst(taken.count)
        return String(bytes: taken)
    }
}

extension UInt8 {
    var isDigit: Bool { self >= 0x30 && self <= 0x39 }
    var isLetter: Bool { (self | 0x20) >= 0x61 && (self | 0x20) <= 0x7a }
}
