import CLinux

/// This process, or another that it has a pid for.
package struct Process {
    package let pid: Int

    package init(pid: Int) {
        self.pid = pid
    }

    package static var current: Process { Process(pid: Int(getpid())) }
    package static var all: [Process] { Files.names(in: "/proc").compactMap { Int($0) }.map(Process.init) }
    package static var uid: Int { Int(geteuid()) }

    /// Embedded Swift has no `CommandLine`.
    package static var arguments: [String] {
        let bytes = Files.contents(of: "/proc/self/cmdline")
        return bytes.split(separator: 0, omittingEmptySubsequences: false).dropLast().map {
            String(decoding: $0, as: UTF8.self)
        }
    }

    /// The kernel's name for it, cut to 15 bytes. Empty if it has gone.
    package var name: String { String(decoding: file("comm").dropLast(), as: UTF8.self) }

    /// False for one that has ended, also if it has not been reaped.
    package var isRunning: Bool { !file("cmdline").isEmpty }

    package var group: Int { Int(getpgid(pid_t(pid))) }

    package var parent: Process? {
        // The name comes second, in parentheses, and may hold anything. The state and the parent follow.
        let fields = file("stat").split(separator: UInt8(ascii: ")"), omittingEmptySubsequences: false).last
        let parent = fields?.split(separator: 0x20, omittingEmptySubsequences: false).dropFirst(2).first
        return parent.flatMap { Int(String(decoding: $0, as: UTF8.self)) }.map(Process.init)
    }

    /// As it was when the process started. Other users' cannot be read.
    package func variable(_ name: String) -> String? {
        let prefix = Array((name + "=").utf8)
        let entry = file("environ").split(separator: 0, omittingEmptySubsequences: false).first {
            $0.starts(with: prefix)
        }
        return entry.map { String(decoding: $0.dropFirst(prefix.count), as: UTF8.self) }
    }

    /// Returns whether the signal was sent.
    package func terminate() -> Bool {
        pid > 1 && kill(pid_t(pid), SIGTERM) == 0
    }

    private func file(_ name: String) -> [UInt8] {
        Files.contents(of: "/proc/\(pid)/\(name)")
    }

    package static func variable(_ name: String) -> String? {
        getenv(name).flatMap { $0.pointee == 0 ? nil : String(cString: $0) }
    }

    /// As `NAME=value`.
    package static var environment: [String] {
        var entries: [String] = []
        while let entry = shim_environ()?[entries.count] { entries.append(String(cString: entry)) }
        return entries
    }

    package static func userName(of uid: Int) -> String {
        getpwuid(uid_t(uid)).map { String(cString: $0.pointee.pw_name) } ?? "\(uid)"
    }

    package static var descriptorLimit: Int {
        Int(sysconf(Int32(_SC_OPEN_MAX)))
    }

    /// Were one of the three closed, a socket would take its number, and a message would be written to it.
    package static func openStandardStreams() {
        for number: Int32 in 0...2 where shim_is_open(number) == 0 {
            let null = shim_open("/dev/null", O_RDWR, 0)
            let copy = shim_duplicate(null)
            close(null)
            dup2(copy, number)
            close(copy)
        }
    }

    package static func setName(_ name: String) {
        shim_set_name(name)
    }

    /// Gives freed memory back to the kernel.
    package static func trimHeap() {
        malloc_trim(0)
    }

    package static func exit(_ status: Int32) -> Never {
        CLinux.exit(status)
    }
}
