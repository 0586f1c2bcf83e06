import IdleCore

extension Reply {
    /// On the socket: a line with the client's exit status, and then what it prints.
    package func wireText(_ format: OutputFormat, pid: Int, time: Timestamp) -> String {
        switch self {
        case .done, .inhibiting:
            return "0\n"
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
