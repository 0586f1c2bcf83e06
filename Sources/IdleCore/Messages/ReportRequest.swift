/// What `xlull --report` passes on to `xlull-report`.
package struct ReportRequest: Equatable, Sendable {
    package enum Form: String, Sendable {
        case text, json, html
    }

    package var form: Form = .text
    /// The value of `--limit`. With nil, each daemon is judged by its own settings.
    package var limit: Duration?
    package var paths: [String] = []

    package init() {}

    package init?(words: [String]) {
        guard words.count >= 2, let form = Form(rawValue: words[0]) else { return nil }
        self.form = form
        limit = Int(words[1]).map(Duration.milliseconds)
        paths = Array(words[2...])
    }

    package var words: [String] { [form.rawValue, limit.map { "\($0.wholeMilliseconds)" } ?? ""] + paths }
}
