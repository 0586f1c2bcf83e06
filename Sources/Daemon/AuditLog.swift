import Control
import IdleCore
import Linux

/// One JSON line an event, in a file or in syslog.
struct AuditLog {
    private var destination: AuditDestination?
    private var former: AuditDestination?
    private let display: DisplayName
    private let userNames: UserNames
    private var waiting: [Record] = []
    /// Lines that could not be written since the last one that could.
    private var lost = 0
    /// What is wrong with it now, for `--status`.
    private(set) var problem: String?

    init(display: DisplayName, userNames: UserNames) {
        self.userNames = userNames
        self.display = display
    }

    var isWanted: Bool { destination != nil || former != nil }

    /// What is waiting goes to the old place. The lines that tell of the change go to both.
    mutating func move(to new: AuditDestination?) {
        guard new != destination else { return }
        flush()
        former = destination
        destination = new
    }

    mutating func add(_ record: Record) {
        if isWanted { waiting.append(record) }
    }

    /// Called once the orders are carried out, so that a slow disk comes after the lock and not before it.
    mutating func flush() {
        for var record in waiting {
            record.details.add("user", userNames[Process.uid])
            record.details.add("display", display.text)
            if lost > 0 { record.details.add("lost_before", lost) }
            try? write(record.line(.json), to: former)
            do {
                try write(record.line(.json), to: destination)
                lost = 0
                problem = nil
            } catch {
                let text = "the audit log cannot be written: \(error.text)"
                if lost == 0 { complain(text) }
                lost += 1
                problem = text
            }
        }
        waiting = []
        former = nil
    }

    /// It is opened anew for each line, and so follows a rotation or a restart of syslog.
    private func write(_ line: String, to destination: AuditDestination?) throws(SystemError) {
        switch destination {
        case .file(let path):
            if !Files.exists(path) { Files.makeFolders(above: path) }
            try Files.append(Array(line.utf8), to: path)
        case .syslog:
            // Facility authpriv, level info. The C library's syslog() would wait for a reader that has stalled.
            let message = "<86>xlull[\(Process.current.pid)]: \(line.trimmed)"
            try Descriptor.connected(to: "/dev/log", isDatagram: true).send(Array(message.utf8))
        case nil:
            break
        }
    }
}
