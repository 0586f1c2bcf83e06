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
    private static let busPatience: Duration = .seconds(1)
    private static let usualWritingTime: Duration = .milliseconds(2)

    private let loop: EventLoop
    private let inbox = Inbox()
    private let jobs: Jobs
    private let followed: FollowedProcesses
    private let display: DisplayName
    private let desktop: DesktopAdapter
    private let driver: ActivityDriver
    private let overlays: Overlays
    private var settings: RunningSettings
    private var settingsRequests: SettingsRequests
    private var machine: SessionMachine
    private var reporter: Reporter
    private var signalWatch: EventLoop.Watch?
    private let desktopServices: DesktopServices?
    private let keeper: KeeperLink?
    /// A dead daemon's notes, until the socket and the buses are open.
    private var inheritedNotes: Notes?
    private var storedWindowRevision = 0

    /// These three serve others, so a lock with no daemon has none of them.
    private var server: ControlServer?
    private var logind: Logind?
    private var screenSaver: ScreenSaverService?
    private var power: Power?

    private var exitStatus: ExitStatus?
    /// When the status bars' line changes, unless there has been input.
    private var barDeadline: Instant?
    /// Memory has been given back, and nothing has taken much since.
    private var isTrim = false

    init(
        _ configuration: Configuration, _ settings: RunningSettings, _ display: DisplayName, _ connection: XConnection,
        keeper: KeeperLink?, isVerbose: Bool
    ) throws(Failure) {
        do { loop = try EventLoop() } catch { throw Failure(error) }
        jobs = Jobs(on: loop, inbox: inbox)
        followed = FollowedProcesses(on: loop, inbox: inbox)
        self.display = display
        self.keeper = keeper
        desktopServices = DesktopServices(on: loop, isElsewhere: display.isAnotherDisplay, emit: inbox.post)
        var inheritance = keeper?.inheritance(on: connection)
        if let notes = inheritance?.notes {
            // Without the desktop's word, its lock would look as if it had ended.
            loop.turn(
                while: { [desktopServices] in notes.tellOfLock && desktopServices?.awaitsReplies == true },
                within: Self.busPatience)
            inheritance?.jobs = jobs.resume(from: notes)
            inheritance?.events = inbox.events
        }
        inheritedNotes = inheritance?.notes
        do { desktop = try DesktopAdapter(connection, on: loop, jobOf: jobs.job) } catch {
            throw Failure(error, on: display)
        }
        overlays = Overlays(for: desktop.covers, on: loop)
        self.settings = settings
        settingsRequests = SettingsRequests(on: loop)
        reporter = Reporter(display: display, isVerbose: isVerbose)
        reporter.moveLog(to: configuration.auditLog)
        do {
            driver = try ActivityDriver(desktop.activity, on: loop)
            machine = SessionMachine(
                configuration, canWitness: desktop.canWitness, sealed: desktop.sealedRules, inheriting: inheritance,
                at: .now)
            signalWatch = try Signals.deliver(on: loop) { [weak self] in self?.receive($0) }
        } catch {
            throw Failure(error)
        }
    }

    /// Opens the socket and the buses, and serves the display until told to stop.
    func serve(after takeover: Takeover?) throws(Failure) -> ExitStatus {
        if let takeover { machine.takeOver(takeover, idle: desktop.activity.idleAtTakeover, at: .now) }
        if !desktop.canWitness {
            complain("the X server lacks the RECORD extension, so \(DesktopAdapter.lossWithoutRecord)")
        }
        desktop.handOver = { [keeper] in keeper?.handOver(connection: $0) }
        if inheritedNotes == nil { desktop.tidyUp() }
        keeper?.store(settings.notes, on: .settings)
        logind = Logind(session: sessionChoice, on: loop, emit: inbox.post, complain: complain)
        logind?.onSleepDelay = { [keeper] in keeper?.handOver(sleepDelay: $0) }
        // A daemon that was killed may have left it set.
        logind?.setIdleHint(false)
        screenSaver = ScreenSaverService(
            on: loop, jobOf: jobs.job, displayOf: DisplayName.socket, isElsewhere: display.isAnotherDisplay,
            emit: inbox.post, complain: complain)
        do { server = try ControlServer(for: display, on: loop, jobs: jobs, inbox: inbox) } catch {
            throw Failure(error)
        }
        if let notes = inheritedNotes.take() {
            server?.resume(from: notes)
            screenSaver?.resume(from: notes)
        }
        desktop.announceDaemon()
        reporter.awaitUserNames()
        catchUp()
        let status = run()
        // logind has yet to clear the hints.
        wait(while: { logind?.awaitsReplies == true })
        guard machine.isKept else { return status }
        // Closing the connection would end the keeper's copy of it too.
        if status == .refused { Process.exit(status.rawValue) }
        // Only the keeper knows whether the display has gone, or some program has killed this connection.
        return desktop.hasLostConnection ? .failed : status
    }

    /// Serves no one, and returns once the screen is locked or that has failed.
    func lock() -> ExitStatus {
        // Only logind can tell that the command has merely switched to a greeter.
        let switchWatch = Logind(
            session: sessionChoice, on: loop,
            emit: { [inbox] in if case .sessionSwitched = $0 { inbox.post($0) } }, complain: { _ in })
        defer { withExtendedLifetime(switchWatch) {} }
        wait(while: { desktopServices?.awaitsReplies == true })
        while let event = inbox.take() { handle(event) }
        handle(.requested(.lock, by: Client(id: Self.ownClientID, pid: Process.current.pid, uid: Process.uid)))
        let status = run()
        handle(.terminated(.request))
        return status
    }

    private var sessionChoice: SessionChoice {
        display.session(named: machine.configuration.session, serverPid: desktop.serverPid)
    }

    /// Waits for a bus's answers, before or after the loop that handles events.
    private func wait(while isWaiting: () -> Bool) {
        let limit = Instant.now + Self.busPatience
        driver.wake(at: limit)
        while isWaiting(), .now < limit {
            // The loop would not wait while there are any.
            while desktop.takeEvents() != nil, .now < limit {}
            loop.turn()
        }
    }

    private func run() -> ExitStatus {
        defer { reporter.finish(within: BackgroundWriter.patience) }
        while true {
            let isDrained = handleWaitingEvents()
            reporter.flush()
            storeNotes()
            if let exitStatus { return exitStatus }
            overlays.flush()
            feedBars()
            giveMemoryBack()
            driver.wake(at: isDrained ? deadline : .now)
            loop.turn(first: catchUp)
            if Instant.now.hasReached(server?.deadline) { server?.acceptWaiting() }
        }
    }

    /// What the start or an absence took is given back before the long wait.
    private func giveMemoryBack() {
        let awaitsBus = logind?.awaitsReplies == true || desktopServices?.awaitsReplies == true
        let isAtRest = machine.isAtRest && desktop.covers.isEmpty && !awaitsBus
        defer { isTrim = isAtRest }
        guard isAtRest else { return }
        if !isTrim {
            reporter.finish(within: Self.usualWritingTime)
            Process.trimHeap()
        }
        Process.trimStack()
    }

    private var deadline: Instant? {
        .earliest(
            machine.deadline, desktop.deadline, overlays.deadline, server?.deadline, settings.deadline,
            settingsRequests.deadline, barDeadline)
    }

    private func feedBars() {
        barDeadline = nil
        guard let server, server.hasBars else { return }
        let now = Instant.now
        let line = BarLine(machine.status(at: now))
        server.showOnBars(line.text)
        barDeadline = line.lifetime.map { now + $0 }
    }

    /// Returns whether none are left.
    private func handleWaitingEvents() -> Bool {
        for _ in 0..<Self.batchesPerTurn {
            while let event = inbox.take() { handlePosted(event) }
            takeUpSettings()
            guard exitStatus == nil else { return true }
            guard let events = desktop.takeEvents() else { return true }
            for event in events { handle(event) }
        }
        return false
    }

    /// A configuration is handled as soon as it is made, or it could take the place of a newer one.
    private func takeUpSettings() {
        if let change = settings.expire() { handlePosted(change) }
        while let finished = settingsRequests.takeFinished() {
            if let change = serve(finished) { handlePosted(change) }
        }
    }

    private func catchUp() {
        driver.catchUp(
            wantsSample: { machine.wantsSample(at: $0) || $0.hasReached(barDeadline) },
            deliver: { event, time in
                // What has run out during a sleep does not decide what the wake does.
                if case .resumed = event, let change = settings.expire() { handle(change, at: time) }
                handle(event, at: time)
            })
    }

    private func receive(_ signal: Signals.Meaning) {
        switch signal {
        case .childEnded:
            jobs.reap { followed.ended($0.pid, status: $0.status) }
            followed.lookAtZombies()
        case .reload:
            if server != nil { settingsRequests.add(.reload, for: nil, to: settings) }
        case .terminate:
            inbox.post(.terminated(.signal))
        }
    }

    private func handlePosted(_ event: Event) {
        if case .clientEnded(let id) = event, let change = settings.partnerEnded(id) { handlePosted(change) }
        if event.needsExactIdleTime, let sample = desktop.activity.sample() { handle(.idleSampled(sample)) }
        handle(event)
    }

    /// The answers to its orders come after all of those orders, and before anything else.
    private func handle(_ event: Event, at time: Instant = .now) {
        var answers = decide(event, at: time)
        while !answers.isEmpty { answers += decide(answers.removeFirst(), at: .now) }
    }

    private func decide(_ event: Event, at time: Instant) -> [Event] {
        if case .reconfigured(let new, _) = event {
            reporter.moveLog(to: new.auditLog)
            keeper?.store(settings.notes, on: .settings)
        }
        if case .terminated = event { machine.isKept = keeper?.isAlive == true }
        let effects = machine.handle(event, at: time)
        if !effects.isEmpty { storeNotes() }
        server?.tellPartner(of: machine.pause)
        let answers = effects.flatMap(perform)
        if machine.windowRevision != storedWindowRevision { keeper?.store(machine.windowNotes, on: .windows) }
        storedWindowRevision = machine.windowRevision
        return answers
    }

    private func storeNotes() {
        guard let keeper else { return }
        var notes = machine.notes
        jobs.write(to: &notes)
        server?.write(to: &notes)
        screenSaver?.write(to: &notes)
        keeper.store(notes, on: .session)
    }

    /// Returns the order's answers.
    private func perform(_ effect: Effect) -> [Event] {
        switch effect {
        case .desktop(.findInhibitors) where desktopServices?.inhibitorSources.isEmpty == false:
            // Xfce announces none of its own, so the X server's answer waits for the desktop's.
            let answers = desktop.perform(.findInhibitors)
            desktopServices?.readInhibitors { [inbox] in answers.forEach(inbox.post) }
        case .desktop(let order):
            if case .suspendSaver(let isOn) = order { desktopServices?.holdTimer(isOn) }
            return desktop.perform(order)
        case .lockDesktop(let service): desktopServices?.lock(service)
        case .wakeDesktop(let service): desktopServices?.wake(service)
        case .unlockDesktop(let service): desktopServices?.unlock(service)
        case .run(let job):
            jobs.start(job, receipt: keeper?.receipt(for: job.id))
            storeNotes()
        case .end(let job): jobs.end(job, by: .terminate)
        case .hangUp(let job): jobs.end(job, by: .hangUp)
        case .kill(let job): jobs.end(job, by: .kill)
        case .findXSSLock:
            // A process of that name may be xlull under a link.
            let programs = processes(named: [ImitatedProgram.xssLock.rawValue]).map { Process(pid: $0.pid).program }
            return [.xssLockSought(isRunning: programs.contains { $0 != Process.current.program })]
        case .followProcess(let pid): followed.follow(pid)
        case .findProcesses(let names): return [.processesFound(processes(named: names))]
        case .findPrograms(let job): return [.processesFound(jobs.programs(of: job))]
        case .endProcess(let pid, let forcibly): followed.end(pid, forcibly: forcibly)
        case .showBanner(let countdown): overlays.showBanner(countdown)
        case .showWindowWarnings(let warnings): overlays.showWindowWarnings(warnings)
        case .showMessage(let message): overlays.showMessage(message)
        case .showSwitch(let isEnabled, let end): overlays.showSwitch(isEnabled: isEnabled, until: end)
        case .setNotice(let text): overlays.setNotice(text)
        case .holdSleep(let isHeld): logind?.holdSleep(isHeld)
        case .askWhetherSleepIsOver: logind?.askWhetherSleepIsOver()
        case .assumeSleepIsOver: logind?.assumeSleepIsOver()
        case .followPower(let isOn):
            let tell = { [inbox] (isOnBattery: Bool?) in inbox.post(.powerChanged(isOnBattery: isOnBattery ?? false)) }
            power = isOn ? Power(on: loop, tell: tell) : nil
            if !isOn { tell(nil) }
        case .setLockedHint(let isSet): logind?.setLockedHint(isSet)
        case .setIdleHint(let isSet): logind?.setIdleHint(isSet)
        case .claimService(let isWanted): screenSaver?.claimName(isWanted)
        case .setSaverActive(let isActive): screenSaver?.setActive(isActive)
        case .endSession:
            if logind?.endSession() != true {
                complain("cannot log off: there is no logind session, and no --logoff command")
            }
        case .report(let notice, let idleness): report(notice, idleness)
        case .complain(let text): complain(text)
        case .reply(let id, let reply): answer(id, reply)
        case .consultSettings(let request, let client): settingsRequests.add(request, for: client, to: settings)
        case .dropRules(let window): return settings.windowClosed(window).map { [$0] } ?? []
        case .quit(let status): exitStatus = status
        }
        return []
    }

    private func report(_ notice: Notice, _ known: Idleness) {
        reporter.report(notice, to: server) { [desktop] in
            var idleness = known
            if !known.isExact, let counter = desktop.activity.sample()?.idle {
                idleness.time = min(known.time, counter)
            }
            return idleness
        }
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
        } else if case .status(var status) = reply, let problem = reporter.problem {
            status.problems.append(problem)
            server?.reply(to: id, .status(status))
        } else if case .settings(var report) = reply {
            report.warnings +=
                machine.findings + (reporter.problem.map { [Finding(.logLost, $0)] } ?? [])
            server?.reply(to: id, .settings(report))
        } else {
            server?.reply(to: id, reply, isExiting: machine.hasStopped)
        }
    }

    private func serve(_ finished: SettingsRequests.Finished) -> Event? {
        let outcome = settings.serve(finished)
        // A change that its client has been told of must outlast the daemon.
        keeper?.store(settings.notes, on: .settings)
        outcome.warnings.forEach(complain)
        isTrim = false
        if let refusal = outcome.refusal { report(refusal, machine.idleness(at: .now)) }
        if outcome.dismissesPartner { server?.dismissPartner() }
        if let client = finished.client {
            if let reply = outcome.reply { answer(client.id, reply) }
        } else if case .error(_, let text) = outcome.reply {
            text.printableLines.forEach(complain)
        }
        return outcome.event
    }
}

extension Event {
    /// True if the event reports the idle time, or can shorten the timeout. The X server's idle counter is then read
    /// first, since the daemon does not hear every input of a busy user.
    fileprivate var needsExactIdleTime: Bool {
        switch self {
        case .requested(let request, _): request == .status || request == .watch || request == .bar
        case .powerChanged, .reconfigured: true
        default: false
        }
    }
}
