import IdleCore

/// The settings while they are being put together, with where each came from.
struct ConfigurationBuilder {
    /// A setting or a section whose origin is recorded.
    enum Subject: Hashable {
        case setting(String)
        case section(Section.Kind, name: String)
    }

    let environment: any SettingsEnvironment
    var fields: SettingFields = SettingFields()
    var origins: [Subject: Origin] = [:]
    var problems: [Problem] = []
    /// True if the values being applied come from a policy.
    var isReadingPolicy: Bool = false
    /// The most sections of each kind. There is a limit because every rule is tried on every window, and every step is
    /// examined to find the next deadline.
    var mostSections: Int = 256
    /// Where each `protect` line was written.
    var matchOrigins: [Origin] = []

    func origin(ofSetting name: String) -> Origin? {
        origins[.setting(name)]
    }

    mutating func apply(_ document: Document) {
        problems += document.problems
        for assignment in document.assignments { apply(assignment) }
        for section in document.sections { add(section) }
    }

    /// Sets the lock command to a program and its arguments. Does nothing if `program` is empty.
    mutating func apply(program: [String], from origin: Origin) {
        guard !program.isEmpty else { return }
        fields.configuration.locker = .command(.program(program))
        fields.configuration.neverLocks = false
        origins[.setting("locker")] = origin
    }

    /// Applies one assignment. An invalid value is recorded as a problem, and the setting keeps its old value.
    mutating func apply(_ assignment: Assignment, asCeiling isCeiling: Bool = false) {
        guard let setting = Setting.named(assignment.key) else { return }
        let earlierStepCount = fields.configuration.steps.count
        do {
            guard try setting.value.read(input(for: assignment, isCeiling: isCeiling), &fields) == .taken else {
                return
            }
        } catch {
            return report(error, in: assignment)
        }
        origins[.setting(setting.name)] = assignment.origin
        if fields.sharedRule.matches.count > matchOrigins.count { matchOrigins.append(assignment.origin) }
        for step in fields.configuration.steps[earlierStepCount...] {
            origins[.section(.step, name: step.name)] = assignment.origin
        }
    }

    func input(for assignment: Assignment, isCeiling: Bool = false) -> ValueInput {
        ValueInput(
            assignment: assignment, isCeiling: isCeiling, isFromPolicy: isReadingPolicy,
            environment: environment)
    }

    mutating func report(_ error: UsageError, in assignment: Assignment) {
        let dashes = assignment.origin == .flag ? "--" : ""
        problems.append(Problem(origin: assignment.origin, text: "\(dashes)\(assignment.key): \(error.text)"))
    }

    /// Turns each `protect` line into a rule. `window-timeout` also serves every section that has no timeout.
    mutating func finishRules() {
        for (match, origin) in zip(fields.sharedRule.matches, matchOrigins) {
            var rule = fields.sharedRule
            rule.name = match.written
            rule.matches = [match]
            fields.configuration.rules.append(rule)
            origins[.section(.protect, name: rule.name)] = origin
        }
        fields.sharedRule.matches = []
        matchOrigins = []
        for index in fields.configuration.rules.indices where fields.configuration.rules[index].timeout == nil {
            fields.configuration.rules[index].timeout = fields.sharedRule.timeout
        }
    }

    /// Reports a problem if the warning is longer than the timeout, since it would have to start before the last input.
    mutating func checkWarning() {
        let warn = fields.configuration.warn
        let timeout = fields.configuration.timeout
        guard warn > timeout, !fields.configuration.followsServer, fields.configuration.hasTimeout else { return }
        // xautolock accepts a warning of any length, and warns at once if it is too long.
        if fields.configuration.isLike(.xautolock) {
            fields.configuration.warn = timeout
            return
        }
        // A mistake in the flags stops the daemon, and a mistake in a file must not. So the flags are blamed only if
        // neither value comes from a file or a layer.
        let parts = [origin(ofSetting: "warn"), origin(ofSetting: "timeout")].compactMap { $0 }
        let blamed = parts.contains(.layer) ? .layer : parts.first { $0 != .flag }
        let text = "the warning (\(warn.text)) is longer than the timeout (\(timeout.text))"
        problems.append(Problem(origin: blamed ?? .flag, text: text))
        fields.configuration.warn = .zero
    }

    mutating func fitWarning() {
        let timeout = fields.configuration.timeout
        if fields.configuration.warn > timeout { fields.configuration.warn = timeout / 2 }
    }

    /// Records which source sets a limit on requests, so that a refusal can name it. A policy overwrites this.
    mutating func noteSourceOfRefusals() {
        let origins = Setting.all.filter { $0.has(.refusesRequest) }.compactMap { origin(ofSetting: $0.name) }
        fields.configuration.policy.source = origins.first?.source ?? ""
    }
}
