/// What the reader of a file needs to know of a setting, or of a section's key.
struct Key: Sendable {
    let name: String
    let form: ValueForm
}

extension [Key] {
    func named(_ name: String) -> Key? {
        first { $0.name == name }
    }
}
