import Glibc

/// The standard streams.
package enum Output: Int32 {
    case standard = 1
    case error = 2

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

    /// Drops the text if the reader is not keeping up. A pipe with any room has room for `PIPE_BUF` bytes.
    package func offer(_ text: String) {
        let bytes = Array(text.utf8)
        guard awaitReady(rawValue, toWrite: true, within: .zero) else { return }
        let limit = Int(PIPE_BUF)
        write(bytes.count > limit ? bytes.prefix(limit - 1) + [UInt8(ascii: "\n")] : bytes)
    }
}
