import Testing

@testable import IdleCore

extension Int {
    var ms: Duration { .milliseconds(self) }
    var s: Duration { .seconds(self) }
    var m: Duration { .seconds(self * 60) }
}

/// Runs the core in a simulated world, which answers effects as the adapters would. Times count from the world's start.
final class World {
    let display: FakeDisplay
    private(set) var machine: SessionMachine
    private(set) var now = Duration.zero
    private(set) var log: [(at: Duration, effect: Effect)] = []
    private(set) var wakeUps = 0
    private(set) var covered: [WindowID: Caption] = [:]
    private(set) var warnings: [WindowWarning] = []
    private(set) var holdsSleep = false

    var locker = Locker.stays
    var fallback = Locker.stays
    var timeoutLocker = Locker.locksNothing
    var desktop: FakeDesktop?
    var isBesideXSSLock = false
    /// True if the kernel reports the exit status of a process that is not xlull's child.
    var tellsExitStatus = true
    var viewers: [Program] = []
    /// What SIGTERM does to each lock command.
    var runningJobs: [JobID: () -> Void] = [:]
    var desktopInhibitors = InhibitorFacts()
    var chromiums: [InhibitorFacts.Program] = []
    /// What pactl lists.
    var soundListing = ""
    /// Gives the run time and exit status of a command that is not a locker, or nil if the command never ends.
    var commandResult: (Job) -> (Duration, Int)? = { _ in (10.ms, 0) }
    var isKeyHeld = false
    var pointer = (x: 500, y: 500)
    var screenWidth = 1000
    var saver = (timeout: Duration.zero, cycle: Duration.zero)
    /// Called before each order is carried out.
    var inspect: (Effect) -> Void = { _ in }
    /// Called before and after the core handles each event.
    var observe: () -> Void = {}
    var windowUnderPointer: WindowID?

    private(set) var windows: [WindowInfo]
    private(set) var isWatching = false
    private var sealedOnRoot: [String] = []
    private var selection = InputSelection.nothing
    private var interests = DesktopInterests()
    private var counterResetAt = Duration.zero
    private var followed: Set<Int> = []
    private var inbox: [Event] = []
    private var unreadEnds: [Event] = []
    private var agenda: [(at: Duration, act: () -> Void)] = []
    private var lastClient = 0
    private var stored = (revision: 0, windowNotes: Notes())
    private var zombies: [Int: ProcessExit] = [:]
    private var liveJobs: Set<JobID> = []
    /// The covers and the shield that a dead daemon's X connection still keeps on the screen.
    private var leftovers: (covers: Set<WindowID>, hasShield: Bool) = ([], false)

    init(windows: [WindowInfo] = [], hasRecord: Bool = true, _ configure: (inout Configuration) -> Void = { _ in }) {
        var configuration = Configuration()
        configuration.locker = .shell("locker")
        configure(&configuration)
        self.windows = windows
        display = FakeDisplay(hasRecord: hasRecord)
        machine = SessionMachine(configuration, canWitness: hasRecord, sealed: [], at: Instant(sinceBoot: .zero))
        display.emit = { [unowned self] in post($0) }
        catchUp()
    }

    // MARK: What happens

    func wait(until time: Duration) {
        var spins = 0
        while let next = ([machine.deadline?.sinceBoot].compactMap { $0 } + agenda.map(\.at)).min(), next <= time {
            spins = next <= now ? spins + 1 : 0
            guard spins < 100 else {
                Issue.record("the deadline stays in the past at \(now)")
                break
            }
            now = max(now, next)
            catchUp()
            if let index = agenda.firstIndex(where: { $0.at <= now }) {
                agenda.remove(at: index).act()
                deliver()
            }
        }
        now = max(now, time)
    }

    func wait(_ duration: Duration) {
        wait(until: now + duration)
    }

    /// Lets time pass without letting the daemon run.
    func stall(_ duration: Duration) {
        now += duration
    }

    func input(_ input: Input = .press, at time: Duration? = nil) {
        if let time { wait(until: time) }
        counterResetAt = now
        guard selection == .everything || (selection == .presses && input != .motion) else { return }
        catchUp(isInputWaiting: true)
        send(.inputHeard(input))
    }

