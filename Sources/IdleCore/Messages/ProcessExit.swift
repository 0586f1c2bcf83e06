/// How a process ended.
package struct ProcessExit: Equatable, Sendable {
    /// The status as a shell reports it: the exit status, or 128 + the signal's number.
    package var status: Int
    /// True if the process was the command itself, and not a process that the command left behind.
    package var isLeader: Bool
    package var othersRemain: Bool

    package init(status: Int, isLeader: Bool = true, othersRemain: Bool = false) {
        self.status = status
        self.isLeader = isLeader
        self.othersRemain = othersRemain
    }

    package static let notFoundStatus = 127
    package static let notRunnableStatus = 126
    /// Stands for a status that cannot be read. The process may have crashed, so this counts as a crash. The C library
    /// keeps signal 32 for itself, so no real process dies of it.
    package static let unreadStatus = 128 + 32

    private static let signals = 1...64
    private static let stopSignals = [1: "SIGHUP", 2: "SIGINT", 15: "SIGTERM"]
    private static let crashSignals = [
        4: "SIGILL", 5: "SIGTRAP", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 9: "SIGKILL", 11: "SIGSEGV", 31: "SIGSYS",
    ]

    package var signal: Int { status - 128 }

    package var couldNotStart: Bool { status == Self.notFoundStatus || status == Self.notRunnableStatus }

    /// True if the process was ended by SIGHUP, SIGINT or SIGTERM.
    var wasAskedToStop: Bool { Self.stopSignals[signal] != nil }

    /// True if the process died of a signal other than SIGHUP, SIGINT and SIGTERM.
    package var isCrash: Bool { Self.signals.contains(signal) && !wasAskedToStop }

    var isError: Bool { status != 0 && !Self.signals.contains(signal) }

    /// How the process ended, worded to follow the command's name in a sentence, such as "was not found".
    package var text: String {
        if isCrash { return "died of \(Self.crashSignals[signal] ?? "signal \(signal)")" }
        if couldNotStart { return status == Self.notFoundStatus ? "was not found" : "could not be run" }
        return "exited with status \(status)"
    }
}
