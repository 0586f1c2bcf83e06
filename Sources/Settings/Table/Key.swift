/// The name and value form of a setting or of a section's key, which is all that the file parser needs to know.
struct Key: Sendable {
    let name: String
    let form: ValueForm
}

extension [Key] {
    func named(_ name: String) -> Key? {
        first { $0.name == name }
    }
}