    func resetCounter() {
        counterResetAt = now
    }

    func sleep(_ duration: Duration, isWokenByKey: Bool = false) {
        now += duration
        counterResetAt = isWokenByKey ? now : counterResetAt + duration
        for index in agenda.indices { agenda[index].at += duration }
        send(.resumed(slept: duration, sample: sample()))
    }

    func open(_ window: WindowInfo) {
        var window = window
        window.matchedTitles = windows.first { $0.id == window.id }?.matchedTitles ?? []
        window.heldUnder = windows.first { $0.id == window.id }?.heldUnder ?? []
        windows = windows.filter { $0.id != window.id } + [window]
        if isWatching { send(.windowsSeen([window])) }
    }

    /// Makes the core plan the covers of all windows next time, as if no window were a leaf.
    func forbidShortcuts() {
        machine.protection.isStale = true
    }

    func close(_ id: WindowID) {
        windows.removeAll { $0.id == id }
        covered[id] = nil
        if isWatching { send(.windowsClosed([id])) }
    }

    /// Simulates a key or a click in a window.
    func use(_ id: WindowID) {
        input()
        send(.windowUsed(id))
    }

    /// Kills the daemon and starts another, which inherits only what the X server has kept.
    func restartDaemon() {
        covered = [:]
        warnings = []
        isWatching = false
        selection = .nothing
        machine = SessionMachine(
            machine.configuration, canWitness: true, sealed: sealedOnRoot, at: Instant(sinceBoot: now))
        catchUp()
    }

    /// Kills a daemon that runs under `xlull-start`, and starts its successor. `forge` may change the notes, and
    /// `meanwhile` runs between the two daemons.
    func killKeptDaemon(
        leaving olderWindowNotes: Notes? = nil, forging forge: (inout Notes) -> Void = { _ in },
        meanwhile: () -> Void = {}
    ) {
        var notes = machine.notes
        forge(&notes)
        let windowNotes = olderWindowNotes ?? stored.windowNotes
        stored.revision = 0
        let jobs = liveJobs
        leftovers = (Set(covered.keys), display.shield != nil)
        (covered, warnings, isWatching, selection, followed) = ([:], [], false, .nothing, [])
        display.perform(.witnessGrabs(false))
        var inheritance = Inheritance(notes: notes, windowNotes: windowNotes, diedAt: Instant(sinceBoot: now + 2.ms))
        meanwhile()
        inbox.removeAll { if case .processEnded = $0 { false } else { true } }
        inheritance.jobs = jobs
        let waiting: [Event] = desktop.map { [.desktopLockerChanged($0.news)] } ?? []
        machine = SessionMachine(
            machine.configuration, canWitness: display.hasRecord, sealed: sealedOnRoot, waiting: waiting,
            inheriting: inheritance, at: Instant(sinceBoot: now))
        inbox.insert(.idleSampled(sample()), at: 0)
        waiting.forEach(post)
        deliver()
    }

    func isHidden(_ id: WindowID) -> Bool {
        covered[id] != nil || leftovers.covers.contains(id)
    }

    /// Sends a request from a new client, and returns the client's id.
    @discardableResult
    func request(_ request: Request, job: JobID? = nil) -> Int {
        lastClient += 1
        catchUp()
        send(.requested(request, by: Client(id: lastClient, pid: 1, uid: 1, job: job)))
        return lastClient
    }

    func send(_ event: Event) {
        post(event)
        deliver()
    }

    func post(_ event: Event) {
        switch event {
        case .processEnded, .followedProcessEnded:
            if machine.heardUntil == nil { inbox.append(event) } else { unreadEnds.append(event) }
        default:
            inbox.append(event)
        }
    }

    /// Runs `body` while a slow X server keeps the daemon busy, so that it learns of no process's end until afterwards.
    func keepBusy(during body: () -> Void) {
        machine.heardUntil = Instant(sinceBoot: now)
        body()
        (inbox, unreadEnds) = (inbox + unreadEnds, [])
        deliver()
        machine.heardUntil = nil
    }

