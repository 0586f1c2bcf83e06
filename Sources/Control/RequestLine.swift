import IdleCore

/// A request on the socket: one line of fields with tabs between them, such as `disable`, `text`, `60000`.
package struct RequestLine: Equatable, Sendable {
    /// The size limit of a request in bytes, including the newline.
    package static let limit: Int = 65536

    /// The line that tells a partner to exit, rather than take the daemon's place.
    package static let dismissal: String = "exit\n"

    package var request: Request
    package var format: OutputFormat

    package init(_ request: Request, format: OutputFormat) {
        self.request = request
        self.format = format
    }

    package init?(parsing line: String) {
        let fields = Fields.split(line)
        guard fields.count >= 2, let format = OutputFormat(rawValue: fields[1]) else { return nil }
        guard let request = Self.request(named: fields[0], arguments: Array(fields.dropFirst(2))) else { return nil }
        self.init(request, format: format)
    }

    private static func request(named word: String, arguments: [String]) -> Request? {
        switch (word, arguments.count) {
        case (_, 0):
            return Request(word: word)
        case ("disable", 1):
            return duration(in: arguments[0]).map { .disable(for: $0) }
        case ("set", _):
            let duration = duration(in: arguments[0])
            return duration != nil || arguments[0].isEmpty ? .set(Array(arguments.dropFirst()), for: duration) : nil
        case ("join", _):
            return .join(arguments)
        case ("exit", 1):
            return .exitXAutolock
        case ("inhibit", 2):
            return .inhibit(name: arguments[0], reason: arguments[1])
        default:
            return nil
        }
    }

    private static func duration(in field: String) -> Duration? {
        let allowed = 1...Duration.longestSetting.wholeMilliseconds
        return Int(field).flatMap { allowed.contains($0) ? .milliseconds($0) : nil }
    }

    package var text: String {
        let arguments: [String] =
            switch request {
            case .disable(let duration?): ["\(duration.wholeMilliseconds)"]
            case .set(let words, let duration): [duration.map { "\($0.wholeMilliseconds)" } ?? ""] + words
            case .inhibit(let name, let reason): [name, reason].map { $0.clipped(to: Inhibitor.textLimit).printable }
            case .join(let words): words
            case .exitXAutolock: [ImitatedProgram.xautolock.rawValue]
            default: []
            }
        return Fields.line([request.word, format.rawValue] + arguments)
    }
}
