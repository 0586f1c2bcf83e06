import Testing

@testable import IdleCore

extension Int {
    var ms: Duration { .milliseconds(self) }
    var s: Duration { .seconds(self) }
    var m: Duration { .seconds(self * 60) }
}

/// A desk in a make-believe world, which answers it as the adapters would. Times count from the start.
final class World {
    /// What a lock command does.
    enum Locker: CaseIterable {
        case stays, forks, handsOver, locksNothing, fails, crashes, missing, hangs
    }

    private(set) var machine: SessionMachine
    private(set) var now = Duration.zero
    private(set) var log: [(at: Duration, effect: Effect)] = []
    private(set) var wakeUps = 0
    private(set) var covered: [WindowID: String] = [:]
    private(set) var holdsSleep = false
    private(set) var hasLockCommandEnded = false

    var locker = Locker.stays
    var fallback = Locker.stays
    var grab = Grab.free
    var escapeClosesMenu = true
    var desktopInhibitors = InhibitorFacts()
    /// How long other commands take, and their status. Nil never ends.
    var commandResult: (Job) -> (Duration, Int)? = { _ in (10.ms, 0) }
    var isKeyHeld = false
    var pointer = (x: 500, y: 500)
    var saver = (timeout: Duration.zero, cycle: Duration.zero)
    /// Called before each order is carried out.
    var inspect: (Effect) -> Void = { _ in }

    private var windows: [WindowInfo]
    private var isWatching = false
    private var selection = InputSelection.nothing
    private var counterResetAt = Duration.zero
    private var lockScreenJob: JobID?
    private var agenda: [(at: Duration, act: () -> Void)] = []
    private var lastClient = 0

