import Bus
import Control
import Desktop
import IdleCore
import Linux
import Settings

/// Turns what the adapters see into events, and carries the core's orders out. It decides nothing.
package final class Daemon {
    private let loop: EventLoop
    let desktop: DesktopAdapter
    private let driver: ActivityDriver
    private let signs: Signs
    private let sources: Sources
    private var machine: SessionMachine
    private var reporter: Reporter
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

    init(
        _ configuration: Configuration, _ invocation: Invocation, _ display: DisplayName, _ connection: Connection
    ) throws(Failure) {
        do { desktop = try DesktopAdapter(connection) } catch { throw Failure(error, on: display) }
        do {
            loop = try EventLoop()
            driver = try ActivityDriver(desktop.activity, on: loop)
        } catch {
            throw Failure(error)
        }
        sources = invocation.sources
        signs = Signs(on: loop)
        reporter = Reporter(audit: AuditLog(display: display), isVerbose: invocation.isVerbose)
        machine = SessionMachine(configuration, at: .now)
        jobs = Jobs(on: loop) { [self] in send($0) }
        desktop.jobOf = { [self] in jobs?.job(of: $0).map { ($0.id, $0.isLocker) } }
        desktop.covers.onCaption = { [signs] in signs.show(.caption(cover: $0, window: $1, text: $2.printable)) }
        loop.watch(connection.descriptor) {}
        configure(configuration)
        do { try Signals.deliver(on: loop) { [self] in receive($0) } } catch { throw Failure(error) }
    }

    /// Opens the socket and the buses, and serves the display until told to stop.
    func serve(_ display: DisplayName) throws(Failure) -> ExitStatus {
        do {
            server = try ControlServer(
                for: display, on: loop, jobOf: { [self] in jobs?.job(of: $0)?.id }, emit: receive)
        } catch {
            throw Failure(error)
        }
        desktop.tidyUp()
        logind = Logind(session: machine.configuration.session, on: loop, emit: send, complain: complain)
        screenSaver = ScreenSaverService(on: loop, emit: send, complain: complain)
        catchUp()
        return run()
    }

    /// Serves no one, and returns once the screen is locked or that has failed.
    func lock() -> ExitStatus {
        send(.requested(.lock, by: Client(id: Self.ownID, pid: Process.current.pid, uid: Process.uid)))
        return run()
    }

    private func run() -> ExitStatus {
        var wasAtRest = false
        while true {
            // A storm of X events can last for any time, and must leave room for all else.
            var batches = 0
            while exitStatus == nil, batches < 8, let events = desktop.takeEvents() {
                for event in events { send(event) }
                batches += 1
            }
            if desktop.connection.isLost {
                loop.forget(desktop.connection.descriptor)
                send(.terminated(.displayClosed))
            }
            reporter.audit.flush()
            if let exitStatus { return exitStatus }
            signs.flush(hasCovers: !desktop.covers.isEmpty)
            // What the start or an absence took is given back before the long wait.
            let isAtRest = machine.isAtRest && desktop.covers.isEmpty
            if isAtRest, !wasAtRest { Process.trimHeap() }
            wasAtRest = isAtRest
            driver.wake(at: batches == 8 ? .now : machine.deadline)
            loop.turn(first: catchUp)
        }
    }

    private func catchUp() {
        driver.catchUp(wantsSample: { machine.wantsSample(at: $0) }, deliver: send)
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
            send(.idleSampled(reading))
        }
        send(event)
    }

    private func send(_ event: Event) {
        send(event, at: .now)
    }

    private func send(_ event: Event, at time: Instant) {
        guard !isBusy else { return answers.append(event) }
        isBusy = true
        for effect in machine.handle(event, at: time) { perform(effect) }
        while !answers.isEmpty {
            for effect in machine.handle(answers.removeFirst(), at: .now) { perform(effect) }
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
        case .report(let notice): reporter.report(notice, to: server)
        case .complain(let text): complain(text)
        case .reply(let id, let reply): answer(id, reply)
        case .reload(let id): answer(id, reload())
        case .quit(let status): exitStatus = status
        }
    }

    private func answer(_ id: Int, _ reply: Reply) {
        if id == Self.ownID {
            exitStatus = reply == .done ? .done : .failed
        } else if case .status(var status) = reply, let problem = reporter.audit.problem {
            status.problems.append(problem)
            server?.reply(to: id, .status(status))
        } else {
            server?.reply(to: id, reply)
        }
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
        reporter.audit.flush()
        reporter.audit.destination = configuration.auditLog
    }
}
