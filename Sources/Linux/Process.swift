import Glibc

/// A process, by its pid, and what `/proc` says of it.
package struct Process {
    package let pid: Int

    package init(pid: Int) {
        self.pid = pid
    }

    package static var current: Process { Process(pid: Int(getpid())) }
    package static var all: [Process] { Files.names(in: "/proc").compactMap { Int($0) }.map(Process.init) }

    /// The kernel's name for the process, cut to 15 bytes. Empty if the process has gone.
    package var name: String { String(file("comm").dropLast()) }

    /// False if the process has ended, even if it has not been reaped yet.
    package var isRunning: Bool { !file("cmdline").isEmpty }

    /// The path of the process's executable, or nil if it cannot be read, as for another user's process.
    package var program: String? { Files.target(ofLink: "/proc/\(pid)/exe") }

    /// True if the named file exists in the folder of the process's executable, which may be inside a container.
    package func hasFileBesideProgram(_ name: String) -> Bool {
        guard let program, let slash = program.lastIndex(of: "/") else {
            return false
        }
        return Files.exists("/proc/\(pid)/root\(program[...slash])\(name)")
    }

    /// True if the process's stdout or stderr is a pseudo-terminal, as in a terminal window. A virtual console does not
    /// count, because under startx the whole session prints there.
    package var printsToTerminal: Bool {
        [STDOUT_FILENO, STDERR_FILENO].contains {
            Files.target(ofLink: "/proc/\(pid)/fd/\($0)")?.hasPrefix("/dev/pts/") == true
        }
    }

    /// True if a signal such as SIGSTOP or SIGTSTP has stopped the process.
    package var isStopped: Bool { statField(3) == "T" }

    package var group: Int { Int(getpgid(pid_t(pid))) }

    /// Continues the process if it is stopped. Ctrl+Z stops a whole process group, so the rest of it is continued too.
    package func continueIfStopped() {
        guard isStopped else { return }
        // To `kill`, -1 means every process, and 0 means the caller's own group.
        let group = group
        kill(pid_t(group > 1 ? -group : pid), SIGCONT)
    }

    package var parent: Process? {
        statField(4).flatMap { Int($0) }.map(Process.init)
    }

    /// The wait status of a zombie. Nil for a setuid or setgid program, whose status always reads as 0.
    var zombieWaitStatus: Int32? {
        isUsersOwn ? statField(52).flatMap { Int32($0) } : nil
    }

    /// True if the process has the same user and group ids as the current process.
    package var isUsersOwn: Bool { credentials == Process.current.credentials }

    private var credentials: [Substring] {
        file("status").split(separator: "\n").filter { $0.hasPrefix("Uid:") || $0.hasPrefix("Gid:") }
    }

    /// Returns a field of `/proc/PID/stat`, numbered as in proc(5). Field 2 is the name in parentheses and may contain
    /// any character, so counting starts after the last closing parenthesis.
    private func statField(_ number: Int) -> Substring? {
        file("stat").dropLast().split(separator: ")").last?.split(separator: " ").dropFirst(number - 3).first
    }

    /// Returns an environment variable as it was when the process started. Another user's environment cannot be read.
    package func variable(_ name: String) -> String? {
        let prefix = name + "="
        let entry = file("environ").split(separator: "\0").first { $0.hasPrefix(prefix) }
        return entry.map { String($0.dropFirst(prefix.count)) }
    }

    private func file(_ name: String) -> String {
        Files.kernelText("/proc/\(pid)/\(name)")
    }
}
