import IdleCore

/// The wall clock, which only ever labels events.
package struct Timestamp: Sendable {
    package var millisecondsSince1970: Int

    package init(millisecondsSince1970: Int) {
        self.millisecondsSince1970 = millisecondsSince1970
    }

    /// RFC 3339, in UTC.
    package var text: String {
        let total = max(millisecondsSince1970, 0)
        var (year, month, day) = (1970, 1, total / 86_400_000)
        while day >= Self.days(inMonth: month, of: year) {
            day -= Self.days(inMonth: month, of: year)
            (year, month) = month == 12 ? (year + 1, 1) : (year, month + 1)
        }
        func two(_ number: Int) -> String { "\(100 + number)".dropping(1) }
        let clock = "\(two(total / 3_600_000 % 24)):\(two(total / 60_000 % 60)):\(two(total / 1000 % 60))"
        return "\(year)-\(two(month))-\(two(day + 1))T\(clock)." + "\(1000 + total % 1000)Z".dropping(1)
    }

    private static func days(inMonth month: Int, of year: Int) -> Int {
        switch month {
        case 2: year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28
        case 4, 6, 9, 11: 30
        default: 31
        }
    }
}
