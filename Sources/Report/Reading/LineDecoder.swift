import Dispatch
import FoundationEssentials
import Synchronization

/// Finds an event in a line of xlull's own file, of syslog, or of the journal.
struct LineDecoder {
    /// A line of `journalctl -o json`.
    private struct JournalLine: Decodable {
        enum CodingKeys: String, CodingKey {
            case message = "MESSAGE"
            case tag = "SYSLOG_IDENTIFIER"
            case host = "_HOSTNAME"
        }

        let message: String
        let tag: String?
        let host: String?
    }

    private static let tag = "xlull"
    private static let byteOrderMark: [UInt8] = [0xef, 0xbb, 0xbf]
    private static let linesPerBatch = 32

    private let decoder = JSONDecoder()

    /// Decodes the lines, and leaves out those that are malformed or come from another program. Decoding takes most of
    /// a report's time, so the work is spread over all cores.
    static func entries(in lines: [ArraySlice<UInt8>]) -> [Entry] {
        let starts = Array(stride(from: 0, to: lines.count, by: linesPerBatch))
        let batches = Mutex([[Entry]](repeating: [], count: starts.count))
        DispatchQueue.concurrentPerform(iterations: starts.count) { index in
            let batch = lines[starts[index]...].prefix(linesPerBatch).compactMap(LineDecoder().entry(in:))
            batches.withLock { $0[index] = batch }
        }
        return batches.withLock { $0.flatMap { $0 } }
    }

    private func entry(in line: ArraySlice<UInt8>) -> Entry? {
        guard let start = line.firstIndex(of: UInt8(ascii: "{")) else { return nil }
        let prefix = line[..<start].dropFirst(line.starts(with: Self.byteOrderMark) ? Self.byteOrderMark.count : 0)
        let json = Data(line[start...])
        if !prefix.isBlank {
            return Self.host(inSyslogPrefix: prefix).flatMap { entry(json, from: $0) }
        }
        if let entry = entry(json, from: nil) { return entry }
        guard let journal = try? decoder.decode(JournalLine.self, from: json), journal.tag ?? Self.tag == Self.tag
        else { return nil }
        return entry(Data(journal.message.utf8), from: journal.host)
    }

    private func entry(_ json: Data, from host: String?) -> Entry? {
        guard var entry = try? decoder.decode(Entry.self, from: json) else { return nil }
        entry.host = entry.host ?? host
        return entry
    }

    /// Returns the host that a syslog prefix names, `.some(nil)` if it names none, or nil if the line is not xlull's.
    /// Only the first tag in the prefix counts, because another program's line may quote untrusted text, as sshd does
    /// with a user name.
    private static func host(inSyslogPrefix prefix: ArraySlice<UInt8>) -> String?? {
        let words = prefix.split(separator: UInt8(ascii: " ")).map { String(decoding: $0, as: UTF8.self) }
        // An RFC 5424 prefix consists of the version, time, host, tag, pid, message id and structured data.
        if words.count >= 7, words[0].hasSuffix(">1"), words[3] == tag { return words[2] }
        guard let index = words.firstIndex(where: { $0.hasSuffix(":") }), index == words.count - 1,
            words[index].prefix(while: { $0 != "[" && $0 != ":" }) == tag
        else { return nil }
        return .some(words.dropLast().last)
    }
}
