/// One setting as it was written, for the log.
package struct WrittenSetting: Equatable, Sendable {
    /// The section's title, such as `protect records`. Empty for a setting outside any section.
    package let section: String
    package let key: String
    package let value: String
    package let isRepeatable: Bool

    package init(section: String, key: String, value: String, isRepeatable: Bool) {
        self.section = section
        self.key = key
        self.value = value
        self.isRepeatable = isRepeatable
    }
}
