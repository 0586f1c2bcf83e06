import IdleCore

extension Document {
    var written: [WrittenSetting] {
        let keys = Setting.all.map { $0.key }
        return assignments.map { $0.written(among: keys) }
            + sections.enumerated().flatMap { index, section in
                let title = "\(section.kind.rawValue) \(section.name.isEmpty ? "\(index + 1)" : section.name)"
                return section.assignments.map { $0.written(among: section.kind.keys, section: title) }
            }
    }
}

extension SettingsReport {
    /// The listing as keys and values.
    package var written: [WrittenSetting] { Document(text: listing.joined(separator: "\n"), path: "").written }
}
