import Control
import IdleCore

extension Report {
    /// The limit on a column's width, so that one long name does not widen all the other rows.
    private static let widestColumn = 40

    func writeText(to output: (String) -> Void) {
        output("\(verdict).\n\(scope.joined(separator: "\n"))\n\n")
        let rows = [Self.headings] + desks.map { $0.cells.map { $0.printable } }
        let widths = Self.headings.indices.map { column in
            min(rows.map { $0[column].count }.max() ?? 0, Self.widestColumn)
        }
        for row in rows { output(zip(row, widths).map { $0.padded(to: $1) }.joined(separator: "  ").trimmed + "\n") }
        for desk in desks where !desk.findings.isEmpty {
            output("\n\(desk.name)\n")
            for finding in desk.findings {
                let kind = finding.kind.rawValue.padded(to: Desk.Finding.Kind.lostLines.rawValue.count)
                output("  \(LocalTime(finding.time).text)  \(kind)  \(finding.text.printable)\n")
            }
        }
        if !notes.isEmpty { output("\nWhat the logs cannot show\n" + notes.map { "  \($0)\n" }.joined()) }
    }
}
