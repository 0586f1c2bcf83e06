import Glibc
import Synchronization

/// The standard streams.
package enum Output: Int32, Sendable {
    case standard = 1
    case error = 2

    private static let writer = Mutex<BackgroundWriter?>(nil)

    /// Returns false if the reader has gone.
    @discardableResult
    package func write(_ bytes: [UInt8]) -> Bool {
        var rest = bytes
        while !rest.isEmpty {
            guard awaitReady(rawValue, toWrite: true, within: nil),
                let count = try? check({ Glibc.write(rawValue, rest, rest.count) })
            else { return false }
            rest.removeFirst(count)
        }
        return true
    }

    @discardableResult
    package func line(_ text: String) -> Bool {
        write(Array((text + "\n").utf8))
    }

    /// True if a write would neither wait for a reader, nor find that the reader has gone.
    var isBeingRead: Bool {
        var entry = pollfd(fd: rawValue, events: Int16(POLLOUT), revents: 0)
        return poll(&entry, 1, 0) == 1 && entry.revents == POLLOUT
    }

    /// Writes the text, or drops it if the reader is not keeping up. The text is cut to `PIPE_BUF` bytes, because a
    /// pipe with any room has room for that many.
    package func offer(_ text: String) {
        let writer = Self.writer.withLock { $0 }
        if let writer { writer.add { writeIfRead(text) } } else { writeIfRead(text) }
    }

    /// Makes `offer` write on a background thread, so that a file that hangs cannot block it either. A session's stderr
    /// is often a file in a home folder on the network.
    package static func offerInBackground() {
        writer.withLock { $0 = $0 ?? BackgroundWriter() }
    }

    package static func finishOffering(within limit: Duration) {
        writer.withLock { $0 }?.finish(within: limit)
    }

    private func writeIfRead(_ text: String) {
        let bytes = Array(text.utf8)
        let limit = Int(PIPE_BUF)
        if isBeingRead { write(bytes.count > limit ? bytes.prefix(limit - 1) + [UInt8(ascii: "\n")] : bytes) }
    }
}
