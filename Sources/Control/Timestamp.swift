import Glibc

/// A time on the wall clock. It is used only to label events.
package struct Timestamp: Sendable {
    package var millisecondsSince1970: Int

    package init(millisecondsSince1970: Int) {
        self.millisecondsSince1970 = millisecondsSince1970
    }

    /// The time in RFC 3339 format, in UTC.
    package var text: String {
        let (seconds, milliseconds) = max(millisecondsSince1970, 0).quotientAndRemainder(dividingBy: 1000)
        var time = time_t(seconds)
        var calendar = tm()
        gmtime_r(&time, &calendar)
        var characters = [CChar](repeating: 0, count: 32)
        let length = strftime(&characters, characters.count, "%FT%T", &calendar)
        return String(decoding: characters[..<length].map(UInt8.init(bitPattern:)), as: UTF8.self) + "."
            + milliseconds.digits(count: 3) + "Z"
    }
}

extension BinaryInteger {
    /// Returns the number as text, padded with leading zeros to at least `count` digits.
    func digits(count: Int, radix: Int = 10) -> String {
        let digits = String(self, radix: radix)
        return String(repeating: "0", count: Swift.max(count - digits.count, 0)) + digits
    }
}
