/// What the small machines share while one event is handled: the time, the settings, and the orders so far.
struct EventContext {
    let now: Instant
    var configuration: Configuration
    let idle: Duration
    var lastJob: JobID
    var effects: [Effect] = []

    mutating func order(_ effect: Effect) {
        effects.append(effect)
    }

    mutating func desktop(_ effect: DesktopEffect) {
        effects.append(.desktop(effect))
    }

    mutating func report(_ notice: Notice) {
        effects.append(.report(notice))
    }

    @discardableResult
    mutating func run(
        _ command: Command, as role: String, reason: String, facts: [String] = [], holdsSleep: Bool = false
    ) -> JobID {
        lastJob += 1
        let facts = ["XLULL_REASON=\(reason)", "XLULL_IDLE_MS=\(idle.wholeMilliseconds)"] + facts
        order(.run(Job(id: lastJob, role: role, command: command, facts: facts, holdsSleep: holdsSleep)))
        return lastJob
    }

    mutating func hook(_ command: Command?, as role: String, reason: String, facts: [String] = []) {
        if let command { run(command, as: role, reason: reason, facts: facts) }
    }
}