    init(windows: [WindowInfo] = [], _ configure: (inout Configuration) -> Void = { _ in }) {
        var configuration = Configuration()
        configuration.locker = .shell("locker")
        configure(&configuration)
        self.windows = windows
        machine = SessionMachine(configuration, at: Instant(sinceBoot: .zero))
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
            if let index = agenda.firstIndex(where: { $0.at <= now }) { agenda.remove(at: index).act() }
        }
        now = max(now, time)
    }

    func wait(_ duration: Duration) {
        wait(until: now + duration)
    }

    /// The daemon does not run meanwhile.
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

    /// Ends the lock screen, as its owner or a signal would.
    func unlock(status: Int = 0) {
        guard grab.isLockScreen else { return }
        grab = .free
        if let job = lockScreenJob { send(.processEnded(job, ProcessExit(status: status))) }
        lockScreenJob = nil
    }

    func open(_ window: WindowInfo) {
        windows = windows.filter { $0.id != window.id } + [window]
        if isWatching { send(.windowsSeen([window])) }
    }

    func close(_ id: WindowID) {
        windows.removeAll { $0.id == id }
        covered[id] = nil
        if isWatching { send(.windowsClosed([id])) }
    }

    /// Returns the client's id.
    @discardableResult
    func request(_ request: Request, job: JobID? = nil) -> Int {
        lastClient += 1
        catchUp()
        send(.requested(request, by: Client(id: lastClient, pid: 1, uid: 1, job: job)))
        return lastClient
    }

    func send(_ event: Event) {
        var queue = [event]
        while !queue.isEmpty {
            for effect in machine.handle(queue.removeFirst(), at: Instant(sinceBoot: now)) {
                inspect(effect)
                log.append((now, effect))
                if let answer = perform(effect) { queue.append(answer) }
            }
        }
    }

    // MARK: What was seen

    var status: Status { machine.status(at: Instant(sinceBoot: now)) }
    var state: State { status.state }
    var notices: [Notice] { log.compactMap { if case .report(let notice) = $0.effect { notice } else { nil } } }
    var jobs: [(at: Duration, job: Job)] {
        log.compactMap { if case .run(let job) = $0.effect { ($0.at, job) } else { nil } }
    }
    var commands: [String] { jobs.map(\.job.command.text) }
    var lockTimes: [Duration] { jobs.filter(\.job.isLocker).map(\.at) }

    func times(of effect: Effect) -> [Duration] {
        log.filter { $0.effect == effect }.map(\.at)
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
        sample.pointer = Pointer(x: pointer.x, y: pointer.y, screenWidth: 1000, screenHeight: 1000)
        if isKeyHeld { sample.idle = .zero }
        return sample
    }

    private func probe() -> DisplayProbe {
        var probe = DisplayProbe(isKeyboardGrabbed: grab == .unknown ? nil : grab != .free)
        probe.screenArea = 1000
        guard case .lockScreen(let id) = grab else { return probe }
        let job = id.map { Job(id: $0, role: "locker", command: .shell("locker"), facts: [], holdsSleep: false) }
        let owner = DisplayProbe.Owner(pid: 77, processName: "i3lock", job: job)
        probe.windows = [DisplayProbe.Window(id: 99, area: 1000, owner: owner)]
        return probe
    }

    private func catchUp(isInputWaiting: Bool = false) {
        wakeUps += 1
        var sample = sample()
        sample.isInputWaiting = isInputWaiting
        send(machine.wantsSample(at: Instant(sinceBoot: now)) ? .idleSampled(sample) : .timePassed)
    }

    private func after(_ delay: Duration, _ act: @escaping () -> Void) {
        agenda.append((now + delay, act))
    }

    private func perform(_ effect: Effect) -> Event? {
        switch effect {
        case .desktop(.selectInput(let new)): selection = new
        case .desktop(.probeDisplay): return .displayProbed(probe())
        case .desktop(.sampleIdle): return .idleSampled(sample())
        case .desktop(.sync): return .serverSynced(didAnswer: grab != .unknown)
        case .desktop(.findInhibitors): return .desktopInspected(desktopInhibitors)
        case .desktop(.sendEscape):
            counterResetAt = now
            if escapeClosesMenu, grab == .held { grab = .free }
        case .desktop(.windows(.watch(let isOn))):
            isWatching = isOn
            return isOn ? .windowsSeen(windows) : nil
        case .desktop(.windows(.cover(let covers))): for cover in covers { covered[cover.window] = cover.caption }
        case .desktop(.windows(.uncover(let ids))): for id in ids { covered[id] = nil }
        case .endProcess, .desktop(.disconnectOwner): after(1.ms) { [unowned self] in unlock() }
        case .holdSleep(let isHeld): holdsSleep = isHeld
        case .end(let job) where job == lockScreenJob: after(1.ms) { [unowned self] in unlock(status: 143) }
        case .run(let job) where job.isLocker: start(job.command.text == "fallback" ? fallback : locker, job.id)
        case .run(let job):
            if let (time, status) = commandResult(job) { end(job.id, after: time, ProcessExit(status: status)) }
        default: break
        }
        return nil
    }

    private func end(_ job: JobID, after delay: Duration, _ exit: ProcessExit) {
        after(delay) { [unowned self] in send(.processEnded(job, exit)) }
    }

    private func start(_ locker: Locker, _ job: JobID) {
        hasLockCommandEnded = locker == .locksNothing || locker == .handsOver
        switch locker {
        case .stays, .forks: grabKeyboard(for: job, forks: locker == .forks, triesLeft: 150)
        case .handsOver:
            end(job, after: 5.ms, ProcessExit(status: 0))
            after(300.ms) { [unowned self] in if grab == .free { grab = .lockScreen(job: nil) } }
        case .locksNothing: end(job, after: 5.ms, ProcessExit(status: 0))
        case .fails: end(job, after: 5.ms, ProcessExit(status: 1))
        case .crashes: end(job, after: 5.ms, ProcessExit(status: 139))
        case .missing: end(job, after: 1.ms, ProcessExit(status: 127))
        case .hangs: break
        }
    }

    /// Like i3lock, it tries for three seconds.
    private func grabKeyboard(for job: JobID, forks: Bool, triesLeft: Int) {
        after(20.ms) { [unowned self] in
            if grab == .free {
                grab = .lockScreen(job: job)
                lockScreenJob = job
                if forks { send(.processEnded(job, ProcessExit(status: 0, othersRemain: true))) }
            } else if triesLeft > 0 {
                grabKeyboard(for: job, forks: forks, triesLeft: triesLeft - 1)
            } else {
                send(.processEnded(job, ProcessExit(status: 1)))
            }
        }
    }
}

extension WindowInfo {
    static func make(_ id: WindowID, _ className: String = "emr", _ change: (inout WindowInfo) -> Void = { _ in })
        -> WindowInfo
    {
        var window = WindowInfo(id: id)
        window.className = className
        window.owner = id / 10
        change(&window)
        return window
    }
}

extension Rule {
    static func emr(_ change: (inout Rule) -> Void = { _ in }) -> Rule {
        var rule = Rule(name: "emr", matches: [.className(Glob("emr"))])
        change(&rule)
        return rule
    }
}

extension Inhibitor {
    static let film = Inhibitor(source: .dbus, name: "player", reason: "film")
}
