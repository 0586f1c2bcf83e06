import IdleCore

/// What `--check` prints: the settings as a file that reads back as the same settings.
struct Listing {
    /// The width to which a line is padded. Most lines are shorter, so their comments line up in a column.
    private static let widthBeforeComment: Int = 39

    let fields: SettingFields
    let origins: [ConfigurationBuilder.Subject: Origin]

    var lines: [String] {
        let settings = Setting.all.filter { !$0.has(.partOfSection) }.flatMap(lines(for:))
        let rules = fields.configuration.rules.flatMap(lines(for:))
        let steps = fields.configuration.steps.flatMap(lines(for:))
        return settings + rules + steps
    }

    private func lines(for setting: Setting) -> [String] {
        setting.value.show(fields).map { annotated(line(setting.key, $0), withOriginOf: .setting(setting.name)) }
    }

    private func lines(for rule: Rule) -> [String] {
        let matches = rule.matches.map { line(SectionKey<Rule>.matching($0.kind).key, $0.valueText) }
        return header(.protect, name: rule.name) + matches + lines(for: rule, keys: SectionKey<Rule>.all)
    }

    private func lines(for step: Step) -> [String] {
        header(.step, name: step.name) + lines(for: StepFields(step), keys: SectionKey<StepFields>.all)
    }

    private func lines<Target>(for target: Target, keys: [SectionKey<Target>]) -> [String] {
        keys.flatMap { row in row.value.show(target).map { line(row.key, $0) } }
    }

    private func header(_ kind: Section.Kind, name: String) -> [String] {
        ["", annotated("[\(kind.rawValue) \(name)]", withOriginOf: .section(kind, name: name))]
    }

    private func line(_ key: Key, _ value: String) -> String {
        "\(key.name) = \(ValueText.written(value, syntax: key.form.syntax))"
    }

    private func annotated(_ line: String, withOriginOf subject: ConfigurationBuilder.Subject) -> String {
        line.padded(to: Self.widthBeforeComment) + " # " + (origins[subject]?.text ?? "default")
    }
}
