import Control
import Glibc
import IdleCore

/// A moment in the reader's time zone.
struct LocalTime {
    static let dayLength = 86_400_000

    /// Milliseconds, as if the zone were UTC.
    let sinceLocalEpoch: Int
    let zone: String

    init(_ millisecondsSince1970: Int) {
        var seconds = time_t(millisecondsSince1970 / 1000)
        var calendar = tm()
        localtime_r(&seconds, &calendar)
        sinceLocalEpoch = max(millisecondsSince1970 + calendar.tm_gmtoff * 1000, 0)
        zone = String(cString: calendar.tm_zone)
    }

    /// As in `2026-03-02 09:15:00`.
    var text: String {
        let stamp = Timestamp(millisecondsSince1970: sinceLocalEpoch).text
        return "\(stamp.prefix(10)) \(stamp.dropFirst(11).prefix(8))"
    }
}

/// As in `1 lock` and `2 locks`.
func counted(_ count: Int, _ noun: String) -> String {
    "\(count) \(noun)\(count == 1 ? "" : "s")"
}

/// Milliseconds are left out from ten seconds on.
func lengthText(_ milliseconds: Int) -> String {
    Duration.milliseconds(milliseconds < 10_000 ? milliseconds : milliseconds / 1000 * 1000).text
}
