import IdleCore

/// One row of the table of a section's keys.
struct SectionKey<Target>: Sendable {
    let name: String
    let value: SettingValue<Target>

    init(_ name: String, _ value: SettingValue<Target>) {
        self.name = name
        self.value = value
    }

    var key: Key { Key(name: name, form: value.form) }
}

extension SectionKey<Rule> {
    /// The keys of `[protect]`, in the order of `--check`.
    static let all: [SectionKey] =
        Match.Kind.allCases.map(matching) + [
            matching(nil),
            SectionKey("any", .matches(\.alternatives, show: { $0.written })),
            SectionKey("scope", .choice(\.scope)),
            SectionKey("timeout", .durationOrOff(\.timeout)),
            SectionKey("clock", .choice(\.clock)),
            SectionKey("action", .choice(\.action)),
            SectionKey("reveal", .choice(\.reveal)),
            SectionKey("login", .command(\.login)),
            SectionKey("on-clear", .command(\.onClear)),
            SectionKey("on-restore", .command(\.onRestore)),
        ]

    /// Returns the key for one kind of match. For nil it returns the key `match`, which takes a match of any kind.
    static func matching(_ kind: Match.Kind?) -> SectionKey {
        guard let kind else { return SectionKey("match", .matches(\.matches)) }
        return SectionKey(kind.rawValue, .matches(\.matches, of: kind))
    }
}

extension SectionKey<StepFields> {
    /// The keys of `[step]`, in the order of `--check`.
    static let all: [SectionKey] = [
        SectionKey("after", .requiredDuration(\.after)),
        SectionKey("run", .command(\.run)),
        SectionKey("undo", .command(\.undo)),
        SectionKey("when", .choices(\.conditions)),
        SectionKey("not-when", .commands(\.notWhen)),
        SectionKey("ignore-inhibitors", .toggle(\.ignoresInhibitors)),
    ]
}

/// The fields of a `[step]` section while it is being read, when required keys may still be missing.
struct StepFields: Sendable {
    var after: Duration?
    var run: Command?
    var undo: Command?
    var conditions: [Step.Condition] = []
    var notWhen: [Command] = []
    var ignoresInhibitors = false

    /// Returns the step, or nil if `after` or `run` is missing.
    func step(named name: String) -> Step? {
        guard let after, let run else { return nil }
        var step = Step(name: name, after: after, run: run, undo: undo)
        step.conditions = conditions
        step.notWhen = notWhen
        step.ignoresInhibitors = ignoresInhibitors
        return step
    }
}

extension StepFields {
    init(_ step: Step) {
        self.init(
            after: step.after, run: step.run, undo: step.undo, conditions: step.conditions, notWhen: step.notWhen,
            ignoresInhibitors: step.ignoresInhibitors)
    }
}
