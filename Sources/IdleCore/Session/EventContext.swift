/// What the small state machines share while one event is handled: the time, the settings, and the list of orders.
struct EventContext {
    let now: Instant
    var configuration: Configuration
    var desktopLocker: DesktopLocker?
    /// True if the event is one with which the adapter answers a probe.
    var isProbesAnswer = false
    private(set) var lastJob: JobID
    /// The idle time that had been counted before the event.
    let idle: Duration
    /// The idle time that notices report. Unlike `idle`, it is updated when the event brings news of input.
    var idleness: Idleness
    private(set) var hasReported = false
    /// The orders given so far. No state machine reads them: a machine learns what another has done from return values.
    private var effects: [Effect] = []

    init(now: Instant, configuration: Configuration, idle: Duration, idleness: Idleness, lastJob: JobID) {
        self.now = now
        self.configuration = configuration
        self.idle = idle
        self.idleness = idleness
        self.lastJob = lastJob
    }

    var lockers: (first: LockMethod?, fallback: LockMethod?) { configuration.lockers(beside: desktopLocker) }

    func hasReached(_ deadline: Instant?) -> Bool {
        now.hasReached(deadline)
    }

    mutating func order(_ effect: Effect) {
        effects.append(effect)
    }

    mutating func desktop(_ effect: DesktopEffect) {
        order(.desktop(effect))
    }

    mutating func windows(_ effect: WindowEffect) {
        desktop(.windows(effect))
    }

    mutating func report(_ notice: Notice) {
        order(.report(notice, idleness))
        hasReported = true
    }

    @discardableResult
    mutating func run(
        _ command: Command, as role: String, reason: String, facts: [String] = [], holdsSleep: Bool = false,
        capturesOutput: Bool = false
    ) -> JobID {
        lastJob += 1
        let facts = ["XLULL_REASON=\(reason)", "XLULL_IDLE_MS=\(idle.wholeMilliseconds)"] + facts
        let job = Job(
            id: lastJob, role: role, command: command, facts: facts, holdsSleep: holdsSleep,
            capturesOutput: capturesOutput)
        order(.run(job))
        return lastJob
    }

    mutating func hook(_ command: Command?, as role: String, reason: String, facts: [String] = []) {
        if let command { run(command, as: role, reason: reason, facts: facts) }
    }

    consuming func finish() -> [Effect] {
        effects
    }
}
