import Control
import Glibc
import IdleCore

/// A moment in the reader's time zone.
struct LocalTime {
    static let dayLength = 86_400_000

    /// The local time in milliseconds since 1970, which is the UTC time plus the zone's offset.
    let sinceLocalEpoch: Int
    let zone: String

    init(_ millisecondsSince1970: Int) {
        var seconds = time_t(millisecondsSince1970 / 1000)
        var calendar = tm()
        localtime_r(&seconds, &calendar)
        sinceLocalEpoch = max(millisecondsSince1970 + calendar.tm_gmtoff * 1000, 0)
        zone = String(cString: calendar.tm_zone)
    }

    /// The date and time, as in `2026-03-02 09:15:00`.
    var text: String {
        let stamp = Timestamp(millisecondsSince1970: sinceLocalEpoch).text
        return "\(stamp.prefix(10)) \(stamp.dropFirst(11).prefix(8))"
    }
}

/// Returns the count with the noun in the singular or plural, as in `1 lock` and `2 locks`.
func counted(_ count: Int, _ noun: String) -> String {
    "\(count) \(noun)\(count == 1 ? "" : "s")"
}

/// Formats a duration. From ten seconds on, the duration is rounded down to whole seconds.
func lengthText(_ milliseconds: Int) -> String {
    Duration.milliseconds(milliseconds < 10_000 ? milliseconds : milliseconds / 1000 * 1000).text
}
