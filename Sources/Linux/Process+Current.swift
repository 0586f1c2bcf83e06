import CLinux
import Glibc

/// What only the running process can know or do.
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

    /// Nil if it is not set, or empty.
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

    /// Children no longer inherit it.
    package static func takeVariable(_ name: String) -> String? {
        defer { unsetenv(name) }
        return variable(name)
    }

    /// As `NAME=value`.
    package static var environment: [String] {
        var entries: [String] = []
        while let entry = xlull_environment()?[entries.count] { entries.append(String(cString: entry)) }
        return entries
    }

    package static var descriptorLimit: Int {
        Int(sysconf(Int32(_SC_OPEN_MAX)))
    }

    /// Were one of the three closed, a socket would take its number, and a message would be written to it.
    package static func openStandardStreams() {
        for number in STDIN_FILENO...STDERR_FILENO where fcntl(number, F_GETFD) < 0 {
            // A new descriptor gets the lowest free number, which is this one.
            _ = open("/dev/null", O_RDWR)
        }
    }

    /// The name that `ps` and `pkill` know it by.
    package static func rename(to name: String) {
        xlull_set_name(name)
    }

    /// The kernel then kills this process when its parent ends, whatever this one is doing.
    package static func dieWithParent() {
        xlull_die_with_parent()
    }

    /// By default each thread gets a heap of its own, which stays in memory after the thread has ended.
    package static func useOneHeap() {
        mallopt(M_ARENA_MAX, 1)
    }

    /// malloc's cache of freed blocks keeps some 45 kB from being given back, and only a variable at the start turns it
    /// off. So the program starts again, and the environment is as it was when this returns.
    package static func restartWithoutMallocCache() {
        let (name, marker) = ("GLIBC_TUNABLES", "XLULL_OWN_TUNABLES")
        guard getenv(marker) == nil else {
            if let own = takeVariable(marker) { setVariable(name, to: own) } else { unsetenv(name) }
            return
        }
        // A preloaded library may have changed the environment, and must find the first one again.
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
