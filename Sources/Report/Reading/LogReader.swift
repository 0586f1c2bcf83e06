/// A log that can be read from its start.
package protocol LogSource {
    /// True for a file on a disk, and false for a pipe.
    var canBeReopened: Bool { get }
    func open() throws(ReadError) -> any LogStream
}

package protocol LogStream {
    /// Empty at the end.
    mutating func read() throws(ReadError) -> [UInt8]
}

package struct ReadError: Error {
    package let text: String

    package init(_ text: String) {
        self.text = text
    }
}

/// Gives the events of one log, and holds no more of it than a line.
final class LogReader {
    /// In bytes.
    private static let longestLine = 1_000_000

    /// The lines so far that were neither empty nor an event.
    private(set) var skippedLines = 0
    private let decoder = LineDecoder()
    private var stream: (any LogStream)?
    private var unread: ArraySlice<UInt8> = []
    /// The start of a line whose end has not been read. Nil if that line is too long.
    private var partial: [UInt8]? = []

    init(_ source: any LogSource) throws(ReadError) {
        stream = try source.open()
    }

    func next() throws(ReadError) -> Entry? {
        while stream != nil {
            guard let end = unread.firstIndex(of: UInt8(ascii: "\n")) else {
                keep(unread)
                unread = try stream?.read()[...] ?? []
                guard unread.isEmpty else { continue }
                stream = nil
                return finishLine(with: [])
            }
            let rest = unread[..<end]
            unread = unread[(end + 1)...]
            if let entry = finishLine(with: rest) { return entry }
        }
        return nil
    }

    private func keep(_ bytes: ArraySlice<UInt8>) {
        if (partial?.count ?? 0) + bytes.count > Self.longestLine { partial = nil }
        partial?.append(contentsOf: bytes)
    }

    private func finishLine(with rest: ArraySlice<UInt8>) -> Entry? {
        keep(rest)
        defer { if partial?.removeAll(keepingCapacity: true) == nil { partial = [] } }
        if let partial {
            if partial.allSatisfy({ $0 <= UInt8(ascii: " ") }) { return nil }
            if let entry = decoder.entry(in: partial[...]) { return entry }
        }
        skippedLines += 1
        return nil
    }
}
