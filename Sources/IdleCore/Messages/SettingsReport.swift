/// What `--check` reports about a set of settings. Each element of the arrays is one line.
package struct SettingsReport: Equatable, Sendable {
    /// The settings as a configuration file.
    package var listing: [String]
    package var warnings: [Finding]
    /// The mistakes that would make a reload refuse the settings.
    package var problems: [String]

    package init(listing: [String], warnings: [Finding], problems: [String]) {
        self.listing = listing
        self.warnings = warnings
        self.problems = problems
    }
}
