import IdleCore

extension JSONObject {
    /// Makes an object from settings. A key maps to its last value, or to an array of all its values if it is
    /// repeatable. A section becomes a nested object.
    package init(_ settings: [WrittenSetting]) {
        self.init(keysOf: settings.filter { $0.section.isEmpty })
        for section in Self.groups(of: settings.filter { !$0.section.isEmpty }, by: { $0.section }) {
            add(section.name, JSONObject(keysOf: section.members))
        }
    }

    private init(keysOf settings: [WrittenSetting]) {
        self.init()
        for (key, members) in Self.groups(of: settings, by: { $0.key }) {
            if members.contains(where: { $0.isRepeatable }) {
                add(key, elements: members.map { $0.value.jsonQuoted })
            } else {
                add(key, members.last?.value)
            }
        }
    }

    private static func groups(of settings: [WrittenSetting], by name: (WrittenSetting) -> String)
        -> [(name: String, members: [WrittenSetting])]
    {
        Dictionary(grouping: settings, by: name).sorted { $0.key < $1.key }.map { ($0.key, $0.value) }
    }
}
