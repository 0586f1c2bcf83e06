/// The time of the last use for each rule with `clock = rule`. It is kept for as long as some window of the rule is
/// within reach (see `TrackedWindow.isWithinReach`).
///
/// Opening another window does not count as use. Otherwise a program could keep all of the rule's windows visible.
struct RuleClocks {
    private var lastUses: [Rule.ID: Instant] = [:]

    /// The time from which this rule's timeout runs for the window.
    func start(of window: TrackedWindow, under rule: Rule) -> Instant {
        guard let shared = lastUses[rule.id] else { return window.lastUse }
        // If a reload has switched the rule to `clock = window`, the shared use from before the reload still counts.
        return rule.clock == .rule ? shared : max(shared, window.lastUse)
    }

    mutating func refresh(_ rules: [Rule], at moment: Instant) {
        for rule in rules where rule.clock == .rule { lastUses[rule.id] = lastUses[rule.id].map { max($0, moment) } }
    }

    /// Starts the clock of each rule that has gained its first windows, and drops the clock of each that has none left.
    mutating func follow(_ windows: Windows) {
        var latest: [Rule.ID: Instant] = [:]
        for window in windows.values where window.info.isOpen && window.isWithinReach {
            for rule in window.rules.all where rule.clock == .rule || lastUses[rule.id] != nil {
                latest[rule.id] = lastUses[rule.id] ?? max(window.lastUse, latest[rule.id] ?? window.lastUse)
            }
        }
        lastUses = latest
    }

    func write(to notes: inout Notes) {
        for (id, lastUse) in lastUses { notes.add("clock", id.word, lastUse) }
    }

    mutating func resume(from notes: Notes, _ context: EventContext) {
        for var row in notes.all("clock") {
            let name: String? = row.take()
            guard let rule = context.configuration.rules.first(where: { $0.id.word == name }) else { continue }
            lastUses[rule.id] = row.take(upTo: context.now)
        }
    }
}
