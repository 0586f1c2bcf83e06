/// The locker's own processes, and how they have ended. The script round the locker hides that.
struct LockerProcesses {
    private struct End {
        /// Nil where the kernel does not tell.
        let exit: ProcessExit?
        let at: Instant
    }

    private(set) var living: Set<Int> = []
    /// Those that the lock command has started for this one lock.
    private var ofCommand: Set<Int> = []
    private var ends: [End] = []
    /// Since the last of them ended, no other process of their name has been found.
    private var hasSearched = false

    /// The end that says most: a crash before an error, and either before an orderly end.
    var worstEnd: (exit: ProcessExit, at: Instant)? {
        ends.compactMap { end in end.exit.map { (exit: $0, at: end.at) } }.max { $0.exit.severity < $1.exit.severity }
    }

    /// When a probe can show that the lock has outlived the oldest end.
    func recheck(after now: Instant) -> Instant? {
        ends.map { $0.at + LockTiming.exitNotice }.first { $0 > now }
    }

    /// From the moment that a locker shows itself, so that its failure to lock is known too.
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

    /// Any program may have the same name as an unknown locker's interpreter.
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

    /// Ends a try: the command while it runs, and otherwise its lockers, which could still take a grab. Whatever else a
    /// finished script has left running is meant to run.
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

    /// Returns whether it was one of them.
    mutating func processEnded(_ pid: Int, _ exit: ProcessExit?, at now: Instant) -> Bool {
        guard living.remove(pid) != nil else { return false }
        ends.append(End(exit: exit, at: now))
        hasSearched = false
        return true
    }

    /// The lock is proven, and belongs to this locker. Others that have tried for it no longer matter.
    mutating func narrow(to locker: Locker, _ context: inout EventContext) {
        let client = locker.client
        ends = []
        living = living.filter { $0 == client.pid }
        if let pid = client.pid, client.processName != nil { follow(pid, &context) }
        lockStillHolds(by: locker, &context)
    }

    /// The lock holds, so a process that ended a while ago did not hold it. The server knows a locker that has
    /// forked by its parent's pid, and its heirs have to be found by name.
    mutating func lockStillHolds(by locker: Locker, _ context: inout EventContext) {
        let now = context.now
        ends.removeAll { now - $0.at >= LockTiming.exitNotice }
        guard living.isEmpty, !hasSearched else { return }
        hasSearched = true
        // Where only the timing says that it is the command's, only the command's processes can show a password.
        let job = locker.client.pid == nil && !locker.isResident ? locker.client.job : nil
        context.order(job.map(Effect.findPrograms) ?? .findProcesses(named: locker.names))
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
