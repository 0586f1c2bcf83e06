import Control
import IdleCore
import Linux
import Synchronization

/// One JSON line an event, in a file or in syslog.
final class AuditLog: Sendable {
    let destination: AuditDestination
    private let writer = BackgroundWriter()
    /// The lines that could not be written since the last one that could, and why.
    private let loss = Mutex<(count: Int, problem: String?)>((0, nil))

    init(_ destination: AuditDestination) {
        self.destination = destination
    }

    /// What is wrong with the log now, for `--status`.
    var problem: String? {
        writer.hasHung ? "the audit log does not answer; its lines are waiting" : loss.withLock { $0.problem }
    }

    func add(_ records: [Record]) {
        for record in records where !writer.add({ self.write(record) }) {
            noteLoss(because: "too many lines are waiting")
        }
    }

    func finish(within limit: Duration) {
        writer.finish(within: limit)
    }

    private func write(_ record: Record) {
        var record = record
        let lost = loss.withLock { $0.count }
        if lost > 0 { record.details.add("lost_before", lost) }
        do {
            try write(record.line(.json))
            loss.withLock { $0 = ($0.count - lost, nil) }
        } catch {
            noteLoss(because: error.text)
        }
    }

    private func noteLoss(because cause: String) {
        let text = "the audit log cannot be written: \(cause)"
        loss.withLock { loss in
            if loss.count == 0 { complain(text) }
            loss = (loss.count + 1, text)
        }
    }

    /// It is opened anew for each line, and so follows a rotation or a restart of syslog.
    private func write(_ line: String) throws(SystemError) {
        switch destination {
        case .file(let path):
            if !Files.exists(path) { Files.makeFolders(above: path) }
            try Files.append(Array(line.utf8), to: path)
        case .syslog:
            // Facility authpriv, level info. The C library's syslog() would wait for a reader that has stalled.
            let message = "<86>xlull[\(Process.current.pid)]: \(line.trimmed)"
            try Descriptor.connected(to: "/dev/log", isDatagram: true).send(Array(message.utf8))
        }
    }
}
