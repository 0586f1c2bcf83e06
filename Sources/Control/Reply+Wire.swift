import IdleCore

extension Reply {
    /// Returns the reply as it is sent on the socket: a line with the client's exit status, and then the text for the
    /// client to print.
    package func wireText(_ format: OutputFormat, pid: Int, time: Timestamp, recent: [Record] = []) -> String {
        switch self {
        case .done, .inhibiting, .feedingBar, .joined:
            return "0\n"
        case .remark(let text):
            return "0\n\(text)\n"
        case .settings(let report):
            // A client of version 0.2.0 reads only the first three lines, so the structured findings come after them.
            let findings = report.warnings.map { [$0.id.rawValue, $0.text, $0.fix ?? ""] }
            let lines = [report.listing, report.warnings.map { $0.line }, report.problems] + findings
            return "0\n" + lines.map(Fields.line).joined()
        case .switched(let isEnabled):
            return isEnabled ? "0\nenabled\n" : "0\ndisabled\n"
        case .status(let status):
            guard format == .json else { return "0\n\(status.text(pid: pid, recent: recent, at: time))\n" }
            var object = status.json(pid: pid)
            object.add("recent", elements: recent.map { $0.json.text })
            return "0\n\(object.text)\n"
        case .watching(let status):
            return "0\n" + Record(event: "status", time: time, details: status.json(pid: pid)).line(format)
        case .error(let status, let text):
            return "\(status.rawValue)\n" + text.printableLines.map { $0 + "\n" }.joined()
        }
    }
}

extension SettingsReport {
    /// Parses the part of a reply that follows the line with the exit status.
    package init?(wireText: String) {
        let lines = wireText.unicodeScalars.split(separator: "\n", omittingEmptySubsequences: false)
        let parts = lines.map { $0.isEmpty ? [] : Fields.split(String($0)) }
        guard parts.count > 3 else { return nil }
        let findings = parts[3...].filter { $0.count == 3 }.map {
            Finding(Finding.ID(rawValue: $0[0]) ?? .other, $0[1], fix: $0[2].isEmpty ? nil : $0[2])
        }
        // A daemon of version 0.2.0 sends its warnings only as text, with no structured findings.
        let warnings = findings.isEmpty ? parts[1].map { Finding(.other, $0) } : findings
        self.init(listing: parts[0], warnings: warnings, problems: parts[2])
    }
}
