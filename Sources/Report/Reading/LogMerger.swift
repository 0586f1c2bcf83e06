/// Gives the events of many logs in the order of their times. Each log's own order stays, since a clock can be set back.
struct LogMerger {
    private final class Log {
        let number: Int
        let source: any LogSource
        /// Nil while the log waits for its turn. Years of rotated files are then never open at once.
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
    /// The log with the earliest head is the last.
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

    /// The next event, and the number of its log.
    mutating func next() throws(ReadError) -> (entry: Entry, log: Int)? {
        guard let log = logs.popLast() else { return nil }
        let entry = log.head
        if log.reader == nil {
            log.reader = try LogReader(log.source)
            _ = try log.reader?.next()
        }
        if let head = try log.reader?.next() {
            log.head = head
            // Of two logs with the same time, the one that was being read goes on.
            logs.insert(log, at: logs.lastIndex { $0.head.time >= head.time }.map { $0 + 1 } ?? 0)
        } else {
            skippedLines += log.reader?.skippedLines ?? 0
        }
        return (entry, log.number)
    }
}