    /// Hands the queued events to the core. As in the daemon, the answers to an event's orders come before the next
    /// event.
    func deliver() {
        letViewersGrab()
        observe()
        while !inbox.isEmpty {
            var events = [inbox.removeFirst()]
            if case .processEnded(let job, let exit) = events[0], !exit.othersRemain { liveJobs.remove(job) }
            while !events.isEmpty {
                for effect in machine.handle(events.removeFirst(), at: Instant(sinceBoot: now)) {
                    inspect(effect)
                    log.append((now, effect))
                    events += perform(effect)
                }
                if machine.windowRevision != stored.revision { stored = (machine.windowRevision, machine.windowNotes) }
            }
            letViewersGrab()
            observe()
        }
    }

    // MARK: What was seen

    var status: Status { machine.status(at: Instant(sinceBoot: now)) }
    var state: State { status.state }
    var reports: [(at: Duration, notice: Notice, idleness: Idleness)] {
        log.compactMap {
            if case .report(let notice, let idleness) = $0.effect { ($0.at, notice, idleness) } else { nil }
        }
    }
    /// The notices that a `--watch` client gets.
    var notices: [Notice] { reports.map(\.notice).filter { !$0.isForLogOnly } }
    var jobs: [(at: Duration, job: Job)] {
        log.compactMap { if case .run(let job) = $0.effect { ($0.at, job) } else { nil } }
    }
    var commands: [String] { jobs.map(\.job.command.text) }
    var lockTimes: [Duration] { jobs.filter(\.job.isLocker).map(\.at) }

    func times(of effect: Effect) -> [Duration] {
        log.filter { $0.effect == effect }.map(\.at)
    }

    func times(of notice: Notice) -> [Duration] {
        reports.filter { $0.notice == notice }.map(\.at)
    }

    var unlocks: [Notice] { notices.filter { if case .unlocked = $0 { true } else { false } } }
    /// What was done to free a grab, in order.
    var means: [String] {
        log.compactMap {
            switch $0.effect {
            case .desktop(.breakGrabs(_, let windows)): windows.contains(FakeDisplay.desk) ? "windows" : "popups"
            case .desktop(.nudgePointer): "nudge"
            case .desktop(.interruptManager): "manager"
            case .desktop(.sendEscape): "escape"
            default: nil
            }
        }
    }

    func reply(to client: Int) -> Reply? {
        log.lazy.compactMap { if case .reply(client, let reply) = $0.effect { reply } else { nil } }.first
    }

    func forgetLog() {
        log = []
        wakeUps = 0
    }

    // MARK: The adapters

    private func sample() -> IdleSample {
        var sample = IdleSample(idle: now - counterResetAt)
        sample.isKeyHeld = isKeyHeld
        sample.saverTimes = SaverTimes(timeout: saver.timeout, cycle: saver.cycle)
        sample.pointer = Pointer(x: pointer.x, y: pointer.y, screenWidth: screenWidth, screenHeight: 1000)
        if isKeyHeld { sample.idle = .zero }
        return sample
    }

    private func catchUp(isInputWaiting: Bool = false) {
        wakeUps += 1
        var sample = sample()
        sample.isInputWaiting = isInputWaiting
        send(machine.wantsSample(at: Instant(sinceBoot: now)) ? .idleSampled(sample) : .timePassed)
    }

    func after(_ delay: Duration, _ act: @escaping () -> Void) {
        agenda.append((now + delay, act))
    }

    func end(_ job: JobID, after delay: Duration, _ exit: ProcessExit) {
        runningJobs[job] = nil
        after(delay) { [unowned self] in post(.processEnded(job, exit)) }
    }

    func processEnded(_ pid: Int, status: Int, isChild: Bool) {
        // A keeper leaves a dead daemon's children unreaped.
        zombies[pid] = isChild ? ProcessExit(status: status) : nil
        guard followed.remove(pid) != nil else { return }
        post(.followedProcessEnded(pid: pid, isChild || tellsExitStatus ? ProcessExit(status: status) : nil))
    }

