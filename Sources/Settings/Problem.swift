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

    /// Returns the first `limit` problems, with those of each file sorted by line. Sorting is needed because problems
    /// are found in two passes: first in the file's syntax, and then in its values.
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
