/// A log that can be read from its start.
package protocol LogSource {
    var path: String { get }
    /// True for a file on a disk, and false for a pipe.
    var canBeReopened: Bool { get }
    func open() throws(ReadError) -> any LogStream
}

package protocol LogStream {
    /// Returns the next bytes, less than a megabyte at a time. An empty array marks the end of the log.
    mutating func read() throws(ReadError) -> [UInt8]
}

package struct ReadError: Error {
    package let text: String

    package init(_ text: String) {
        self.text = text
    }
}

/// Reads the events of one log. It keeps in memory only one chunk of the log, and the line that the chunk ends in.
final class LogReader {
    /// The length in bytes above which a line is skipped.
    private static let longestLine = 1_000_000
    private static let newline = UInt8(ascii: "\n")

    /// The number of lines so far that were neither blank nor an event.
    private(set) var skippedLines = 0
    private var stream: (any LogStream)?
    private var entries: ArraySlice<Entry> = []
    /// The start of a line whose end has not been read. Nil if that line is too long.
    private var partial: [UInt8]? = []

    init(_ source: any LogSource) throws(ReadError) {
        stream = try source.open()
    }

    func next() throws(ReadError) -> Entry? {
        while entries.isEmpty, let bytes = try stream?.read() {
            if bytes.isEmpty { stream = nil }
            let lines = completeLines(in: bytes.isEmpty ? [Self.newline] : bytes).filter { !$0.isBlank }
            entries = LineDecoder.entries(in: lines)[...]
            skippedLines += lines.count - entries.count
        }
        return entries.popFirst()
    }

    private func completeLines(in bytes: [UInt8]) -> [ArraySlice<UInt8>] {
        var lines = bytes.split(separator: Self.newline, omittingEmptySubsequences: false)
        let first = lines.removeFirst()
        if (partial?.count ?? 0) + first.count > Self.longestLine { partial = nil }
        partial?.append(contentsOf: first)
        guard let rest = lines.popLast() else { return [] }
        if let partial { lines.insert(partial[...], at: 0) } else { skippedLines += 1 }
        partial = Array(rest)
        return lines
    }
}

extension ArraySlice<UInt8> {
    var isBlank: Bool { allSatisfy { $0 <= UInt8(ascii: " ") } }
}
