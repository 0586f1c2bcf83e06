import IdleCore

extension Document {
    static var sizeLimit: Int { 1 << 20 }
    /// A file with this many problems is not a configuration, and the rest of it is not read.
    static var problemLimit: Int { 100 }

    /// Nil if there is no such file and need not be.
    init?(path: String, isRequired: Bool, mustBeRoots: Bool = false, host: some SettingsEnvironment) {
        let trouble: String
        switch host.file(at: path, limit: Self.sizeLimit) {
        case .contents(let bytes, let isRootsAlone) where isRootsAlone || !mustBeRoots:
            self.init(text: String(fileContents: bytes), path: path)
            return
        case .contents: trouble = "is not trusted, because others than root can write to it or its folder"
        case .missing where !isRequired: return nil
        case .missing: trouble = "does not exist"
        case .tooLarge: trouble = "is larger than the limit of 1 MB"
        case .unreadable(let cause): trouble = "cannot be read: \(cause)"
        }
        self.init(problems: [Problem(origin: nil, text: "\(path) \(trouble)")])
    }

    init(text: String, path: String) {
        self.init()
        let table = Setting.all
        let names = table.map { $0.name }
        // The keys under a section that could not be read would otherwise land in the one before it.
        var isSkipping = false
        for (index, raw) in text.lines.enumerated() where problems.count < Self.problemLimit {
            let line = raw.trimmed
            if line.isEmpty || line.starts("#") || line.starts(";") { continue }
            let origin = Origin.file(path, line: index + 1)
            do throws(UsageError) {
                if line.utf8.contains(0) { throw UsageError("this line is not text: it has a NUL byte") }
                if line.starts("[") {
                    isSkipping = true
                    sections.append(try Section(header: line, origin: origin))
                    isSkipping = false
                } else if !isSkipping {
                    try add(line, origin: origin, table: table, names: names)
                }
            } catch {
                problems.append(Problem(origin: origin, text: error.text))
            }
        }
    }

    private mutating func add(_ line: String, origin: Origin, table: [Setting], names: [String]) throws(UsageError) {
        let keys = sections.last?.kind.keys ?? names
        let (key, rest) = Line.split(line, keys: keys)
        guard keys.contains(key) else {
            if names.contains(key) {
                throw UsageError("\(key) is not a key of this section; put it above the first section")
            }
            throw UsageError(unknown: "key", key, among: keys)
        }
        let text = Line.withoutComment(rest ?? "", of: key)
        // A switch may stand alone, as its flag does.
        let isBareSwitch =
            text.isEmpty && line.splitOnce(at: "=") == nil && table.contains { $0.name == key && $0.wordCount == 0 }
        let words = key == "step" ? Line.words(in: text) : [isBareSwitch ? "yes" : text.unquoted]
        let assignment = Assignment(key: key, words: words, origin: origin)
        if sections.isEmpty {
            assignments.append(assignment)
        } else {
            sections[sections.count - 1].assignments.append(assignment)
        }
    }
}

extension Section {
    fileprivate init(header line: String, origin: Origin) throws(UsageError) {
        let header = Array(line.utf8)
        // A name may hold a `]` or a `#`. It ends at the first `]` that only a comment follows.
        let end = header.indices.first { index in
            header[index] == UInt8(ascii: "]")
                && header[(index + 1)...].first { $0 > 0x20 }.map { "#;".utf8.contains($0) } ?? true
        }
        guard let end else { throw UsageError("this section's name must end with ]") }
        var inside = Array(String(bytes: header[1..<end]).trimmed.utf8)[...]
        let word = inside.take { $0.isLetter }
        guard let kind = Kind(rawValue: word.lowercased()) else {
            throw UsageError(unknown: "section", word, among: ["protect", "step"])
        }
        _ = inside.take { $0 <= 0x20 || $0 == UInt8(ascii: ":") || $0 == UInt8(ascii: ".") }
        self.init(kind: kind, name: String(bytes: inside).unquoted, origin: origin)
    }
}
