import CLinux
import Glibc

/// An open file descriptor, which is closed when the last reference to it is released.
package final class Descriptor: Sendable {
    package let number: Int32

    init(_ open: () -> Int32) throws(SystemError) {
        number = try check(open)
    }

    /// Duplicates a descriptor that something else owns.
    package convenience init(copying number: Int32) throws(SystemError) {
        try self.init { fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) }
    }

    package convenience init(reading path: String) throws(SystemError) {
        try self.init { open(path, O_RDONLY | O_CLOEXEC) }
    }

    package static func pipe() throws(SystemError) -> (reading: Descriptor, writing: Descriptor) {
        var ends: [Int32] = [0, 0]
        try check { xlull_pipe(&ends) }
        return (try Descriptor { ends[0] }, try Descriptor { ends[1] })
    }

    deinit {
        close(number)
    }

    /// Reads up to `limit` bytes. The result is empty at the end of the file.
    package func read(upTo limit: Int = 4096) throws(SystemError) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: limit)
        let count = try check { Glibc.read(number, &bytes, limit) }
        bytes.removeLast(limit - count)
        return bytes
    }

    /// Returns how many bytes were written.
    @discardableResult
    package func write(_ bytes: [UInt8]) throws(SystemError) -> Int {
        try check { Glibc.write(number, bytes, bytes.count) }
    }

    /// Reads and discards the count of a timerfd or an eventfd, which would otherwise stay readable.
    func resetCounter() {
        _ = try? read(upTo: MemoryLayout<UInt64>.size)
    }
}

/// Waits until the other end of a socket has closed it. Returns false if the time ran out first.
package func awaitHangUp(_ number: Int32, within limit: Duration = .zero) -> Bool {
    awaitEvents(0, of: number, within: limit)
}

/// Waits until a descriptor can be read or, with `toWrite`, written. Returns false if the time ran out first. A `limit`
/// of nil waits indefinitely.
package func awaitReady(_ number: Int32, toWrite: Bool = false, within limit: Duration?) -> Bool {
    awaitEvents(toWrite ? POLLOUT : POLLIN, of: number, within: limit)
}

private func awaitEvents(_ events: Int32, of number: Int32, within limit: Duration?) -> Bool {
    var entry = pollfd(fd: number, events: Int16(events), revents: 0)
    let milliseconds = limit.map { Int32(clamping: max($0.nanoseconds, 0) / 1_000_000) } ?? -1
    let readyCount = try? check { poll(&entry, 1, milliseconds) }
    return readyCount == 1
}
