import CLinux

package enum Files {
    /// Reads to the end, or to one byte past `limit`. A pipe or a device has a second in all to deliver.
    package static func read(_ path: String, limit: Int) throws(SystemError) -> [UInt8] {
        let file = try Descriptor { shim_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0) }
        let end = Clocks.awake + .seconds(1)
        var bytes: [UInt8] = []
        while bytes.count <= limit {
            guard awaitReady(file.number, within: end - Clocks.awake) else { throw SystemError(code: ETIMEDOUT) }
            let more = try file.read(upTo: min(max(bytes.count, 512), limit + 1 - bytes.count))
            if more.isEmpty { break }
            bytes += more
        }
        return bytes
    }

    /// For the kernel's own small files. Empty if it cannot be read.
    package static func contents(of path: String) -> [UInt8] {
        (try? read(path, limit: 16 << 20)) ?? []
    }

    static func names(in folder: String) -> [String] {
        guard let stream = opendir(folder) else { return [] }
        defer { closedir(stream) }
        var names: [String] = []
        while let entry = readdir(stream) { names.append(String(cString: shim_entry_name(entry))) }
        return names
    }

    /// A link to nothing exists too.
    package static func exists(_ path: String) -> Bool {
        var status = stat()
        return lstat(path, &status) == 0
    }

    /// Root owns it, and nobody else may write to it.
    package static func isRootsAlone(_ path: String) -> Bool {
        var status = stat()
        return stat(path, &status) == 0 && status.st_uid == 0 && status.st_mode & 0o022 == 0
    }

    package static func isProgram(_ path: String) -> Bool {
        var status = stat()
        return stat(path, &status) == 0 && status.st_mode & mode_t(S_IFMT) == mode_t(S_IFREG) && access(path, X_OK) == 0
    }

    /// Adds all of a line to a file that only its owner may read, or none of it. It never waits for a pipe's reader.
    package static func append(_ line: [UInt8], to path: String) throws(SystemError) {
        let file = try Descriptor { shim_open(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_NOCTTY, 0o600) }
        var status = stat()
        fstat(file.number, &status)
        if status.st_mode & mode_t(S_IFMT) == mode_t(S_IFREG), status.st_mode & 0o077 != 0 {
            fchmod(file.number, 0o600)
        }
        let written = try file.write(line)
        guard written < line.count else { return }
        ftruncate(file.number, lseek(file.number, 0, SEEK_CUR) - written)
        throw SystemError(code: ENOSPC)
    }

    /// Makes the folders above a file, for their owner alone.
    package static func makeFolders(above path: String) {
        let bytes = Array(path.utf8)
        for end in bytes.indices.dropFirst() where bytes[end] == UInt8(ascii: "/") {
            mkdir(String(decoding: bytes[..<end], as: UTF8.self), 0o700)
        }
    }
}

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
                let count = try? check({ CLinux.write(rawValue, rest, rest.count) })
            else { return false }
            rest.removeFirst(count)
        }
        return true
    }

    @discardableResult
    package func line(_ text: String) -> Bool {
        write(Array((text + "\n").utf8))
    }

    /// Drops the text if the reader is not keeping up. A pipe with any room has room for 4096 bytes.
    package func offer(_ text: String) {
        let bytes = Array(text.utf8)
        guard awaitReady(rawValue, toWrite: true, within: .zero) else { return }
        write(bytes.count > 4096 ? bytes.prefix(4095) + [0x0a] : bytes)
    }
}
