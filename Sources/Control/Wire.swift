import IdleCore

/// A request on the socket: one line of fields with tabs between them, such as `disable`, `text`, `60000`.
package struct RequestLine: Equatable, Sendable {
    /// In bytes, with the newline.
    package static var limit: Int { 4096 }

    package var request: Request
    package var format: OutputFormat

    package init(_ request: Request, format: OutputFormat) {
        self.request = request
        self.format = format
    }

    package init?(parsing line: String) {
        let fields = line.parts(by: "\t")
        guard fields.count >= 2, fields[1] == "text" || fields[1] == "json" else { return nil }
        format = fields[1] == "json" ? .json : .text
        if fields.count == 2, let request = Request(word: fields[0]) {
            self.request = request
        } else if fields.count == 3, fields[0] == "disable", let milliseconds = Int(fields[2]),
            (1...30 * 86_400_000).contains(milliseconds)
        {
            request = .disable(for: .milliseconds(milliseconds))
        } else if fields.count == 4, fields[0] == "inhibit" {
            request = .inhibit(name: fields[2], reason: fields[3])
        } else {
            return nil
        }
    }

    package var text: String {
        var fields = [request.word, format == .json ? "json" : "text"]
        if case .disable(let duration?) = request { fields.append("\(duration.wholeMilliseconds)") }
        if case .inhibit(let name, let reason) = request {
            fields += [name, reason].map { $0.clipped(to: Inhibitor.textLimit).printable }
        }
        return fields.joined(separator: "\t") + "\n"
    }
}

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
            return "\(status.rawValue)\n" + text.parts(by: "\n").map { $0.printable + "\n" }.joined(separator: "")
        }
    }
}
