import Bus
import Control
import Desktop
import IdleCore
import Linux
import Settings

/// Turns what the adapters see into events, and carries the core's orders out. It decides nothing.
package final class Daemon {
    /// The id of requests that the process makes of itself. Those from the bus are below it, and the socket's above.
    private static let ownClientID = 0
    /// A storm of X events can last for any time, and must leave room for all else.
    private static let batchesPerTurn = 8
    private static let logindPatience: Duration = .seconds(1)

    private let loop: EventLoop
    private let inbox = Inbox()
    private let jobs: Jobs
    private let followed: FollowedProcesses
    private let display: DisplayName
    private let desktop: DesktopAdapter
    private let driver: ActivityDriver
    private let overlays: Overlays
    private let sources: Sources
    private var machine: SessionMachine
    private var reporter: Reporter
    private var signalWatch: EventLoop.Watch?

    /// These three serve others, so a lock with no daemon has none of them.
    private var server: ControlServer?
    private var logind: Logind?
    private var screenSaver: ScreenSaverService?

    private var exitStatus: ExitStatus?

    init(
        _ configuration: Configuration, _ invocation: Invocation, _ display: DisplayName, _ connection: XConnection
    ) throws(Failure) {
        do { loop = try EventLoop() } catch { throw Failure(error) }
        jobs = Jobs(on: loop, inbox: inbox)
        followed = FollowedProcesses(on: loop, inbox: inbox)
        self.display = display
        do { desktop = try DesktopAdapter(connection, on: loop, jobOf: jobs.job) } catch {
            throw Failure(error, on: display)
        }
        overlays = Overlays(for: desktop.covers, on: loop)
        sources = invocation.sources
        reporter = Reporter(display: display, isVerbose: invocation.isVerbose)
        reporter.audit.destination = configuration.auditLog
        do {
            driver = try ActivityDriver(desktop.activity, on: loop)
            machine = SessionMachine(
                configuration, canWitness: desktop.canWitness, sealed: desktop.sealedRules, at: .now)
            signalWatch = try Signals.deliver(on: loop) { [weak self] in self?.receive($0) }
        } catch {
            throw Failure(error)
        }
    }

    var saverTimeout: Duration? { desktop.activity.sample()?.saverTimes.timeout }

    /// Opens the socket and the buses, and serves the display until told to stop.
    func serve() throws(Failure) -> ExitStatus {
        if !desktop.canWitness {
            complain("the X server lacks the RECORD extension, so \(DesktopAdapter.lossWithoutRecord)")
        }
        desktop.tidyUp()
        logind = Logind(session: sessionChoice, on: loop, emit: inbox.post, complain: complain)
        // A daemon that was killed may have left it set.
        logind?.setIdleHint(false)
        screenSaver = ScreenSaverService(on: loop, jobOf: jobs.job, emit: inbox.post, complain: complain)
        do { server = try ControlServer(for: display, on: loop, jobs: jobs, inbox: inbox) } catch {
            throw Failure(error)
        }
        reporter.awaitUserNames()
        catchUp()
        defer { awaitLogind() }
        return run()
    }

    /// Serves no one, and returns once the screen is locked or that has failed.
    func lock() -> ExitStatus {
        // Only logind can tell that the command has merely switched to a greeter.
        let switchWatch = Logind(
            session: sessionChoice, on: loop,
            emit: { [inbox] in if case .sessionSwitched = $0 { inbox.post($0) } }, complain: { _ in })
        defer { withExtendedLifetime(switchWatch) {} }
        handle(.requested(.lock, by: Client(id: Self.ownClientID, pid: Process.current.pid, uid: Process.uid)))
        let status = run()
        handle(.terminated(.request))
        return status
    }

    private var sessionChoice: SessionChoice {
        display.session(named: machine.configuration.session, serverPid: desktop.serverPid)
    }

    /// For the hints that are cleared at the exit.
    private func awaitLogind() {
        let limit = Instant.now + Self.logindPatience
        driver.wake(at: limit)
        while logind?.awaitsReplies == true, .now < limit {
            // The loop would not wait while there are any.
            while desktop.takeEvents() != nil, .now < limit {}
            loop.turn()
        }
    }

    private func run() -> ExitStatus {
        var wasAtRest = false
        while true {
            let isDrained = handleWaitingEvents()
            reporter.audit.flush()
            if let exitStatus { return exitStatus }
            overlays.flush()
            // What the start or an absence took is given back before the long wait.
            let isAtRest = machine.isAtRest && desktop.covers.isEmpty
            if isAtRest, !wasAtRest { Process.trimMemory() }
            wasAtRest = isAtRest
            driver.wake(
                at: isDrained
                    ? .earliest(machine.deadline, desktop.deadline, overlays.deadline, server?.deadline) : .now)
            loop.turn(first: catchUp)
            if Instant.now.hasReached(server?.deadline) { server?.acceptWaiting() }
        }
    }

    /// Returns whether none are left.
    private func handleWaitingEvents() -> Bool {
        for _ in 0..<Self.batchesPerTurn {
            while let event = inbox.take() { handlePosted(event) }
            guard exitStatus == nil else { return true }
            guard let events = desktop.takeEvents() else { return true }
            for event in events { handle(event) }
        }
        return false
    }

    private func catchUp() {
        driver.catchUp(wantsSample: { machine.wantsSample(at: $0) }, deliver: handle)
    }

    private func receive(_ signal: Signals.Meaning) {
        switch signal {
        case .childEnded:
            jobs.reap { followed.ended($0.pid, status: $0.status) }
            followed.lookAtZombies()
        case .reload:
            if server != nil { reload(for: nil).forEach(inbox.post) }
        case .terminate:
            inbox.post(.terminated(.signal))
        }
    }

    private func handlePosted(_ event: Event) {
        // The idle time is exact only after a look at the counter.
        if case .requested(let request, _) = event, request.reportsIdleTime, let sample = desktop.activity.sample() {
            handle(.idleSampled(sample))
        }
        handle(event)
    }

    /// The answers to its orders come after all of those orders, and before anything else.
    private func handle(_ event: Event, at time: Instant = .now) {
        var answers = machine.handle(event, at: time).flatMap(perform)
        while !answers.isEmpty { answers += machine.handle(answers.removeFirst(), at: .now).flatMap(perform) }
    }

    /// Returns the order's answers.
    private func perform(_ effect: Effect) -> [Event] {
        switch effect {
        case .desktop(let order): return desktop.perform(order)
        case .run(let job): jobs.start(job)
        case .end(let job): jobs.end(job, forcibly: false)
        case .kill(let job): jobs.end(job, forcibly: true)
        case .followProcess(let pid): followed.follow(pid)
        case .findProcesses(let names): return [.processesFound(processes(named: names))]
        case .endProcess(let pid, let forcibly): followed.end(pid, forcibly: forcibly)
        case .showBanner(let end): overlays.showBanner(until: end)
        case .showWindowWarnings(let warnings): overlays.showWindowWarnings(warnings)
        case .showMessage(let message): overlays.showMessage(message)
        case .holdSleep(let isHeld): logind?.holdSleep(isHeld)
        case .setLockedHint(let isSet): logind?.setLockedHint(isSet)
        case .setIdleHint(let isSet): logind?.setIdleHint(isSet)
        case .claimService(let isWanted): screenSaver?.claimName(isWanted)
        case .setSaverActive(let isActive): screenSaver?.setActive(isActive)
        case .endSession:
            if logind?.endSession() != true {
                complain("cannot log off: there is no logind session, and no --logoff command")
            }
        case .report(let notice): reporter.report(notice, to: server)
        case .complain(let text): complain(text)
        case .reply(let id, let reply): answer(id, reply)
        case .reload(let id): return reload(for: id)
        case .quit(let status): exitStatus = status
        }
        return []
    }

    private func processes(named names: [String]) -> [NamedProcess] {
        Process.all.compactMap { process in
            let name = process.name
            guard names.contains(name.lowercased()), display.isDisplay(of: process) else { return nil }
            return NamedProcess(pid: process.pid, name: name, job: jobs.job(of: process))
        }
    }

    private func answer(_ id: Int, _ reply: Reply) {
        if id == Self.ownClientID {
            exitStatus = reply == .done ? .done : .failed
        } else if id < Self.ownClientID {
            screenSaver?.reply(to: id, reply)
        } else if case .status(var status) = reply, let problem = reporter.audit.problem {
            status.problems.append(problem)
            server?.reply(to: id, .status(status))
        } else {
            server?.reply(to: id, reply)
        }
    }

    /// A bad file changes nothing. The client is nil for SIGHUP.
    private func reload(for client: Int?) -> [Event] {
        do {
            let configuration = try sources.resolveAgain()
            reporter.audit.flush()
            reporter.audit.destination = configuration.auditLog
            if let client { answer(client, .done) }
            return [.reconfigured(configuration)]
        } catch {
            if let client {
                answer(client, .error(error.status, error.text))
            } else {
                error.text.printableLines.forEach(complain)
            }
            return []
        }
    }
}

extension Request {
    fileprivate var reportsIdleTime: Bool { self == .status || self == .watch }
}
