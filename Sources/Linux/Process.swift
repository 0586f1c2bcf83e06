import Glibc

/// A process, by its pid, and what `/proc` says of it.
package struct Process {
    package let pid: Int

    package init(pid: Int) {
        self.pid = pid
    }

    package static var current: Process { Process(pid: Int(getpid())) }
    package static var all: [Process] { Files.names(in: "/proc").compactMap { Int($0) }.map(Process.init) }

    /// The kernel's name for it, cut to 15 bytes. Empty if it has gone.
    package var name: String { String(file("comm").dropLast()) }

    /// False for one that has ended, also if it has not been reaped.
    package var isRunning: Bool { !file("cmdline").isEmpty }

    /// The path of its program. Other users' cannot be read.
    package var program: String? { Files.target(ofLink: "/proc/\(pid)/exe") }

    /// Whether a file lies in the folder of its program, which may be inside a container.
    package func hasFileBesideProgram(_ name: String) -> Bool {
        guard let program, let slash = program.lastIndex(of: "/") else {
            return false
        }
        return Files.exists("/proc/\(pid)/root\(program[...slash])\(name)")
    }

    /// Its output goes to a terminal's window. A console does not count: under startx, all of a session prints there.
    package var printsToTerminal: Bool {
        [STDOUT_FILENO, STDERR_FILENO].contains {
            Files.target(ofLink: "/proc/\(pid)/fd/\($0)")?.hasPrefix("/dev/pts/") == true
        }
    }

    package var group: Int { Int(getpgid(pid_t(pid))) }

    package var parent: Process? {
        statusField(4).flatMap { Int($0) }.map(Process.init)
    }

    /// Nil for a setuid or setgid program, whose status reads as 0 whatever it was.
    var zombieWaitStatus: Int32? {
        isUsersOwn ? statusField(52).flatMap { Int32($0) } : nil
    }

    /// True if it has the same user and group ids as this process.
    package var isUsersOwn: Bool { credentials == Process.current.credentials }

    private var credentials: [Substring] {
        file("status").split(separator: "\n").filter { $0.hasPrefix("Uid:") || $0.hasPrefix("Gid:") }
    }

    /// Numbered as in proc(5). The second is the name, in parentheses, and may hold anything.
    private func statusField(_ number: Int) -> Substring? {
        file("stat").dropLast().split(separator: ")").last?.split(separator: " ").dropFirst(number - 3).first
    }

    /// As it was when the process started. Other users' cannot be read.
    package func variable(_ name: String) -> String? {
        let prefix = name + "="
        let entry = file("environ").split(separator: "\0").first { $0.hasPrefix(prefix) }
        return entry.map { String($0.dropFirst(prefix.count)) }
    }

    private func file(_ name: String) -> String {
        Files.kernelText("/proc/\(pid)/\(name)")
    }
}
