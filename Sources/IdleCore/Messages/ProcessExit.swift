/// How a process ended.
package struct ProcessExit: Equatable, Sendable {
    /// As a shell reports it: the exit status, or 128 + the signal.
    package var status: Int
    /// It was the command itself, and not a process that the command left behind.
    package var isLeader: Bool
    package var othersRemain: Bool

    package init(status: Int, isLeader: Bool = true, othersRemain: Bool = false) {
        self.status = status
        self.isLeader = isLeader
        self.othersRemain = othersRemain
    }

    package static let notFoundStatus = 127
    package static let notRunnableStatus = 126
    package static let killedStatus = 128 + 9

    private static let signals = 1...64
    private static let stopSignals = [1: "SIGHUP", 2: "SIGINT", 15: "SIGTERM"]
    private static let crashSignals = [
        4: "SIGILL", 5: "SIGTRAP", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 9: "SIGKILL", 11: "SIGSEGV", 31: "SIGSYS",
    ]

    package var signal: Int { status - 128 }

    package var couldNotStart: Bool { status == Self.notFoundStatus || status == Self.notRunnableStatus }

    /// Someone told it to stop.
    var wasAskedToStop: Bool { Self.stopSignals[signal] != nil }

    /// It died of any other signal.
    package var isCrash: Bool { Self.signals.contains(signal) && !wasAskedToStop }

    var isError: Bool { status != 0 && !Self.signals.contains(signal) }

    /// The end of a sentence that starts with the command.
    package var text: String {
        if isCrash { return "died of \(Self.crashSignals[signal] ?? "signal \(signal)")" }
        if couldNotStart { return status == Self.notFoundStatus ? "was not found" : "could not be run" }
        return "exited with status \(status)"
    }
}
