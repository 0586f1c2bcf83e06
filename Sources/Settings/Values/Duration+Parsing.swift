import IdleCore

extension Duration {
    /// The minimum for a duration that cannot be zero. A timer that kept firing sooner would make the desktop unusable.
    private static let shortestTimer: Duration = .milliseconds(100)
    /// The longest duration, in days. Anything longer is a mistake, and the limit keeps times far from overflowing.
    private static let mostDays: Int = 30
    private static let millisecondsPerDay: Int = 86_400_000
    /// The most bytes in a duration's text. This bounds the number of parts, so that their sum cannot overflow.
    private static let longestText: Int = 100
    /// The decimal places that are kept. A number is held in millionths of its unit, and a millionth of a millisecond
    /// is a nanosecond.
    private static let fractionDigits: Int = 6
    /// The most digits before the decimal point. With more, the number in millionths might not fit in an `Int`.
    private static let mostWholeDigits: Int = 12

    /// Reads `500ms`, `1.5h`, `1h30m`, `10 Minutes` and the like.
    init(parsing text: String, canBeZero: Bool = true) throws(UsageError) {
        let total = try Self.sumOfParts(in: text)
        guard total <= .milliseconds(Self.mostDays * Self.millisecondsPerDay) else {
            throw UsageError("\(text.quoted) is longer than the limit of \(Self.mostDays) days")
        }
        guard canBeZero || total >= Self.shortestTimer else {
            throw UsageError("\(text.quoted) is shorter than the least, \(Self.shortestTimer.text)")
        }
        self = .milliseconds(total.wholeMilliseconds)
    }

    private static func sumOfParts(in text: String) throws(UsageError) -> Duration {
        var malformed: UsageError { UsageError("\(text.quoted) is not a duration; write one like 90s, 5m or 1h30m") }
        let folded = text.trimmed.lowercased()
        guard !folded.isEmpty, folded.utf8.count <= longestText else { throw malformed }
        var rest = folded.scalars
        var total = Duration.zero
        while !rest.isEmpty {
            let number = rest.take { $0.isASCIIDigit || $0 == "." }
            rest.skipBlanks()
            let unit = rest.take { $0.isASCIILetter }
            rest.skipBlanks()
            guard let millionths = millionths(in: number) else { throw malformed }
            if number == folded {
                if millionths == 0 { return .zero }
                throw UsageError("\(text.quoted) needs a unit: \(number)s for seconds, or \(number)m for minutes")
            }
            guard let milliseconds = milliseconds(inUnit: unit) else { throw malformed }
            total += Duration.nanoseconds(millionths) * milliseconds
        }
        return total
    }

    /// Parses a decimal number as a count of millionths. Integers are exact, while a `Double` would make 1.001s a
    /// little less than 1001ms.
    private static func millionths(in number: String) -> Int? {
        let parts = number.splitOnce(at: ".")
        let whole = parts?.before ?? number
        let fraction = parts?.after ?? ""
        guard !(whole + fraction).isEmpty, !fraction.scalars.contains(".") else { return nil }
        // A number this long is over the limit in any unit, so a huge value is returned for the caller to refuse.
        guard whole.count <= mostWholeDigits else { return .max / 2 }
        let padding = String(repeating: "0", count: fractionDigits)
        return Int(whole + (fraction + padding).prefix(fractionDigits))
    }

    private static func milliseconds(inUnit unit: String) -> Int? {
        switch unit {
        case "ms", "msec", "msecs", "millisecond", "milliseconds": 1
        case "s", "sec", "secs", "second", "seconds": 1000
        case "m", "min", "mins", "minute", "minutes": 60_000
        case "h", "hr", "hrs", "hour", "hours": 3_600_000
        case "d", "day", "days": millisecondsPerDay
        default: nil
        }
    }
}
