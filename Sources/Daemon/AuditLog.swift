import Control
import IdleCore
import Linux
import Synchronization

/// Writes one line of JSON for each notice, to a file or to syslog.
final class AuditLog: Sendable {
    let destination: AuditDestination
    private let writer = BackgroundWriter()
    /// The number of lines lost since the last successful write, and the message that explains the latest loss.
    private let loss = Mutex<(count: Int, problem: String?)>((0, nil))

    init(_ destination: AuditDestination) {
        self.destination = destination
    }

    /// The log's current problem, for `--status`, or nil if the log works.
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

    /// Opens the file or the socket anew for each line, so that logging survives a log rotation or a restart of syslog.
    private func write(_ line: String) throws(SystemError) {
        switch destination {
        case .file(let path):
            if !Files.exists(path) { Files.makeFolders(above: path) }
            try Files.append(Array(line.utf8), to: path)
        case .syslog:
            // The priority 86 is facility authpriv, level info. The C library's syslog() is not used, because it would
            // block if the reader has stalled.
            let message = "<86>xlull[\(Process.current.pid)]: \(line.trimmed)"
            try Descriptor.connected(to: "/dev/log", isDatagram: true).send(Array(message.utf8))
        }
    }
}
