import IdleCore

extension Match {
    static var keys: [String] { ["class", "instance", "title", "pid", "id"] }

    /// Reads `class=firefox*`, `pid=12`, or a bare glob.
    init(parsing text: String) throws(UsageError) {
        guard let (key, value) = text.splitOnce(at: "=") else {
            guard !text.trimmed.isEmpty else {
                throw UsageError("a match cannot be empty; write one like class=firefox*")
            }
            self = .classOrInstance(Glob(text.trimmed))
            return
        }
        try self.init(key: key.trimmed.lowercased(), value: value.trimmed.unquoted)
    }

    init(key: String, value: String) throws(UsageError) {
        guard Self.keys.contains(key) else { throw UsageError(unknown: "kind of match", key, among: Self.keys) }
        guard !value.isEmpty else { throw UsageError("\(key) needs a value to match") }
        guard value.utf8.count <= 1024 else { throw UsageError("a match is at most 1024 bytes long") }
        switch key {
        case "class":
            self = .className(Glob(value))
        case "instance":
            self = .instance(Glob(value))
        case "title":
            self = .title(Glob(value))
        case "pid":
            guard let pid = Int(value), pid > 0 else { throw UsageError("\(value.quoted) is not a process id") }
            self = .pid(pid)
        default:
            let isHex = value.lowercased().starts("0x")
            guard let number = Int(value.dropping(isHex ? 2 : 0), radix: isHex ? 16 : 10),
                let id = WindowID(exactly: number), id > 0
            else { throw UsageError("\(value.quoted) is not a window id; write one like 0x1a00003") }
            self = .id(id)
        }
    }

    /// The key and the value that a `[protect]` section would have.
    var written: (key: String, value: String) {
        switch self {
        case .className(let glob): ("class", glob.text)
        case .instance(let glob): ("instance", glob.text)
        case .classOrInstance(let glob): ("match", glob.text)
        case .title(let glob): ("title", glob.text)
        case .pid(let pid): ("pid", "\(pid)")
        case .id(let id): ("id", id.hex)
        }
    }
}
