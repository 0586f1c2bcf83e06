import IdleCore

/// The settings while they are being put together, with where each came from.
struct ConfigurationBuilder {
    /// Something that has an origin.
    enum Subject: Hashable {
        case setting(String)
        case section(Section.Kind, name: String)
    }

    let environment: any SettingsEnvironment
    var fields: SettingFields = SettingFields()
    var origins: [Subject: Origin] = [:]
    var problems: [Problem] = []
    /// The values now being applied come from the system's policy.
    var isReadingSystemPolicy: Bool = false

    func origin(ofSetting name: String) -> Origin? {
        origins[.setting(name)]
    }

    mutating func apply(_ document: Document) {
        problems += document.problems
        for assignment in document.assignments { apply(assignment) }
        for section in document.sections { add(section) }
    }

    /// A bad value leaves the old one.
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
        for step in fields.configuration.steps[earlierStepCount...] {
            origins[.section(.step, name: step.name)] = assignment.origin
        }
    }

    func input(for assignment: Assignment, isCeiling: Bool = false) -> ValueInput {
        ValueInput(
            assignment: assignment, isCeiling: isCeiling, isFromSystemPolicy: isReadingSystemPolicy,
            environment: environment)
    }

    mutating func report(_ error: UsageError, in assignment: Assignment) {
        let dashes = assignment.origin == .flag ? "--" : ""
        problems.append(Problem(origin: assignment.origin, text: "\(dashes)\(assignment.key): \(error.text)"))
    }

    /// Turns each `protect` line into a rule. `window-timeout` also serves every section that has no timeout.
    mutating func finishRules() {
        let origin = origin(ofSetting: "protect") ?? .flag
        for match in fields.sharedRule.matches {
            var rule = fields.sharedRule
            rule.name = match.written
            rule.matches = [match]
            fields.configuration.rules.append(rule)
            origins[.section(.protect, name: rule.name)] = origin
        }
        fields.sharedRule.matches = []
        for index in fields.configuration.rules.indices where fields.configuration.rules[index].timeout == nil {
            fields.configuration.rules[index].timeout = fields.sharedRule.timeout
        }
    }

    /// A warning cannot start before the last input.
    mutating func checkWarning() {
        let warn = fields.configuration.warn
        let timeout = fields.configuration.timeout
        guard warn > timeout, !fields.configuration.followsServer else { return }
        // A file must not stop the daemon, so the flags are blamed only if no file has a part in it.
        let parts = [origin(ofSetting: "warn"), origin(ofSetting: "timeout")].compactMap { $0 }
        let text = "the warning (\(warn.text)) is longer than the timeout (\(timeout.text))"
        problems.append(Problem(origin: parts.first { $0 != .flag } ?? .flag, text: text))
        fields.configuration.warn = .zero
    }

    /// Notes who refuses requests, for as long as no policy does.
    mutating func noteSourceOfRefusals() {
        let origins = Setting.all.filter { $0.has(.refusesRequest) }.compactMap { origin(ofSetting: $0.name) }
        fields.configuration.policy.source = origins.first?.source ?? ""
    }
}
