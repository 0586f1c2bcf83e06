/// The locker's own processes, and how they have ended. They are followed directly because a script round the locker
/// hides the locker's exit status.
struct LockerProcesses {
    private struct End {
        /// How the process ended, or nil if the kernel does not report that.
        let exit: ProcessExit?
        let at: Instant
    }

    private(set) var living: Set<Int> = []
    /// The processes that have ended, and stay among the living while their exit status may yet be learnt.
    private var zombies: Set<Int> = []
    /// The processes that the lock command has started for this one lock. Resident lockers are not among them.
    private var ofCommand: Set<Int> = []
    private var ends: [End] = []
    /// True if a search for the locker's other processes has been ordered since the last followed process ended.
    private var hasSearched = false

    var isAnyRunning: Bool { !living.isSubset(of: zombies) }
    var hasAnyEnded: Bool { !ends.isEmpty || !living.isDisjoint(with: zombies) }

    /// The most telling exit among the processes: a crash ranks above an error, and both rank above an orderly exit.
    var worstEnd: (exit: ProcessExit, at: Instant)? {
        ends.compactMap { end in end.exit.map { (exit: $0, at: end.at) } }.max { $0.exit.severity < $1.exit.severity }
    }

    /// Returns the next time at which a probe can show that the lock has outlived one of the ended processes.
    func recheck(after now: Instant) -> Instant? {
        ends.map { $0.at + LockTiming.exitNotice }.first { $0 > now }
    }

    /// Follows a locker's process as soon as it connects or asks for a grab, so that a failure to lock is seen too.
    mutating func followLocker(in report: GrabReport, _ scene: Scene, _ context: inout EventContext) {
        switch report {
        case .connected(let client):
            // Scripts run other X programs too, whose failures are not the lock's.
            let needed: Recognition = scene.isOfLockCommand(client) ? .lockCommand : .locker
            if scene.configuration.recognize(client.processName) >= needed { follow(client, in: scene, &context) }
        case .granted(_, let client), .refused(_, let client):
            if scene.isLocker(client) { follow(client, in: scene, &context) }
        case .released, .disconnected:
            break
        }
    }

    /// Follows the processes that a forking locker has left behind. Each must come from the lock command or have a
    /// recognised name, because an unknown locker may run under an interpreter's name, which any program can have.
    mutating func follow(heirsAmong found: [NamedProcess], of jobs: [JobID], _ context: inout EventContext) {
        for process in found {
            let isOfLockCommand = process.job.map(jobs.contains) ?? false
            if isOfLockCommand || context.configuration.recognize(process.name) != .stranger {
                follow(process.pid, &context)
            }
        }
    }

    private mutating func follow(_ client: XClient, in scene: Scene, _ context: inout EventContext) {
        guard let pid = client.pid else { return }
        follow(pid, &context)
        if scene.isOfLockCommand(client), !scene.locker(behind: client).isResident { ofCommand.insert(pid) }
    }

    /// Ends a try's processes: the command if it still runs, and the lockers that it started, which could still take a
    /// grab. Anything else that a finished script has left running is meant to keep running.
    func end(_ command: CommandRun, _ context: inout EventContext) {
        if command.end == nil { context.order(.end(command.job)) }
        let lockers = living.intersection(ofCommand).sorted()
        for pid in lockers { context.order(.endProcess(pid: pid, forcibly: false)) }
    }

    func isAnythingLeft(of command: CommandRun) -> Bool {
        command.end == nil || !living.isDisjoint(with: ofCommand)
    }

    private mutating func follow(_ pid: Int, _ context: inout EventContext) {
        if living.insert(pid).inserted { context.order(.followProcess(pid: pid)) }
    }

    mutating func processIsZombie(_ pid: Int) {
        zombies.insert(pid)
    }

    /// Returns true if the process was one of those being followed.
    mutating func processEnded(_ pid: Int, _ exit: ProcessExit?, at now: Instant) -> Bool {
        guard living.remove(pid) != nil else { return false }
        ends.append(End(exit: exit, at: now))
        hasSearched = false
        return true
    }

    /// Keeps only the process of the proven lock's `locker`. Other lockers that have tried to lock no longer matter.
    mutating func narrow(to locker: Locker, _ context: inout EventContext) {
        let pid = locker.parentsName == nil ? locker.client.pid : nil
        ends = []
        living = living.filter { $0 == pid }
        if let pid, locker.client.processName != nil { follow(pid, &context) }
        lockStillHolds(by: locker, &context)
    }

    /// Forgets the processes that ended a while ago: the lock still holds, so they were not holding it. If no followed
    /// process is left, searches for the locker's heirs by name, because the X server knows a locker that has forked
    /// only by its parent's pid.
    mutating func lockStillHolds(by locker: Locker, _ context: inout EventContext) {
        let now = context.now
        ends.removeAll { now - $0.at >= LockTiming.exitNotice }
        guard living.isEmpty, !hasSearched else { return }
        hasSearched = true
        // If the locker's process could not be named, the search is limited to the command's job. Only the exit of one
        // of those processes can show that a password was given.
        let job = locker.client.processName == nil && !locker.isResident ? locker.client.job : nil
        let names = locker.parentsName.map { [$0] } ?? locker.names
        context.order(job.map(Effect.findPrograms) ?? .findProcesses(named: names))
    }
}

extension LockerProcesses {
    func write(to notes: inout Notes) {
        for pid in living.sorted() { notes.add("locker-process", pid, ofCommand.contains(pid)) }
    }

    mutating func resume(from notes: Notes, _ context: inout EventContext) {
        for var row in notes.all("locker-process") {
            guard let pid = row.take(Int32.self).map(Int.init) else { continue }
            follow(pid, &context)
            if row.takeFlag() { ofCommand.insert(pid) }
        }
    }
}

extension ProcessExit {
    fileprivate var severity: Int {
        if isCrash { return 3 }
        if isError { return 2 }
        return wasAskedToStop ? 1 : 0
    }
}
