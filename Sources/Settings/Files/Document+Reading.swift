import IdleCore

extension Document {
    /// The size limit of a file. It is far more than any configuration needs, and small enough to read in the daemon's
    /// event loop.
    static let mostMegabytes: Int = 1

    /// Reads and parses the file at `path`. Returns nil if the file does not exist and is not required.
    init?(path: String, isRequired: Bool, mustBeRoots: Bool = false, environment: some SettingsEnvironment) {
        let trouble: String
        switch environment.file(at: path, limit: Self.mostMegabytes << 20) {
        case .contents(let bytes, let isRootsAlone) where isRootsAlone || !mustBeRoots:
            self.init(text: String(fileContents: bytes), path: path)
            return
        case .contents: trouble = "is not trusted, because others than root can write to it or its folder"
        case .missing where !isRequired: return nil
        case .missing: trouble = "does not exist"
        case .tooLarge: trouble = "is larger than the limit of \(Self.mostMegabytes) MB"
        case .unreadable(let cause): trouble = "cannot be read: \(cause)"
        }
        self.init(problems: [Problem(origin: nil, text: "\(path) \(trouble)")])
    }

    init(text: String, path: String) {
        self.init()
        // The keys that are valid at this point. After a bad section header this is nil and lines are skipped, because
        // they would otherwise land in the previous section.
        var keys: [Key]? = Setting.all.map { $0.key }
        for (index, untrimmed) in text.lines.enumerated() where problems.count < Problem.limit {
            let line = untrimmed.trimmed
            guard let first = line.scalars.first, !first.isOne(of: "#;") else { continue }
            let origin = Origin.file(path, line: index + 1)
            do throws(UsageError) {
                if line.scalars.contains("\0") { throw UsageError("this line is not text: it has a NUL byte") }
                if first == "[" {
                    keys = nil
                    let section = try Section(header: line, origin: origin)
                    sections.append(section)
                    keys = section.kind.keys
                } else if let keys {
                    append(try KeyValueLine(line, keys: keys).assignment(from: origin))
                }
            } catch {
                problems.append(Problem(origin: origin, text: error.text))
            }
        }
    }

    private mutating func append(_ assignment: Assignment) {
        if let last = sections.indices.last {
            sections[last].assignments.append(assignment)
        } else {
            assignments.append(assignment)
        }
    }
}
