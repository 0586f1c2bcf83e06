import IdleCore

extension ConfigurationBuilder {
    /// Adds the section's rule or step, replacing any of the same name from an earlier file.
    mutating func add(_ section: Section) {
        let count = section.kind == .protect ? fields.configuration.rules.count : fields.configuration.steps.count
        guard count < mostSections else {
            return report(section, "is one too many; the limit is \(mostSections)")
        }
        let name = name(for: section, number: count + 1)
        switch section.kind {
        case .protect:
            let rule = read(section, keys: SectionKey<Rule>.all, over: Rule(name: name, matches: []))
            guard !(rule.matches + rule.alternatives).isEmpty else {
                return report(section, "needs a class, instance, title, pid or id")
            }
            fields.configuration.rules.removeAll { $0.name == name }
            fields.configuration.rules.append(rule)
        case .step:
            guard let step = read(section, keys: SectionKey<StepFields>.all, over: StepFields()).step(named: name)
            else {
                return report(section, "needs both after and run")
            }
            fields.configuration.steps.removeAll { $0.name == name }
            fields.configuration.steps.append(step)
        }
        origins[.section(section.kind, name: name)] = section.origin
    }

    /// Returns the name for a section. Its number is used if it has no name, and is appended if the same file already
    /// has a section of that name.
    private func name(for section: Section, number: Int) -> String {
        let name = section.name.isEmpty ? "\(number)" : section.name
        let isTaken = origins[.section(section.kind, name: name)]?.source == section.origin.source
        return isTaken ? "\(name) \(number)" : name
    }

    private mutating func read<Target>(_ section: Section, keys: [SectionKey<Target>], over defaults: Target) -> Target
    {
        var target = defaults
        for assignment in section.assignments {
            guard let key = keys.first(where: { $0.name == assignment.key }) else { continue }
            do {
                _ = try key.value.read(input(for: assignment), &target)
            } catch {
                report(error, in: assignment)
            }
        }
        return target
    }

    private mutating func report(_ section: Section, _ text: String) {
        problems.append(Problem(origin: section.origin, text: "this [\(section.kind.rawValue)] section \(text)"))
    }
}
