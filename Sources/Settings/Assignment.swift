/// Where a value was written.
package enum Origin: Equatable, Sendable {
    case flag
    case file(String, line: Int)
    /// Not written anywhere: a policy implies it.
    case policy(String)

    var text: String {
        switch self {
        case .flag: "command line"
        case .file(let path, let line): "\(path):\(line)"
        case .policy(let path): "implied by \(path)"
        }
    }

    var source: String {
        switch self {
        case .flag: "command line"
        case .file(let path, _), .policy(let path): path
        }
    }
}

/// A key and its value, from a flag or a line.
package struct Assignment: Equatable, Sendable {
    var key: String
    var words: [String]
    var origin: Origin = .flag
}

/// A `[protect]` or `[step]` section.
struct Section: Equatable {
    enum Kind: String {
        case protect, step

        var keys: [String] {
            switch self {
            case .protect:
                [
                    "class", "instance", "title", "pid", "id", "match", "timeout", "action", "reveal", "on-clear",
                    "on-restore",
                ]
            case .step: ["after", "run", "undo"]
            }
        }
    }

    var kind: Kind
    var name: String
    var origin: Origin
    var assignments: [Assignment] = []
}

/// All that one file says.
struct Document: Equatable {
    var assignments: [Assignment] = []
    var sections: [Section] = []
    var problems: [Problem] = []
}

struct Problem: Equatable {
    var origin: Origin?
    var text: String

    var line: String { origin.map { "\($0.text): \(text)" } ?? text }
}
