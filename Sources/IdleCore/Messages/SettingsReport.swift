/// What `--check` says of some settings, one line each.
package struct SettingsReport: Equatable, Sendable {
    /// The settings as a configuration file.
    package var listing: [String]
    package var warnings: [Finding]
    /// What would make a reload refuse them.
    package var problems: [String]

    package init(listing: [String], warnings: [Finding], problems: [String]) {
        self.listing = listing
        self.warnings = warnings
        self.problems = problems
    }
}
