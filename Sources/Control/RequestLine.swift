import IdleCore

/// A request on the socket: one line of fields with tabs between them, such as `disable`, `text`, `60000`.
package struct RequestLine: Equatable, Sendable {
    /// In bytes, with the newline.
    package static let limit: Int = 4096

    package var request: Request
    package var format: OutputFormat

    package init(_ request: Request, format: OutputFormat) {
        self.request = request
        self.format = format
    }

    package init?(parsing line: String) {
        let fields = line.split(separator: "\t", omittingEmptySubsequences: false).map(String.init)
        guard fields.count >= 2, let format = OutputFormat(rawValue: fields[1]) else { return nil }
        guard let request = Self.request(named: fields[0], arguments: Array(fields.dropFirst(2))) else { return nil }
        self.init(request, format: format)
    }

    private static func request(named word: String, arguments: [String]) -> Request? {
        switch (word, arguments.count) {
        case (_, 0):
            return Request(word: word)
        case ("disable", 1):
            let allowed = 1...Duration.longestSetting.wholeMilliseconds
            guard let milliseconds = Int(arguments[0]), allowed.contains(milliseconds) else { return nil }
            return .disable(for: .milliseconds(milliseconds))
        case ("inhibit", 2):
            return .inhibit(name: arguments[0], reason: arguments[1])
        default:
            return nil
        }
    }

    package var text: String {
        var fields = [request.word, format.rawValue]
        if case .disable(let duration?) = request { fields.append("\(duration.wholeMilliseconds)") }
        if case .inhibit(let name, let reason) = request {
            fields += [name, reason].map { $0.clipped(to: Inhibitor.textLimit).printable }
        }
        return fields.joined(separator: "\t") + "\n"
    }
}
