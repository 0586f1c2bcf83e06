package typealias JobID = Int

/// A command to start in a process group of its own.
package struct Job: Equatable, Sendable {
    package var id: JobID
    /// The setting that it comes from.
    package var role: String
    package var command: Command
    /// `NAME=value` entries for its environment.
    package var facts: [String]
    /// Give it `XSS_SLEEP_LOCK_FD`.
    package var holdsSleep: Bool

    package var isLocker: Bool { role == "locker" }
}

/// How one of a job's processes ended.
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

    package var couldNotStart: Bool { status == 126 || status == 127 }

    /// Someone told it to stop: SIGHUP, SIGINT or SIGTERM.
    var wasAskedToStop: Bool { [1, 2, 15].contains(status - 128) }

    var crashSignal: String? {
        switch status - 128 {
        case 4: "SIGILL"
        case 5: "SIGTRAP"
        case 6: "SIGABRT"
        case 7: "SIGBUS"
        case 8: "SIGFPE"
        case 9: "SIGKILL"
        case 11: "SIGSEGV"
        case 31: "SIGSYS"
        default: nil
        }
    }

    /// The end of a sentence that starts with the command.
    package var text: String {
        if let crashSignal { return "died of \(crashSignal)" }
        if couldNotStart { return status == 127 ? "was not found" : "could not be run" }
        return "exited with status \(status)"
    }
}
