import IdleCore

extension Draft {
    /// The most rules, and the most steps.
    private static var limit: Int { 256 }

    /// A section replaces one of the same name from an earlier file.
    mutating func add(_ section: Section) {
        let count = section.kind == .protect ? settings.rules.count : settings.steps.count
        guard count < Self.limit else { return report(section, "is one too many; the limit is \(Self.limit)") }
        var name = section.name.isEmpty ? "\(count + 1)" : section.name
        if origin(of: "\(section.kind.rawValue) \(name)")?.source == section.origin.source { name += " \(count + 1)" }
        switch section.kind {
        case .protect:
            let rule = rule(named: name, in: section)
            guard !rule.matches.isEmpty else { return report(section, "needs a class, instance, title, pid or id") }
            settings.rules = settings.rules.filter { $0.name != name } + [rule]
        case .step:
            guard let step = step(named: name, in: section) else { return report(section, "needs both after and run") }
            settings.steps = settings.steps.filter { $0.name != name } + [step]
        }
        note("\(section.kind.rawValue) \(name)", from: section.origin)
    }

    private mutating func report(_ section: Section, _ text: String) {
        problems.append(Problem(origin: section.origin, text: "this [\(section.kind.rawValue)] section \(text)"))
    }

    private mutating func rule(named name: String, in section: Section) -> Rule {
        var rule = Rule(name: name, matches: [])
        for assignment in section.assignments {
            var access = access(.set, to: assignment)
            switch assignment.key {
            case "timeout": access.duration(&rule.timeout)
            case "action": rule.action(&access)
            case "reveal": rule.reveal(&access)
            case "on-clear": access.command(&rule.onClear)
            case "on-restore": access.command(&rule.onRestore)
            default:
                access.visit(showing: []) { access throws(UsageError) in
                    let key = assignment.key
                    rule.matches.append(
                        try key == "match" ? Match(parsing: access.text) : Match(key: key, value: access.text))
                }
            }
            _ = accept(access, of: assignment)
        }
        return rule
    }

    private mutating func step(named name: String, in section: Section) -> Step? {
        var after: Duration?
        var run: Command?
        var undo: Command?
        for assignment in section.assignments {
            var access = access(.set, to: assignment)
            switch assignment.key {
            case "after": access.duration(&after, canBeOff: false)
            case "run": access.command(&run)
            default: access.command(&undo)
            }
            _ = accept(access, of: assignment)
        }
        guard let after, let run else { return nil }
        return Step(name: name, after: after, run: run, undo: undo)
    }
}
