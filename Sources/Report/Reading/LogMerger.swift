/// Merges the events of many logs by time. The events of one log keep their order even where their times go backwards,
/// since a clock can be set back.
struct LogMerger {
    private final class Log {
        let number: Int
        let source: any LogSource
        /// The open reader, or nil while a file waits for its turn, so that years of rotated files are never open at
        /// once.
        var reader: LogReader?
        var head: Entry

        init(number: Int, source: any LogSource, reader: LogReader?, head: Entry) {
            self.number = number
            self.source = source
            self.reader = reader
            self.head = head
        }
    }

    private(set) var skippedLines = 0
    /// The paths of the logs that have lines, and no event.
    private(set) var barrenLogs: [String] = []
    /// The logs that have events left, sorted so that the last log has the earliest next event.
    private var logs: [Log] = []

    init(_ sources: [any LogSource]) throws(ReadError) {
        for (number, source) in sources.enumerated() {
            let reader = try LogReader(source)
            guard let head = try reader.next() else {
                skippedLines += reader.skippedLines
                if reader.skippedLines > 0 { barrenLogs.append(source.path) }
                continue
            }
            logs.append(Log(number: number, source: source, reader: source.canBeReopened ? nil : reader, head: head))
        }
        logs.sort { ($0.head.time, $0.number) > ($1.head.time, $1.number) }
    }

    /// Returns the next event and the number of its log, or nil when all logs have been read.
    mutating func next() throws(ReadError) -> (entry: Entry, log: Int)? {
        guard let log = logs.popLast() else { return nil }
        let entry = log.head
        if log.reader == nil {
            log.reader = try LogReader(log.source)
            _ = try log.reader?.next()
        }
        if let head = try log.reader?.next() {
            log.head = head
            // If the next events of two logs have the same time, the log that was just read goes first.
            logs.insert(log, at: logs.lastIndex { $0.head.time >= head.time }.map { $0 + 1 } ?? 0)
        } else {
            skippedLines += log.reader?.skippedLines ?? 0
        }
        return (entry, log.number)
    }
}
