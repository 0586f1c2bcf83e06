/// The processes of one run of the lock command.
struct CommandRun {
    enum Phase {
        case running
        /// The command itself has ended, and has left other processes behind.
        case orphansRemain(ProcessExit, at: Instant)
        case over(ProcessExit, at: Instant)
    }

    let job: JobID
    let line: Command
    private(set) var phase = Phase.running
    /// True if a daemon that has since died started the command.
    private(set) var isInherited = false

    init(job: JobID, line: Command) {
        self.job = job
        self.line = line
    }

    /// How and when the command's own process ended, or nil while it runs.
    var end: (exit: ProcessExit, at: Instant)? {
        switch phase {
        case .running: nil
        case .orphansRemain(let exit, let time), .over(let exit, let time): (exit, time)
        }
    }

    var isOver: Bool {
        if case .over = phase { true } else { false }
    }

    /// True if the user must have given the password: the command was a known locker with no script round it, and it
    /// exited 0 and left no process behind.
    var hasTakenPassword: Bool {
        guard let exit = end?.exit, exit.status == 0, !exit.othersRemain, line.textWithoutShell != line.text else {
            return false
        }
        return line.firstWord.flatMap { LockerCatalog.profile(named: $0.lastPathComponent) }?.lifetime == .oneLock
    }

    /// True if the lock command exited 0 recently. Commands such as loginctl do that, and another program then locks.
    func mayHaveHandedOver(at now: Instant) -> Bool {
        guard let end else { return false }
        return end.exit.status == 0 && now - end.at < LockTiming.watch
    }

    /// Records the end of one of the job's processes. Only the command's own exit status is kept. The status of a
    /// process that the command left behind means nothing, because scripts kill their helpers.
    mutating func processEnded(_ exit: ProcessExit, at now: Instant) {
        guard let (ownExit, endedAt) = end ?? (exit.isLeader ? (exit, now) : nil) else { return }
        phase = exit.othersRemain ? .orphansRemain(ownExit, at: endedAt) : .over(ownExit, at: now)
    }

    mutating func skip(_ slept: Duration) {
        switch phase {
        case .running: break
        case .orphansRemain(let exit, let time): phase = .orphansRemain(exit, at: time + slept)
        case .over(let exit, let time): phase = .over(exit, at: time + slept)
        }
    }
}

extension CommandRun {
    func write(to notes: inout Notes) {
        notes.add("command", job, line.text, end?.exit.status, end?.at)
    }

    /// Restores the run from the notes. Returns nil if the notes have no run, or if the previous daemon died before it
    /// could start the command. The restored command line is only inspected, and never run.
    init?(from inheritance: Inheritance, at now: Instant) {
        guard var row = inheritance.notes["command"], let job: JobID = row.take(), let text: String = row.take() else {
            return nil
        }
        self.init(job: job, line: .shell(text))
        isInherited = true
        let isRunning = inheritance.jobs.contains(job)
        if let status: UInt8 = row.take() {
            processEnded(ProcessExit(status: Int(status), othersRemain: isRunning), at: row.take(upTo: now) ?? now)
        } else if !isRunning {
            return nil
        }
    }
}
