/// One value as somebody wrote it, for the log.
package struct WrittenSetting: Equatable, Sendable {
    /// As in `protect records`. Empty outside a section.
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
