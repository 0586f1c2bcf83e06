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

    init(job: JobID, line: Command) {
        self.job = job
        self.line = line
    }

    /// How the command itself ended.
    var end: (exit: ProcessExit, at: Instant)? {
        switch phase {
        case .running: nil
        case .orphansRemain(let exit, let time), .over(let exit, let time): (exit, time)
        }
    }

    var isOver: Bool {
        if case .over = phase { true } else { false }
    }

    /// True if the command was a known locker with no script round it, which has exited 0 and left nothing behind.
    var hasTakenPassword: Bool {
        guard let exit = end?.exit, exit.status == 0, !exit.othersRemain, line.textWithoutShell != line.text else {
            return false
        }
        return line.firstWord.flatMap { LockerCatalog.profile(named: $0.lastPathComponent) }?.lifetime == .oneLock
    }

    /// Whether it has lately exited 0, as one does that asks another program to lock.
    func mayHaveHandedOver(at now: Instant) -> Bool {
        guard let end else { return false }
        return end.exit.status == 0 && now - end.at < LockTiming.watch
    }

    /// How what it left behind ends tells nothing: scripts kill their helpers.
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

    /// Nil too if the daemon died before it could start the command. The line is only read, and never run.
    init?(from inheritance: Inheritance, at now: Instant) {
        guard var row = inheritance.notes["command"], let job: JobID = row.take(), let text: String = row.take() else {
            return nil
        }
        self.init(job: job, line: .shell(text))
        let isRunning = inheritance.jobs.contains(job)
        if let status: UInt8 = row.take() {
            processEnded(ProcessExit(status: Int(status), othersRemain: isRunning), at: row.take(upTo: now) ?? now)
        } else if !isRunning {
            return nil
        }
    }
}
