/// What the small machines share while one event is handled: the time, the settings, and a place for their orders.
struct EventContext {
    let now: Instant
    var configuration: Configuration
    var desktopLocker: DesktopLocker?
    private(set) var lastJob: JobID
    /// The time that the count had reached before the event.
    let idle: Duration
    /// For notices. It follows the input that the event tells of.
    var idleness: Idleness
    private(set) var hasReported = false
    /// No machine reads them. What one needs to know of another's doing is a return value.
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
