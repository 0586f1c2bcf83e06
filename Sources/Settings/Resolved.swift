import IdleCore

/// The settings in force, with their origins, warnings and problems.
package struct Resolved {
    /// Warnings about settings that are valid but probably not what the user meant.
    let findings: [Finding]
    private let fields: SettingFields
    private let origins: [ConfigurationBuilder.Subject: Origin]

    init(_ builder: ConfigurationBuilder) {
        var fields = builder.fields
        fields.configuration.problems = Problem.inReadingOrder(builder.problems).map { $0.message }
        fields.configuration.leavesServiceToLocker = fields.configuration.needsServiceForLocker(in: builder.environment)
        self.fields = fields
        origins = builder.origins
        findings = fields.configuration.findings(in: builder.environment)
    }

    /// Parses the lines that `listing` produced. The limit on sections is lifted, because the listing has a section for
    /// each `protect` line and there may be many.
    package init(listing: [String], on environment: any SettingsEnvironment) {
        var builder = ConfigurationBuilder(environment: environment, mostSections: .max)
        builder.apply(Document(text: listing.joined(separator: "\n"), path: "the daemon"))
        builder.findLockers()
        self.init(builder)
    }

    package var warnings: [String] { findings.map { $0.line } }
    package var report: SettingsReport { SettingsReport(listing: listing, warnings: findings, problems: problems) }

    /// True if the setting `key` has every value here that it has in `wanted`. Extra values are accepted, since a
    /// policy may have added its own.
    func grants(_ key: String, asIn wanted: Resolved) -> Bool {
        guard let setting = Setting.named(key) else { return true }
        let asked = setting.value.show(wanted.fields)
        let given = setting.value.show(fields)
        return asked.isEmpty ? given.isEmpty : asked.allSatisfy(given.contains)
    }

    package var configuration: Configuration { fields.configuration }

    /// The error that keeps the daemon from starting if a lock command is needed and there is none, or else nil.
    package var missingLocker: UsageError? {
        guard configuration.locker == nil, configuration.timeoutLocker == nil, !configuration.neverLocks else {
            return nil
        }
        let known = LockerCatalog.commands.compactMap { $0.first }.joined(separator: ", ")
        return UsageError("no lock command: give --locker, or install one of \(known)")
    }

    /// Every problem that makes `--check` and `--reload` refuse the settings, one line each.
    package var problems: [String] {
        guard let missingLocker else { return configuration.problems }
        return configuration.problems + [missingLocker.text]
    }

    /// The settings as a configuration file, each with where it came from.
    var listing: [String] { Listing(fields: fields, origins: origins).lines }
}
