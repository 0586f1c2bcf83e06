import IdleCore
import Linux

/// Runs the core's jobs, and says how their processes end.
final class Jobs {
    private struct Running {
        let id: JobID
        let group: Int
        /// The job, or nil if it was inherited from a dead daemon.
        var job: Job?
        var output: CapturedOutput?
        /// For an inherited job, a watch on one of its processes. They are not this daemon's children, so they send it
        /// no SIGCHLD.
        var watch: EventLoop.Watch?
    }

    /// Environment variables that only some jobs are given. They are removed from the daemon's own environment before a
    /// job inherits it, because their values would be wrong for the job.
    private static let occasionalFacts = ["XLULL_WINDOW", "XLULL_ERROR", "XSS_SLEEP_LOCK_FD"]

    /// The prefixes of the environment entries that a policy's command inherits.
    private static let cleanEnvironment = [
        "DISPLAY=", "XAUTHORITY=", "DBUS_SESSION_BUS_ADDRESS=", "DBUS_SYSTEM_BUS_ADDRESS=", "LANG=", "LANGUAGE=", "LC_",
        "HOME=", "USER=", "LOGNAME=", "XDG_",
    ]

    /// How many ancestors of a process are searched for its job. The number is larger than scripts nest in practice.
    private static let depthLimit = 16

    private let loop: EventLoop
    private let inbox: Inbox
    private var running: [Running] = []
    /// A watch on the pipe whose writing end the latest locker has as `XSS_SLEEP_LOCK_FD`.
    private var signalWatch: EventLoop.Watch?

    init(on loop: EventLoop, inbox: Inbox) {
        self.loop = loop
        self.inbox = inbox
        Children.adoptOrphans()
    }

    /// Returns the job that a process belongs to. Its ancestors are searched too, because a process may have left the
    /// job's process group, as happens under `timeout`. A command that has forked and gone is still known by its pid,
    /// which is the group's id.
    func job(of process: Process) -> JobID? {
        guard !running.isEmpty else { return nil }
        for ancestor in sequence(first: process, next: { $0.parent }).prefix(while: { $0.pid > 1 }).prefix(
            Self.depthLimit)
        {
            let groups = [ancestor.group, ancestor.pid]
            if let entry = running.first(where: { groups.contains($0.group) }) { return entry.id }
        }
        return nil
    }

    func programs(of id: JobID) -> [NamedProcess] {
        Process.all.filter { job(of: $0) == id && !LockerCatalog.shells.contains($0.program?.lastPathComponent ?? "") }
            .map { NamedProcess(pid: $0.pid, name: $0.name, job: id) }
    }

    func start(_ job: Job, receipt: MemoryStore.Receipt?) {
        var facts = job.facts
        var words = ["/bin/sh", "-c", job.isLocker ? job.command.textWithoutShell : job.command.text]
        if case .program(let program) = job.command { words = program }
        var inherited = Process.environment
        if job.command.isPolicys {
            inherited = inherited.filter { entry in Self.cleanEnvironment.contains { entry.utf8.starts(with: $0.utf8) }
            }
            facts.append("PATH=\(Command.systemPath)")
        }
        let signal = job.holdsSleep ? makeSignal() : nil
        if signal != nil { facts.append("XSS_SLEEP_LOCK_FD=\(Children.handedDescriptor)") }
        let stale = (Self.occasionalFacts + facts.compactMap { $0.splitOnce(at: "=")?.before }).map { ($0 + "=").utf8 }
        let environment =
            inherited.filter { entry in !stale.contains { entry.utf8.starts(with: $0) } } + facts
        do {
            let output = job.capturesOutput ? try CapturedOutput() : nil
            let pid = try Children.start(
                words[0], arguments: words, environment: environment, handing: signal, output: output, receipt: receipt)
            // The new pid may be the reused id of an old job's group, whose last process ended unnoticed.
            running = running.filter { $0.group != pid } + [Running(id: job.id, group: pid, job: job, output: output)]
        } catch {
            ended(job, ProcessExit(status: ProcessExit.notRunnableStatus))
        }
    }

    func end(_ id: JobID, by signal: Children.Signal) {
        if let entry = running.first(where: { $0.id == id }) {
            Children.end(group: entry.group, by: signal)
        }
    }

    /// Reaps every child that has ended. `onReaped` is called for each child, whether or not it belongs to a job.
    func reap(onReaped: (Children.Ended) -> Void) {
        while let child = Children.reapOne() {
            onReaped(child)
            // The pid is compared too, because a command may have moved to another process group.
            guard let index = running.firstIndex(where: { $0.group == child.group || $0.group == child.pid }) else {
                continue
            }
            let entry = running[index]
            guard let job = entry.job else { continue }
            let othersRemain = Children.hasMembers(group: entry.group)
            if !othersRemain { running.remove(at: index) }
            if child.pid == entry.group, let output = entry.output {
                inbox.post(.outputCaptured(job.id, output.text))
            }
            ended(
                job,
                ProcessExit(status: child.status, isLeader: child.pid == entry.group, othersRemain: othersRemain))
        }
    }

    private func ended(_ job: Job, _ exit: ProcessExit) {
        // The lock command is left out, because the core reports its failures.
        if exit.isLeader, exit.couldNotStart, !job.isLocker {
            complain("\(job.role) (\(job.command.text)) \(exit.text)")
        }
        inbox.post(.processEnded(job.id, exit))
    }

    func write(to notes: inout Notes) {
        for entry in running { notes.add("job", entry.id, entry.group) }
    }

    /// Takes over the jobs of a dead daemon, and returns their ids.
    func resume(from notes: Notes) -> Set<JobID> {
        for var row in notes.all("job") {
            guard let id: JobID = row.take(), let group: Int32 = row.take(), group > 1 else { continue }
            running.append(Running(id: id, group: Int(group)))
        }
        let inherited = running
        for entry in inherited { follow(entry.group, in: entry.group) }
        return Set(inherited.map { $0.id })
    }

    /// Watches a process of an inherited job. Its exit status cannot be read if it has already gone, or if it is setuid
    /// or setgid, as slock and xtrlock are.
    private func follow(_ pid: Int, in group: Int) {
        guard let process = try? ProcessHandle(pid: pid) else {
            return ended(pid, in: group, status: ProcessExit.unreadStatus)
        }
        guard let index = running.firstIndex(where: { $0.group == group }) else { return }
        running[index].watch = process.watch(on: loop) { [weak self] in
            self?.ended(pid, in: group, status: process.status ?? ProcessExit.unreadStatus)
        }
    }

    private func ended(_ pid: Int, in group: Int, status: Int) {
        guard let index = running.firstIndex(where: { $0.group == group }) else { return }
        let next = Process.all.first { $0.group == group && $0.isRunning }
        inbox.post(
            .processEnded(
                running[index].id, ProcessExit(status: status, isLeader: pid == group, othersRemain: next != nil)))
        if let next { follow(next.pid, in: group) } else { running.remove(at: index) }
    }

    /// Creates the pipe for `XSS_SLEEP_LOCK_FD`, and returns the locker's end. The locker does not get logind's own
    /// descriptor, because a shell would keep that open and so delay sleep long after the screen is locked.
    private func makeSignal() -> Descriptor? {
        guard let (reading, writing) = try? Descriptor.pipe() else { return nil }
        signalWatch = loop.watch(reading) { [weak self] in
            self?.signalWatch = nil
            self?.inbox.post(.lockerSignalled)
        }
        return writing
    }
}
