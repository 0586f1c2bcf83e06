import Control
import IdleCore

/// The findings from a set of audit logs, with notes on what those logs cannot show.
package struct Report {
    package let desks: [Desk]
    /// The time from the first event to the last, in milliseconds since 1970.
    let period: ClosedRange<Int>
    let limit: Int?
    package let skippedLines: Int
    let barrenLogs: [String]

    /// Reads the logs and returns their report, or nil if no line is an event. `now` is in milliseconds since 1970.
    package static func read(_ sources: [any LogSource], for request: ReportRequest, now: Int) throws(ReadError)
        -> Report?
    {
        var auditor = Auditor(limit: request.limit?.wholeMilliseconds, drawsDays: request.form == .html)
        var merger = try LogMerger(sources)
        while let (entry, log) = try merger.next() { auditor.add(entry, from: log) }
        return auditor.finish(skippedLines: merger.skippedLines, barrenLogs: merger.barrenLogs, now: now)
    }

    package var hasFindings: Bool { desks.contains { !$0.findings.isEmpty } }

    /// Passes the report to `output` in pieces, so that a long report is never held in memory as a whole.
    package func write(as form: ReportRequest.Form, to output: (String) -> Void) {
        switch form {
        case .text: writeText(to: output)
        case .json: writeJSON(to: output)
        case .html: writePage(to: output)
        }
    }

    // MARK: What all forms say

    var verdict: String {
        let marked = desks.filter { !$0.findings.isEmpty }
        guard !marked.isEmpty else { return "No findings on \(counted(desks.count, "desk"))" }
        let total = marked.reduce(0) { $0 + $1.findings.count }
        return "\(counted(total, "finding")) on \(marked.count) of \(counted(desks.count, "desk"))"
    }

    var scope: [String] {
        let (first, last) = (LocalTime(period.lowerBound), LocalTime(period.upperBound))
        return [
            "From \(first.text) \(first.zone) to \(last.text) \(last.zone).",
            "The limit is \(limit.map(lengthText) ?? "what each daemon's settings allowed").",
            "\(counted(skippedLines, "line")) skipped.",
        ]
    }

    var notes: [String] {
        let barren = (
            "Some files have no event. Only gzip is unpacked, by the ending .gz.", barrenLogs.map { $0.printable }
        )
        let spots = BlindSpot.allCases.map { spot in
            (spot.text, desks.filter { $0.blindSpots.contains(spot) }.map { $0.name })
        }
        return (spots + [barren]).filter { !$1.isEmpty }.map { text, names in
            let others = names.count > Self.mostNamed ? " and \(names.count - Self.mostNamed) more" : ""
            return "\(text) (\(names.prefix(Self.mostNamed).joined(separator: ", "))\(others))"
        }
    }

    private static let mostNamed = 3
    static let headings = ["Host", "User", "Locks", "Proven", "Longest open and idle", "Findings"]
}

extension Desk {
    /// The desk's row in the summary table, in the order of `Report.headings`.
    var cells: [String] {
        [host ?? "?", user, "\(locks)", "\(provenLocks)", longestOpenIdle.map(lengthText) ?? "?", "\(findings.count)"]
    }
}
