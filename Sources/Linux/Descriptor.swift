import CLinux

/// An open file descriptor, which closes when its last holder lets go.
package final class Descriptor: Sendable {
    package let number: Int32

    init(_ open: () -> Int32) throws(SystemError) {
        number = try check(open)
    }

    /// A copy of a descriptor that something else owns.
    package convenience init(copying number: Int32) throws(SystemError) {
        try self.init { shim_duplicate(number) }
    }

    /// Becomes readable when a process ends.
    package convenience init(process pid: Int) throws(SystemError) {
        try self.init { shim_pidfd_open(pid_t(pid)) }
    }

    package static func pipe() throws(SystemError) -> (reading: Descriptor, writing: Descriptor) {
        var ends: [Int32] = [0, 0]
        try check { shim_pipe(&ends) }
        return (try Descriptor { ends[0] }, try Descriptor { ends[1] })
    }

    deinit {
        close(number)
    }

    /// Empty at the end of the file.
    package func read(upTo limit: Int = 4096) throws(SystemError) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: limit)
        let count = try check { CLinux.read(number, &bytes, limit) }
        bytes.removeLast(limit - count)
        return bytes
    }

    /// Returns how many bytes were taken.
    @discardableResult
    package func write(_ bytes: [UInt8]) throws(SystemError) -> Int {
        try check { CLinux.write(number, bytes, bytes.count) }
    }
}

/// Waits until a descriptor can be read, or written. Returns false if the time ran out first; nil is no limit.
package func awaitReady(_ number: Int32, toWrite: Bool = false, within limit: Duration?) -> Bool {
    var entry = pollfd(fd: number, events: Int16(toWrite ? POLLOUT : POLLIN), revents: 0)
    let milliseconds = limit.map { Int32(clamping: max($0.nanoseconds, 0) / 1_000_000) } ?? -1
    return (try? check { poll(&entry, 1, milliseconds) }) ?? 0 > 0
}
