import IdleCore
import Linux

/// Runs the core's jobs, and says how their processes end.
final class Jobs {
    private struct Running {
        let id: JobID
        let group: Int
        /// Nil for a dead daemon's.
        var job: Job?
        var output: CapturedOutput?
        /// On one process of a dead daemon's job, since those are no children of this one.
        var watch: EventLoop.Watch?
    }

    /// Not every job is given these, and those that the daemon itself inherited would be false.
    private static let occasionalFacts = ["XLULL_WINDOW", "XLULL_ERROR", "XSS_SLEEP_LOCK_FD"]

    /// The beginnings of the entries that a policy's command inherits.
    private static let cleanEnvironment = [
        "DISPLAY=", "XAUTHORITY=", "DBUS_SESSION_BUS_ADDRESS=", "DBUS_SYSTEM_BUS_ADDRESS=", "LANG=", "LANGUAGE=", "LC_",
        "HOME=", "USER=", "LOGNAME=", "XDG_",
    ]

    /// Deeper than scripts nest.
    private static let depthLimit = 16

    private let loop: EventLoop
    private let inbox: Inbox
    private var running: [Running] = []
    /// The latest locker's end of `XSS_SLEEP_LOCK_FD`.
    private var signalWatch: EventLoop.Watch?

    init(on loop: EventLoop, inbox: Inbox) {
        self.loop = loop
        self.inbox = inbox
        Children.adoptOrphans()
    }

    /// A process may have left its job's group, as one under `timeout` does, and still descend from it.
    func job(of process: Process) -> JobID? {
        guard !running.isEmpty else { return nil }
        for ancestor in sequence(first: process, next: { $0.parent }).prefix(while: { $0.pid > 1 }).prefix(
            Self.depthLimit)
        {
            let group = ancestor.group
            if let entry = running.first(where: { $0.group == group }) { return entry.id }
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
            // The number can be that of a group whose last process went unseen.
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

    /// `onReaped` is told of every child, whether or not it is a job's.
    func reap(onReaped: (Children.Ended) -> Void) {
        while let child = Children.reapOne() {
            onReaped(child)
            // A command may have moved to a group of its own.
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
        // The core reports the lock command's failures.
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

    private func follow(_ pid: Int, in group: Int) {
        // Nobody knows how it has ended, so it may have crashed.
        guard let process = try? ProcessHandle(pid: pid) else {
            return ended(pid, in: group, status: ProcessExit.killedStatus)
        }
        guard let index = running.firstIndex(where: { $0.group == group }) else { return }
        running[index].watch = process.watch(on: loop) { [weak self] in
            self?.ended(pid, in: group, status: process.status ?? 0)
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

    /// The locker gets a pipe, and not logind's own descriptor: a shell would keep that open, and so hold sleep up
    /// long after the lock.
    private func makeSignal() -> Descriptor? {
        guard let (reading, writing) = try? Descriptor.pipe() else { return nil }
        signalWatch = loop.watch(reading) { [weak self] in
            self?.signalWatch = nil
            self?.inbox.post(.lockerSignalled)
        }
        return writing
    }
}
