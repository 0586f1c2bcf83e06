import IdleCore

extension Reply {
    /// On the socket: a line with the client's exit status, and then what it prints.
    package func wireText(_ format: OutputFormat, pid: Int, time: Timestamp) -> String {
        switch self {
        case .done, .inhibiting, .feedingBar, .joined:
            return "0\n"
        case .remark(let text):
            return "0\n\(text)\n"
        case .settings(let report):
            return "0\n" + [report.listing, report.warnings, report.problems].map(Fields.line).joined()
        case .switched(let isEnabled):
            return isEnabled ? "0\nenabled\n" : "0\ndisabled\n"
        case .status(let status):
            return "0\n" + (format == .json ? status.json(pid: pid).text : status.text(pid: pid)) + "\n"
        case .watching(let status):
            return "0\n" + Record(event: "status", time: time, details: status.json(pid: pid)).line(format)
        case .error(let status, let text):
            return "\(status.rawValue)\n" + text.printableLines.map { $0 + "\n" }.joined()
        }
    }
}

extension SettingsReport {
    /// From what follows the status in the reply.
    package init?(wireText: String) {
        let lines = wireText.unicodeScalars.split(separator: "\n", omittingEmptySubsequences: false)
        let parts = lines.map { $0.isEmpty ? [] : Fields.split(String($0)) }
        guard parts.count > 3 else { return nil }
        self.init(listing: parts[0], warnings: parts[1], problems: parts[2])
    }
}
