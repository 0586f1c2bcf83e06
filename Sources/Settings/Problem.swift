/// Something wrong in a file or a flag.
struct Problem: Equatable {
    /// A file with this many problems is not a configuration, so no more are looked for or reported.
    static let limit: Int = 100

    /// Nil for a problem with a file as a whole.
    var origin: Origin?
    var text: String

    var message: String {
        guard let origin else { return text }
        return "\(origin.text): \(text)"
    }

    /// The first problems, with each file's in the order of its lines. They are found in two passes, of the file's
    /// form and of its values.
    static func inReadingOrder(_ problems: [Problem]) -> [Problem] {
        var ordered: [Problem] = []
        for problem in problems.prefix(limit) {
            ordered.insert(problem, at: ordered.firstIndex(where: problem.isAbove) ?? ordered.count)
        }
        return ordered
    }

    private func isAbove(_ other: Problem) -> Bool {
        guard case .file(let path, let line) = origin, case .file(path, let otherLine) = other.origin else {
            return false
        }
        return line < otherLine
    }
}
