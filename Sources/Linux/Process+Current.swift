import CLinux
import Glibc

/// Facts and actions that apply only to the current process.
extension Process {
    package static var uid: Int { Int(geteuid()) }

    package static var hostName: String {
        var name = [CChar](repeating: 0, count: Int(HOST_NAME_MAX) + 1)
        gethostname(&name, Int(HOST_NAME_MAX))
        return String(cBuffer: name)
    }

    /// The folder of the running program, whichever link it was started by.
    package static var programFolder: String? {
        guard let path = Files.target(ofLink: "/proc/self/exe") else { return nil }
        return path.utf8.lastIndex(of: UInt8(ascii: "/")).map { String(path[..<$0]) }
    }

    /// Returns the value of an environment variable, or nil if the variable is unset or empty.
    package static func variable(_ name: String) -> String? {
        getenv(name).flatMap { $0.pointee == 0 ? nil : String(cString: $0) }
    }

    /// The languages that the user reads, such as `de`, best first. As in gettext, the C locale has none.
    package static var languages: [String] {
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].lazy.compactMap(variable).first ?? "C"
        guard locale != "C", locale != "POSIX", !locale.hasPrefix("C.") else { return [] }
        return (variable("LANGUAGE") ?? locale).split(separator: ":").map { String($0.prefix(while: \.isLetter)) }
    }

    package static func setVariable(_ name: String, to value: String) {
        setenv(name, value, 1)
    }

    /// Returns the value of an environment variable and unsets it, so that children do not inherit it.
    package static func takeVariable(_ name: String) -> String? {
        defer { unsetenv(name) }
        return variable(name)
    }

    /// The environment, as `NAME=value` entries.
    package static var environment: [String] {
        var entries: [String] = []
        while let entry = xlull_environment()?[entries.count] { entries.append(String(cString: entry)) }
        return entries
    }

    package static var descriptorLimit: Int {
        Int(sysconf(Int32(_SC_OPEN_MAX)))
    }

    /// Opens /dev/null on any of stdin, stdout and stderr that is closed. Otherwise a socket could get that number, and
    /// messages would be written to the socket.
    package static func openStandardStreams() {
        for number in STDIN_FILENO...STDERR_FILENO where fcntl(number, F_GETFD) < 0 {
            // A new descriptor gets the lowest free number, which is `number`.
            _ = open("/dev/null", O_RDWR)
        }
    }

    /// Sets the process name that `ps` shows and `pkill` matches.
    package static func rename(to name: String) {
        xlull_set_name(name)
    }

    /// Asks the kernel to kill this process when its parent ends, whatever this process is doing.
    package static func dieWithParent() {
        xlull_die_with_parent()
    }

    /// Makes all threads share one malloc arena. By default each thread gets its own, which stays in memory after the
    /// thread has ended.
    package static func useOneHeap() {
        mallopt(M_ARENA_MAX, 1)
    }

    /// Executes the program again with malloc's cache of freed blocks (tcache) turned off. The cache keeps some 45 kB
    /// from being given back, and only an environment variable that is set at the start can disable it.
    ///
    /// In the new run, the call restores the environment and returns.
    package static func restartWithoutMallocCache() {
        let (name, marker) = ("GLIBC_TUNABLES", "XLULL_OWN_TUNABLES")
        guard getenv(marker) == nil else {
            if let own = takeVariable(marker) { setVariable(name, to: own) } else { unsetenv(name) }
            return
        }
        // A preloaded library may have changed the environment, and must see the original one again after the exec.
        guard let first = try? Files.read("/proc/self/environ", limit: .max - 1) else { return }
        let own = variable(name)
        let added = ["\(marker)=\(own ?? "")", "\(name)=glibc.malloc.tcache_count=0" + (own.map { ":" + $0 } ?? "")]
        let entries =
            first.split(separator: 0).filter { !$0.starts(with: (name + "=").utf8) } + added.map { ArraySlice($0.utf8) }
        let pointers = entries.map { strdup($0.map(CChar.init(truncatingIfNeeded:)) + [0]) }
        xlull_start_again(CommandLine.unsafeArgv, pointers + [nil])
        for pointer in pointers { free(pointer) }
    }

    /// Gives freed memory back to the kernel. That takes time in proportion to the heap.
    package static func trimHeap() {
        malloc_trim(0)
    }

    /// Gives back the stack that deeper calls have used. For the main thread only.
    package static func trimStack() {
        xlull_trim_stack()
    }

    package static func exit(_ status: Int32) -> Never {
        Output.finishOffering(within: BackgroundWriter.patience)
        Glibc.exit(status)
    }
}
