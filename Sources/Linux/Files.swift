import CLinux
import Glibc

package enum Files {
    /// The total time that `read` waits for data from a pipe or a device. A regular file is always ready.
    private static let patience: Duration = .seconds(1)
    /// The most bytes to read from a file under `/proc`. It is enough for `/proc/net/unix` on a machine with a hundred
    /// thousand sockets.
    private static let kernelTextLimit = 16 << 20
    /// The flags that keep `open` from blocking if the path turns out to be a FIFO or a terminal.
    private static let neverWaiting = O_NONBLOCK | O_NOCTTY | O_CLOEXEC

    /// Reads to the end, or to one byte past `limit`.
    package static func read(_ path: String, limit: Int) throws(SystemError) -> [UInt8] {
        let file = try Descriptor { open(path, O_RDONLY | neverWaiting) }
        let end = Clocks.awake + patience
        var bytes: [UInt8] = []
        while bytes.count <= limit {
            guard awaitReady(file.number, within: end - Clocks.awake) else { throw SystemError(code: ETIMEDOUT) }
            let more = try file.read(upTo: min(max(bytes.count, 512), limit + 1 - bytes.count))
            if more.isEmpty { break }
            bytes += more
        }
        return bytes
    }

    /// Returns the text of a file under `/proc`, or an empty string if the file cannot be read.
    package static func kernelText(_ path: String) -> String {
        String(decoding: (try? read(path, limit: kernelTextLimit)) ?? [], as: UTF8.self)
    }

    package static func target(ofLink path: String) -> String? {
        var characters = [CChar](repeating: 0, count: Int(PATH_MAX))
        return readlink(path, &characters, Int(PATH_MAX)) < 0 ? nil : String(cBuffer: characters)
    }

    package static func names(in folder: String) -> [String] {
        guard let stream = opendir(folder) else { return [] }
        defer { closedir(stream) }
        var names: [String] = []
        while let entry = readdir(stream) {
            guard let name = UnsafeRawPointer(entry.pointer(to: \.d_name)) else { continue }
            names.append(String(cString: name.assumingMemoryBound(to: CChar.self)))
        }
        return names
    }

    /// Changes an inotify watch to report only the deletion or move of the folder itself, and not changes to its
    /// entries.
    package static func ignoreEntries(of folder: String, watchedBy descriptor: Int32) {
        inotify_add_watch(descriptor, folder, UInt32(IN_DELETE_SELF | IN_MOVE_SELF))
    }

    /// True if the path exists. A dangling symbolic link counts as existing.
    package static func exists(_ path: String) -> Bool {
        var status = stat()
        return lstat(path, &status) == 0
    }

    /// True if root owns the file and nobody else may write to it.
    package static func isRootsAlone(_ path: String) -> Bool {
        var status = stat()
        guard stat(path, &status) == 0 else { return false }
        return status.st_uid == 0 && status.st_mode & (S_IWGRP | S_IWOTH) == 0
    }

    package static func isProgram(_ path: String) -> Bool {
        var status = stat()
        guard stat(path, &status) == 0 else { return false }
        return status.isRegularFile && access(path, X_OK) == 0
    }

    /// Appends a line to a file, and makes the file private to its owner. The line is written whole or not at all. The
    /// call never waits for a pipe's reader.
    package static func append(_ line: [UInt8], to path: String) throws(SystemError) {
        let file = try Descriptor { open(path, O_WRONLY | O_APPEND | O_CREAT | neverWaiting, 0o600) }
        var status = stat()
        fstat(file.number, &status)
        if status.isRegularFile, status.st_mode & 0o077 != 0 {
            fchmod(file.number, 0o600)
        }
        let written = try file.write(line)
        guard written < line.count else { return }
        ftruncate(file.number, lseek(file.number, 0, SEEK_CUR) - written)
        throw SystemError(code: ENOSPC)
    }

    /// Returns a path under which the bytes can be read for as long as this process runs.
    package static func keepInMemory(_ bytes: [UInt8]) throws(SystemError) -> String {
        let file = try check { xlull_memory_file() }
        try check { write(file, bytes, bytes.count) }
        return "/proc/\(getpid())/fd/\(file)"
    }

    /// Creates the missing parent folders of a file, accessible only to their owner.
    package static func makeFolders(above path: String) {
        let scalars = path.unicodeScalars
        for end in scalars.indices.dropFirst() where scalars[end] == "/" {
            mkdir(String(scalars[..<end]), 0o700)
        }
    }
}

extension stat {
    fileprivate var isRegularFile: Bool { st_mode & S_IFMT == S_IFREG }
}
