import Foundation

import enum Linux.Children

/// A process that a test started, with its output in files.
final class Child {
    let pid: pid_t
    private let files: String
    private var endStatus: Int32?

    init(_ words: [String], environment: [String: String], files: String) throws {
        self.files = files
        let shell = ["sh", "-c", "exec \"$@\" >\"$0.out\" 2>\"$0.err\"", files] + words
        pid = pid_t(try Children.start("/bin/sh", arguments: shell, environment: environment.map { "\($0)=\($1)" }))
    }

    var output: String { contents(of: files + ".out") }
    var errors: String { contents(of: files + ".err") }

    /// The exit status as a shell reports it, or nil while the process runs.
    var status: Int32? {
        var raw: Int32 = 0
        if endStatus == nil, waitpid(pid, &raw, WNOHANG) == pid {
            endStatus = raw & 0x7f == 0 ? raw >> 8 : 128 + raw & 0x7f
        }
        return endStatus
    }

    @discardableResult
    func wait(limit: TimeInterval = 60) throws -> Child {
        try until("the end of a program that said: \(errors)", limit: limit) { status != nil }
        return self
    }

    func signal(_ number: Int32) {
        if status == nil { kill(pid, number) }
    }

    /// Sends SIGSTOP, and waits until the process has stopped.
    func stop() throws {
        signal(SIGSTOP)
        try until("process \(pid) to stop") { isStopped(pid) }
    }

    /// True if the process has opened a socket and is asleep.
    var isWaitingOnASocket: Bool {
        let folder = "/proc/\(pid)/fd"
        let targets = ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).compactMap {
            try? FileManager.default.destinationOfSymbolicLink(atPath: "\(folder)/\($0)")
        }
        return targets.contains { $0.hasPrefix("socket:") } && contents(of: "/proc/\(pid)/status").contains("State:\tS")
    }

    /// A daemon writes to stderr from another thread, so a message can come after the event that it is about.
    func awaitErrors(_ text: String) throws {
        try until("'\(text)' on stderr, which has: \(errors)") { errors.contains(text) }
    }

    func awaitOutput(_ text: String) throws {
        try until("'\(text)' in: \(output) \(errors)") { output.contains(text) || errors.contains(text) }
    }
}

func isStopped(_ pid: pid_t) -> Bool {
    contents(of: "/proc/\(pid)/status").contains("State:\tT")
}

/// Returns the text of a file, or the empty string if there is no such file.
func contents(of path: String) -> String {
    let descriptor = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { return "" }
    defer { close(descriptor) }
    var bytes = [UInt8]()
    var buffer = [UInt8](repeating: 0, count: 16384)
    while case let count = read(descriptor, &buffer, buffer.count), count > 0 { bytes += buffer[..<count] }
    return String(decoding: bytes, as: UTF8.self)
}