    private func perform(_ effect: Effect) -> [Event] {
        if case .run(let job) = effect { liveJobs.insert(job.id) }
        switch effect {
        case .desktop(let order): return perform(order)
        case .showWindowWarnings(let new): warnings = new
        case .holdSleep(let isHeld): holdsSleep = isHeld
        case .end(let job): runningJobs.removeValue(forKey: job)?()
        case .run(let job) where job.isLocker:
            let others: [String: Locker] = ["fallback": fallback, "true": .locksNothing, "at timeout": timeoutLocker]
            start(others[job.command.text] ?? locker, job: job.id)
        case .findXSSLock: return [.xssLockSought(isRunning: isBesideXSSLock)]
        case .lockDesktop: desktop?.hearRequestToLock()
        case .unlockDesktop: desktop?.deactivate()
        case .run(let job) where job.role == "the desktop's settings":
            end(job.id, after: 30.ms, ProcessExit(status: desktop?.isSwitchedOff == true ? 0 : 1))
        case .run(let job):
            if job.capturesOutput { post(.outputCaptured(job.id, soundListing)) }
            if let (time, status) = commandResult(job) { end(job.id, after: time, ProcessExit(status: status)) }
        case .followProcess(let pid):
            guard display.programs.contains(where: { $0.pid == pid }) else {
                return [.followedProcessEnded(pid: pid, machine.succession == nil ? nil : zombies[pid])]
            }
            followed.insert(pid)
        case .findProcesses(let names):
            let found = display.programs.filter { names.contains($0.name) }
            return [.processesFound(found.map { NamedProcess(pid: $0.pid, name: $0.name, job: $0.job) })]
        case .findPrograms(let job):
            let found = display.programs.filter { $0.job == job }
            return [.processesFound(found.map { NamedProcess(pid: $0.pid, name: $0.name, job: job) })]
        case .endProcess(let pid, let forcibly):
            for program in display.programs where program.pid == pid { signal(program, status: forcibly ? 137 : 143) }
        default: break
        }
        return []
    }

    private func perform(_ effect: DesktopEffect) -> [Event] {
        switch effect {
        case .selectInput(let new): selection = new
        case .sampleIdle: return [.idleSampled(sample())]
        case .sync: return [.serverSynced(didAnswer: display.isAnswering)]
        case .setInterests(let new): interests = new
        case .findInhibitors:
            var facts = desktopInhibitors
            if interests.fullscreenWindows == .none { facts.fullscreenClasses = [] }
            return [.desktopInspected(facts)]
        case .findResetSuspects:
            let suspenders = desktopInhibitors.saverSuspenders
            return [.resetSuspectsFound(ResetSuspects(saverSuspenders: suspenders, chromiums: chromiums))]
        case .probeDisplay:
            let witnessed = inbox.filter { if case .grabsWitnessed = $0 { true } else { false } }
            inbox.removeAll { if case .grabsWitnessed = $0 { true } else { false } }
            return witnessed + [.displayProbed(display.probe())]
        case .windows(.watch(let isOn)):
            isWatching = isOn
            return isOn ? [.windowsSeen(windows)] : []
        case .windows(.cover(let covers)): for cover in covers { covered[cover.window] = cover.caption }
        case .windows(.uncover(let ids)): for id in ids { covered[id] = nil }
        case .windows(.noteSealedRules(let names)): sealedOnRoot = names
        case .windows(.noteMatchedTitles(let titles, let id)):
            for index in windows.indices where windows[index].id == id { windows[index].matchedTitles = titles }
        case .windows(.noteHeldUnder(let names, let id)):
            for index in windows.indices where windows[index].id == id { windows[index].heldUnder = names }
        case .findWindowsUnderPointer: return [.pointerFound(over: [windowUnderPointer].compactMap { $0 })]
        case .shield:
            leftovers.hasShield = false
            display.perform(effect)
        case .endPredecessor:
            if leftovers.hasShield { display.perform(.shield(nil)) }
            leftovers = ([], false)
        case .sendEscape, .nudgePointer:
            counterResetAt = now
            display.perform(effect)
        default: display.perform(effect)
        }
        return []
    }
}
