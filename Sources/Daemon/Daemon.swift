import Bus
import Control
import Desktop
import IdleCore
import Linux
import Settings

/// Turns what the adapters see into events, and carries the core's orders out. It decides nothing.
package final class Daemon {
    /// The client id of requests that this process makes itself. D-Bus callers have lower ids, and clients of the
    /// control socket have higher ones.
    private static let ownClientID = 0
    /// The most batches of X events to handle in one turn of the loop. A storm of X events can last indefinitely, and
    /// must not starve the other sources.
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
    /// A dead daemon's notes, which are kept until the control socket and the buses are open.
    private var inheritedNotes: Notes?
    private var storedWindowRevision = 0

    /// The control socket, logind and the screensaver service are there for other programs, so these three properties
    /// stay nil for a `--lock` with no daemon.
    private var server: ControlServer?
    private var logind: Logind?
    private var screenSaver: ScreenSaverService?
    private var power: Power?

    private var exitStatus: ExitStatus?
    /// The core's reply to a `--lock` with no daemon. It alone decides that request's exit status.
    private var ownReply: Reply?
    /// When the status bars' text will next change, if there is no input before then.
    private var barDeadline: Instant?
    /// True if the heap has been trimmed, and nothing has allocated much since.
    private var isTrim = false

    init(
        _ configuration: Configuration, _ settings: RunningSettings, _ display: DisplayName, _ connection: XConnection,
        keeper: KeeperLink?, isVerbose: Bool
    ) throws(Failure) {
        let signals: Descriptor
        do {
            loop = try EventLoop()
            // The rest of the start may wait for a bus, and a SIGHUP in that time must not kill the daemon.
            signals = try Signals.intercept()
        } catch {
            throw Failure(error)
        }
        jobs = Jobs(on: loop, inbox: inbox)
        followed = FollowedProcesses(on: loop, inbox: inbox)
        self.display = display
        self.keeper = keeper
        desktopServices = DesktopServices(on: loop, isElsewhere: display.isAnotherDisplay, emit: inbox.post)
        var inheritance = keeper?.inheritance(on: connection)
        // The desktop's lock screen must answer first. Otherwise the first request to lock would go to the fallback,
        // and an inherited lock would look as if it had ended. A successor with no lock to take over does not wait.
        if inheritance?.notes.tellOfLock != false {
            loop.turn(while: { [desktopServices] in desktopServices?.awaitsReplies == true }, within: Self.busPatience)
        }
        if let notes = inheritance?.notes { inheritance?.jobs = jobs.resume(from: notes) }
        inheritedNotes = inheritance?.notes
        do { desktop = try DesktopAdapter(connection, on: loop, jobOf: jobs.job) } catch {
            throw Failure(error, on: display)
        }
        overlays = Overlays(for: desktop.covers, on: loop)
        self.settings = settings
        settingsRequests = SettingsRequests(on: loop)
        reporter = Reporter(display: display, isVerbose: isVerbose)
        reporter.moveLog(to: configuration.auditLog)
        do { driver = try ActivityDriver(desktop.activity, on: loop) } catch { throw Failure(error) }
        machine = SessionMachine(
            configuration, canWitness: desktop.canWitness, sealed: desktop.sealedRules, waiting: inbox.events,
            inheriting: inheritance, at: .now)
        signalWatch = Signals.deliver(from: signals, on: loop) { [weak self] in self?.receive($0) }
    }

    /// Opens the socket and the buses, and serves the display until told to stop.
    func serve(after takeover: Takeover?) throws(Failure) -> ExitStatus {
        desktop.awaitEndOfTurn()
        if let takeover { machine.takeOver(takeover, idle: desktop.activity.idleAtTakeover, at: .now) }
        if !desktop.canWitness {
            complain("the X server lacks the RECORD extension, so \(DesktopAdapter.lossWithoutRecord)")
        }
        desktop.handOver = { [keeper] in keeper?.handOver(connection: $0) }
        if inheritedNotes == nil { desktop.tidyUp() }
        keeper?.store(settings.notes, on: .settings)
        logind = Logind(session: sessionChoice, on: loop, emit: inbox.post, complain: complain)
        logind?.onSleepDelay = { [keeper] in keeper?.handOver(sleepDelay: $0) }
        // A daemon that was killed may have left logind's IdleHint set.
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
        // Under a policy that forbids exiting, a successor takes over, and it must not be kept waiting.
        let isHandingOver = machine.isKept && status == .refused
        if !isHandingOver { desktop.finish() }
        // The process stays until logind has answered the calls that clear the session's hints.
        wait(while: { logind?.awaitsReplies == true })
        // The process exits here without closing the X connection, because closing it would end the keeper's copy too.
        if isHandingOver { Process.exit(status.rawValue) }
        // A lost connection is reported as a failure. Only the keeper can tell whether the display has gone or another
        // program has killed this connection.
        return machine.isKept && desktop.hasLostConnection ? .failed : status
    }

    /// Locks once, without serving any clients. Returns when the screen is locked or the lock has failed.
    func lock() -> ExitStatus {
        // The lock command may only switch to a greeter, and logind alone reports such a switch of session.
        let switchWatch = Logind(
            session: sessionChoice, on: loop,
            emit: { [inbox] in if case .sessionSwitched = $0 { inbox.post($0) } }, complain: { _ in })
        defer { withExtendedLifetime(switchWatch) {} }
        while let event = inbox.take() { handle(event) }
        handle(.requested(.lock, by: Client(id: Self.ownClientID, pid: Process.current.pid, uid: Process.uid)))
        _ = run()
        handle(.terminated(.request))
        if case .remark(let text) = ownReply { complain(text) }
        return ownReply == .done ? .done : .failed
    }

    private var sessionChoice: SessionChoice {
        display.session(named: machine.configuration.session, serverPid: desktop.serverPid)
    }

    /// Waits a limited time for D-Bus replies. It is for use after `run`, and discards X events.
    private func wait(while isWaiting: () -> Bool) {
        let limit = Instant.now + Self.busPatience
        driver.wake(at: limit)
        while isWaiting(), .now < limit {
            // Unread X events would keep the loop from sleeping, so they are discarded.
            while desktop.takeEvents() != nil, .now < limit {}
            loop.turn()
        }
    }

    private func run() -> ExitStatus {
        defer { reporter.finish(within: BackgroundWriter.patience) }
        var lastTurn = Instant.now
        while true {
            let isDrained = handleWaitingEvents(readUntil: lastTurn)
            reporter.flush()
            storeNotes()
            if let exitStatus { return exitStatus }
            overlays.flush()
            feedBars()
            giveMemoryBack()
            driver.wake(at: isDrained ? deadline : .now)
            lastTurn = .now
            loop.turn(first: catchUp)
            if Instant.now.hasReached(server?.deadline) { server?.acceptWaiting() }
        }
    }

    /// Returns the memory that the start or an absence used to the kernel, before the daemon sleeps for a long time.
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

    /// Handles the inbox and a limited number of batches of X events. Returns false if events may still be waiting.
    /// The inbox has all that the loop's descriptors had to tell at `readUntil`.
    private func handleWaitingEvents(readUntil: Instant) -> Bool {
        for _ in 0..<Self.batchesPerTurn {
            while let event = inbox.take() { handlePosted(event) }
            machine.heardUntil = readUntil
            takeUpSettings()
            guard exitStatus == nil else { return true }
            guard let events = desktop.takeEvents() else { return true }
            for event in events { handle(event) }
        }
        return false
    }

    /// Applies expired settings and finished settings requests. Each new configuration is handled as soon as it is
    /// made, because a queued one could overwrite a newer one.
    private func takeUpSettings() {
        if let change = settings.expire() { handlePosted(change) }
        while let finished = settingsRequests.takeFinished() { serve(finished) }
    }

    private func catchUp() {
        driver.catchUp(
            wantsSample: { machine.wantsSample(at: $0) || $0.hasReached(barDeadline) },
            deliver: { event, time in
                // A temporary setting that expired during the sleep is dropped first, so that it does not affect what
                // happens on waking.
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

    /// Passes an event to the core and carries out the resulting orders. The events that answer those orders are
    /// handled after all of the orders, and before any other event.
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

    /// Carries out one order, and returns the events that answer it immediately.
    private func perform(_ effect: Effect) -> [Event] {
        switch effect {
        case .desktop(.findInhibitors) where desktopServices?.inhibitorSources.isEmpty == false:
            // Xfce sends no signal when its inhibitors change. The X server's answer is therefore held back until the
            // desktop's inhibitors have been read.
            let answers = desktop.perform(.findInhibitors)
            desktopServices?.readInhibitors { [inbox] in answers.forEach(inbox.post) }
        case .desktop(.markExit) where server == nil:
            // A `--lock` that locks by itself is not the display's daemon, so its exit must not end any keeper.
            break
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
            // A process named xss-lock may be xlull itself, started through a link, so the executables are compared.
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
        // A locker that got its display from a flag sets DISPLAY only for its helpers, whose names start with its own.
        let kin = Process.all.filter { names.contains(where: $0.name.lowercased().hasPrefix) }
        let pidsHere = kin.filter(display.isDisplay).flatMap { [$0.pid, $0.parent?.pid] }
        return kin.compactMap { process in
            let name = process.name
            guard names.contains(name.lowercased()) else { return nil }
            // The display of a setuid or setgid program cannot be read, so a job's process is taken to be on this one.
            let job = jobs.job(of: process)
            let isHere = job != nil ? !display.isAnotherDisplay(of: process) : pidsHere.contains(process.pid)
            return isHere ? NamedProcess(pid: process.pid, name: name, job: job) : nil
        }
    }

    private func answer(_ id: Int, _ reply: Reply) {
        if id == Self.ownClientID {
            ownReply = reply
            exitStatus = .done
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

    private func serve(_ finished: SettingsRequests.Finished) {
        let outcome = settings.serve(finished)
        // The change is stored before the client gets its reply, so that a confirmed change survives the daemon's
        // death.
        keeper?.store(settings.notes, on: .settings)
        outcome.warnings.forEach(complain)
        isTrim = false
        if let refusal = outcome.refusal { report(refusal, machine.idleness(at: .now)) }
        if outcome.dismissesPartner { server?.dismissPartner() }
        // The change is also reported before the reply. The record names the client's parent, which can be looked up
        // only while the client runs.
        if let change = outcome.event { handlePosted(change) }
        if let client = finished.client {
            if let reply = outcome.reply { answer(client.id, reply) }
            if outcome.reply == .joined { server?.tellPartner(of: machine.pause) }
        } else if case .error(_, let text) = outcome.reply {
            text.printableLines.forEach(complain)
        }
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
