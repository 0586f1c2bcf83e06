import Bus
import Control
import Desktop
import IdleCore
import Linux
import Settings

/// Turns what the adapters see into events, and carries the core's orders out. It decides nothing.
package final class Daemon {
    private let loop: EventLoop
    private let desktop: DesktopAdapter
    private let driver: ActivityDriver
    private let signs: Signs
    private let sources: Sources
    private let isVerbose: Bool
    private var desk: Desk
    private var audit: AuditLog
    private var jobs: Jobs?
    private var server: ControlServer?
    private var logind: Logind?
    private var screenSaver: ScreenSaverService?

    /// Events that orders gave rise to. They wait until the orders before them are carried out.
    private var answers: [Event] = []
    private var isBusy = false
    private var exitStatus: ExitStatus?
    /// The id of requests that the process makes of itself. Clients' ids start at 1.
    private static var ownID: Int { 0 }

    private init(
        _ configuration: Configuration, _ invocation: Invocation, _ display: DisplayName, _ connection: Connection
    ) throws(Failure) {
        do { desktop = try DesktopAdapter(connection) } catch { throw Failure(error, on: display) }
        do {
            loop = try EventLoop()
            driver = try ActivityDriver(desktop.activity, on: loop)
        } catch {
            throw Failure(error)
        }
        (sources, isVerbose) = (invocation.sources, invocation.isVerbose)
        signs = Signs(on: loop)
        audit = AuditLog(display: display)
        desk = Desk(configuration, at: .now)
        jobs = Jobs(on: loop) { [self] in send($0) }
        desktop.jobOf = { [self] in jobs?.job(of: $0).map { ($0.id, $0.isLocker) } }
        desktop.covers.onCaption = { [signs] in signs.show(.caption(cover: $0, window: $1, text: $2.printable)) }
        loop.watch(connection.descriptor) {}
        configure(configuration)
        do { try Signals.deliver(on: loop) { [self] in receive($0) } } catch { throw Failure(error) }
    }

    /// Serves the display until told to stop.
    package static func serve(_ invocation: Invocation) throws(Failure) -> ExitStatus {
        let (daemon, display) = try prepare(invocation)
        do {
            daemon.server = try ControlServer(
                for: display, on: daemon.loop, jobOf: { daemon.jobs?.job(of: $0)?.id }, emit: daemon.receive)
        } catch {
            throw Failure(error)
        }
        daemon.desktop.tidyUp()
        daemon.logind = Logind(
            session: daemon.desk.configuration.session, on: daemon.loop, emit: daemon.send, complain: complain)
        daemon.screenSaver = ScreenSaverService(on: daemon.loop, emit: daemon.send, complain: complain)
        daemon.catchUp()
        return daemon.run()
    }

    /// What only the start needs is freed when this returns.
    private static func prepare(_ invocation: Invocation) throws(Failure) -> (Daemon, DisplayName) {
        let resolved = try invocation.sources.resolve()
        let configuration = resolved.configuration
        for problem in configuration.problems { complain(problem) }
        let display = try DisplayName()
        guard !DisplayName.isWaylandSession else { throw Failure(.wayland, on: display) }
        // Under a policy it runs regardless, to clear windows and to fail loudly.
        if let mistake = resolved.missingLocker, configuration.policy.timeout == nil {
            throw Failure(.badUsage, mistake.text)
        }
        let connection = try display.connect()
        if let pid = connection.claimDisplay(pid: Process.current.pid) {
            throw Failure(.failed, "a daemon is already running on \(display.text), with pid \(pid)")
        }
        let daemon = try Daemon(configuration, invocation, display, connection)
        for line in invocation.notices + resolved.warnings { complain(line) }
        if let reading = daemon.desktop.activity.read(), let note = resolved.note(onServerTimeout: reading.saverTimeout)
        {
            complain(note)
        }
        return (daemon, display)
    }

    /// `--lock` with no daemon: the same lock, with its tries and its fallback, and nothing else.
    package static func lockOnce(_ invocation: Invocation, on display: DisplayName) throws(Failure) -> ExitStatus {
        let resolved = try invocation.sources.resolve()
        if let mistake = resolved.missingLocker { throw Failure(.badUsage, mistake.text) }
        guard !DisplayName.isWaylandSession else { throw Failure(.wayland, on: display) }
        // As its own lock command, it would start itself without end.
        guard Process.variable("XLULL_REASON") == nil else {
            throw Failure(.noDaemon, "no daemon is running on \(display.text)")
        }
        let daemon = try Daemon(resolved.configuration.lockOnly, invocation, display, try display.connect())
        daemon.send(.requested(.lock, by: Client(id: ownID, pid: Process.current.pid, uid: Process.uid)))
        return daemon.run()
    }

    private func run() -> ExitStatus {
        var wasBusy = true
        while true {
            // Deadlines are looked at between batches too: a storm of X events can last for any time.
            var batches = 0
            while exitStatus == nil, batches < 8, let events = desktop.takeEvents() {
                catchUp()
                for event in events { send(event) }
                batches += 1
            }
            if desktop.connection.isLost {
                loop.forget(desktop.connection.descriptor)
                send(.terminated(.displayClosed))
            }
            audit.flush()
            if let exitStatus { return exitStatus }
            signs.flush(hasCovers: !desktop.covers.isEmpty)
            if wasBusy, desktop.covers.isEmpty { Process.trimHeap() }
            wasBusy = !desktop.covers.isEmpty
            driver.wake(at: batches == 8 ? .now : desk.deadline)
            loop.turn(first: catchUp)
        }
    }

    private func catchUp() {
        driver.catchUp(wantsReading: { desk.wantsReading(at: $0) }, deliver: send)
    }

    private func receive(_ signal: Signals.Meaning) {
        switch signal {
        case .childEnded: jobs?.reap()
        case .reload: if server != nil, case .error(_, let text) = reload() { text.parts(by: "\n").forEach(complain) }
        case .terminate: send(.terminated(.signal))
        }
    }

    private func receive(_ event: Event) {
        // The idle time is exact only after a look at the counter.
        if case .requested(let request, _) = event, request == .status || request == .watch,
            let reading = desktop.activity.read()
        {
            send(.counterRead(reading))
        }
        send(event)
    }

    private func send(_ event: Event) {
        send(event, at: .now)
    }

    private func send(_ event: Event, at time: Instant) {
        guard !isBusy else { return answers.append(event) }
        isBusy = true
        for effect in desk.handle(event, at: time) { perform(effect) }
        while !answers.isEmpty {
            for effect in desk.handle(answers.removeFirst(), at: .now) { perform(effect) }
        }
        isBusy = false
    }

    private func perform(_ effect: Effect) {
        switch effect {
        case .desktop(let order): if let answer = desktop.perform(order) { send(answer) }
        case .run(let job): jobs?.start(job)
        case .end(let job): jobs?.end(job, forcibly: false)
        case .kill(let job): jobs?.end(job, forcibly: true)
        case .showBanner(let end): signs.show(.banner(until: end))
        case .showMessage(let text): signs.show(.message(text?.printable))
        case .holdSleep(let isHeld): logind?.holdSleep(isHeld)
        case .setLockedHint(let isSet): logind?.setLockedHint(isSet)
        case .setIdleHint(let isSet): logind?.setIdleHint(isSet)
        case .endSession:
            if logind?.endSession() != true {
                complain("cannot log off: there is no logind session, and no --logoff command")
            }
        case .report(let notice): report(notice)
        case .complain(let text): complain(text)
        case .reply(let id, let reply): answer(id, reply)
        case .reload(let id): answer(id, reload())
        case .quit(let status): exitStatus = status
        }
    }

    private func answer(_ id: Int, _ reply: Reply) {
        if id == Self.ownID {
            exitStatus = reply == .done ? .done : .failed
        } else if case .status(var status) = reply, let problem = audit.problem {
            status.problems.append(problem)
            server?.reply(to: id, .status(status))
        } else {
            server?.reply(to: id, reply)
        }
    }

    private func report(_ notice: Notice) {
        if case .lockFailed(let text, let isRetrying) = notice {
            complain(text + (isRetrying ? "; trying again" : "; the screen is NOT locked"))
        }
        guard isVerbose || audit.destination != nil || server?.hasWatchers == true else { return }
        let record = Record(notice, at: .now) { client in
            var who = JSONObject()
            who.add("pid", client.pid)
            who.add("uid", client.uid)
            who.add("user", Process.userName(of: client.uid))
            // The client itself is always xlull. What ran it is the news.
            who.add("parent", Process(pid: client.pid).parent?.name)
            return who
        }
        if isVerbose { Output.error.offer(record.line(.text)) }
        audit.add(record)
        server?.broadcast(record)
    }

    /// A bad file changes nothing.
    private func reload() -> Reply {
        do {
            let resolved = try sources.resolve()
            let problems = resolved.configuration.problems + [resolved.missingLocker?.text].compactMap { $0 }
            guard problems.isEmpty else {
                return .error(.badUsage, (problems + ["the running settings stay"]).joined(separator: "\n"))
            }
            for warning in resolved.warnings { complain(warning) }
            configure(resolved.configuration)
            send(.reconfigured(resolved.configuration))
            return .done
        } catch {
            return .error(error.status, error.text)
        }
    }

    private func configure(_ configuration: Configuration) {
        desktop.configure(configuration)
        audit.flush()
        audit.destination = configuration.auditLog
    }
}
