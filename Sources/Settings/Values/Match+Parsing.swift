import IdleCore

extension Match {
    /// The attribute of a window that a match tests. Each kind is also a key of a `[protect]` section.
    enum Kind: String, CaseIterable {
        case className = "class"
        case instance, title, pid, id

        var form: ValueForm {
            switch self {
            case .className, .instance, .title: ValueForm(operands: [.other("GLOB")], syntax: .pattern)
            case .pid, .id: ValueForm(operands: [.other("N")], syntax: .keyword)
            }
        }
    }

    /// The most bytes in a match's value. A glob is tried at every change of a title, at a cost that grows with its
    /// length.
    private static let longestValue: Int = 1024

    /// Reads `class=firefox*`, `pid=12`, or a bare glob.
    init(parsing text: String) throws(UsageError) {
        guard let parts = text.splitOnce(at: "=") else {
            guard !text.trimmed.isEmpty else {
                throw UsageError("a match cannot be empty; write one like class=firefox*")
            }
            self = .classOrInstance(Glob(text.trimmed))
            return
        }
        let key = parts.before.trimmed.lowercased()
        guard let kind = Kind(rawValue: key) else {
            throw UsageError(unknown: "kind of match", key, among: Kind.allCases.map { $0.rawValue })
        }
        try self.init(kind, value: parts.after.trimmed.unquoted)
    }

    init(_ kind: Kind, value: String) throws(UsageError) {
        guard !value.isEmpty else { throw UsageError("\(kind.rawValue) needs a value to match") }
        guard value.utf8.count <= Self.longestValue else {
            throw UsageError("a match is at most \(Self.longestValue) bytes long")
        }
        switch kind {
        case .className: self = .className(Glob(value))
        case .instance: self = .instance(Glob(value))
        case .title: self = .title(Glob(value))
        case .pid: self = .pid(try Self.processID(in: value))
        case .id: self = .id(try Self.windowID(in: value))
        }
    }

    private static func processID(in text: String) throws(UsageError) -> Int {
        guard let pid = Int(text), pid > 0 else { throw UsageError("\(text.quoted) is not a process id") }
        return pid
    }

    private static func windowID(in text: String) throws(UsageError) -> WindowID {
        let hexDigits = text.removingScalarPrefix("0x") ?? text.removingScalarPrefix("0X")
        guard let id = WindowID(hexDigits ?? text, radix: hexDigits == nil ? 10 : 16), id > 0 else {
            throw UsageError("\(text.quoted) is not a window id; write one like 0x1a00003")
        }
        return id
    }

    /// The kind of the match, or nil for a bare glob, which matches the class or the instance.
    var kind: Kind? {
        switch self {
        case .className: .className
        case .instance: .instance
        case .title: .title
        case .pid: .pid
        case .id: .id
        case .classOrInstance: nil
        }
    }

    var valueText: String {
        switch self {
        case .className(let glob), .instance(let glob), .classOrInstance(let glob), .title(let glob): glob.text
        case .pid(let pid): "\(pid)"
        case .id(let id): id.hex
        }
    }

    /// The match in the form that `--protect` takes.
    var written: String {
        guard let kind else { return valueText }
        return "\(kind.rawValue)=\(valueText)"
    }
}
