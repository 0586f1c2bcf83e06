import IdleCore
import Report

/// A log for the report, which is held in memory and delivered in chunks as a file would be.
package struct LogInMemory: LogSource, LogStream {
    package let path = "memory"
    package let canBeReopened = true
    private var rest: ArraySlice<UInt8>

    package init(_ bytes: some Sequence<UInt8>) {
        rest = ArraySlice(bytes)
    }

    package init(lines: [String]) {
        self.init(lines.map { $0 + "\n" }.joined().utf8)
    }

    package func open() -> any LogStream {
        self
    }

    package mutating func read() -> [UInt8] {
        defer { rest = rest.dropFirst(1000) }
        return Array(rest.prefix(1000))
    }
}

extension Report {
    package static func of(
        _ logs: [LogInMemory], limit: Duration? = nil, form: ReportRequest.Form = .json, now: Int = .max
    ) throws
        -> Report?
    {
        var request = ReportRequest()
        request.limit = limit
        request.form = form
        return try read(logs, for: request, now: now)
    }
}
