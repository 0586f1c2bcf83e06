import Foundation
import IdleCore
import Report
import TestSupport
import Testing

/// Returns a log line with a time of `seconds` after 2026-03-02 00:00 UTC. `more` holds further JSON fields, written
/// with single quotes.
func line(_ seconds: Double, _ event: String, _ more: String = "", host: String? = "pc1", user: String = "u") -> String
{
    let time = Date(timeIntervalSince1970: 1_772_409_600.0001 + seconds)
    let fields = [
        "'event':'\(event)'", "'time':'\(time.formatted(Date.ISO8601FormatStyle(includingFractionalSeconds: true)))'",
        more, "'user':'\(user)'", "'display':':0'", host.map { "'host':'\($0)'" } ?? "",
    ]
    return "{" + fields.filter { !$0.isEmpty }.joined(separator: ",").replacing("'", with: "\"") + "}"
}

/// Returns the log of a daemon that starts, locks ten minutes late, and exits.
func lateDay(host: String? = "pc1", user: String = "u", policy: String = "null") -> [String] {
    [
        (0, "started", "'timeout_ms':300000,'policy':\(policy)"),
        (900, "locking", "'idle_ms':900000,'limit_ms':300000"),
        (900.05, "locked", "'confirmed':true,'idle_ms':900050,'limit_ms':300000"), (1000, "unlocked", ""),
        (1100, "stopped", ""),
    ].map { line($0, $1, $2, host: host, user: user) }
}

func report(_ files: [String]..., limit: Duration? = nil) throws -> Report {
    try #require(try Report.of(files.map(LogInMemory.init), limit: limit, form: .html))
}

extension Report {
    var kinds: [[Desk.Finding.Kind]] { desks.map { $0.findings.map(\.kind) } }

    func text(as form: ReportRequest.Form) -> String {
        var text = ""
        write(as: form) { text += $0 }
        return text
    }
}
