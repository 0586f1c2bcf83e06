import IdleCore

/// One visit to a setting's field, to show it or to change it. Each kind of value is read and written here, once.
struct Access {
    enum Mode {
        case show
        case set
        /// A policy's duration, over one that somebody chose: the shorter stays.
        case cap
    }

    let mode: Mode
    var words: [String] = []
    var isFromSystem = false
    var home: String?
    private(set) var shown: [String] = []
    private(set) var mistake: UsageError?
    /// A cap found the old value short enough.
    private(set) var keptOld = false

    init(_ mode: Mode) {
        self.mode = mode
    }

    var text: String { words.first ?? "" }
    private var keyword: String { text.trimmed.lowercased() }

    /// Shows the field, or runs `change`, which must leave the field alone if it throws.
    mutating func visit(showing values: [String], _ change: (Access) throws(UsageError) -> Void) {
        guard mode != .show else {
            shown = values
            return
        }
        do { try change(self) } catch { mistake = error }
    }

    mutating func duration(_ field: inout Duration, isPositive: Bool = false) {
        var optional: Duration? = field
        duration(&optional, isPositive: isPositive, canBeOff: false)
        field = optional ?? field
    }

    mutating func duration(_ field: inout Duration?, isPositive: Bool = true, canBeOff: Bool = true) {
        var keptOld = false
        visit(showing: [field?.text ?? "off"]) { access throws(UsageError) in
            let isOff = canBeOff && ["off", "no", "none", "never"].contains(access.keyword)
            let new = isOff ? nil : try Self.duration(in: access.text, isPositive: isPositive)
            if access.mode == .cap, let old = field { keptOld = new.map { old < $0 } ?? true }
            if !keptOld { field = new }
        }
        self.keptOld = keptOld
    }

    static func duration(in text: String, isPositive: Bool) throws(UsageError) -> Duration {
        let duration = try Duration(parsing: text)
        if isPositive, duration < .milliseconds(100) {
            throw UsageError("\(text.quoted) is shorter than the least, 100ms")
        }
        return duration
    }

    mutating func toggle(_ field: inout Bool) {
        visit(showing: [field ? "yes" : "no"]) { access throws(UsageError) in
            switch access.keyword {
            case "yes", "true", "on", "1", "y": field = true
            case "no", "false", "off", "0", "n": field = false
            default: throw UsageError("\(access.text.quoted) is neither yes nor no")
            }
        }
    }

    /// A permission that a policy can take away, and never give back.
    mutating func permission(_ field: inout Bool) {
        let old = field
        toggle(&field)
        keptOld = mode == .cap && field && !old
        if keptOld { field = old }
    }

    /// Returns the index of the name that was chosen.
    mutating func choice(of names: [String], current: String) -> Int? {
        var chosen: Int?
        visit(showing: [current]) { access throws(UsageError) in
            chosen = names.firstIndex(of: access.keyword)
            if chosen == nil { throw UsageError(unknown: "value", access.text, among: names) }
        }
        return chosen
    }

    mutating func pixels(_ field: inout Int, atLeast least: Int) {
        visit(showing: ["\(field)"]) { access throws(UsageError) in
            var rest = Array(access.keyword.utf8)[...]
            let number = Int(rest.take { $0.isDigit })
            guard let number, number >= least, number <= 10000, ["", "px"].contains(String(bytes: rest).trimmed) else {
                throw UsageError("\(access.text.quoted) is not a number of pixels from \(least) to 10000")
            }
            field = number
        }
    }

    /// An empty command takes an earlier one away.
    mutating func command(_ field: inout Command?) {
        visit(showing: field.map { [$0.text] } ?? []) { access throws(UsageError) in
            field = try access.command(access.text)
        }
    }

    func command(_ line: String) throws(UsageError) -> Command? {
        guard line.utf8.count <= 65536 else { throw UsageError("a command is at most 65536 bytes long") }
        return line.trimmed.isEmpty ? nil : isFromSystem ? .system(line) : .shell(line)
    }

    mutating func corners(_ field: inout [Corners.Action]) {
        let signs = field.map { $0 == .lock ? "+" : $0 == .inhibit ? "-" : "0" }
        visit(showing: [signs.joined(separator: "")]) { access throws(UsageError) in
            let signs = Array(access.keyword.utf8)
            guard signs.count == 4, signs.allSatisfy({ "+-0".utf8.contains($0) }) else {
                throw UsageError("\(access.text.quoted) is not four of +, - and 0, like +-00")
            }
            field = signs.map { $0 == UInt8(ascii: "+") ? .lock : $0 == UInt8(ascii: "-") ? .inhibit : .nothing }
        }
    }

    mutating func destination(_ field: inout AuditDestination?) {
        var old = "off"
        if case .file(let path) = field { old = path } else if field == .syslog { old = "syslog" }
        visit(showing: [old]) { access throws(UsageError) in
            switch access.keyword {
            case "", "off", "no", "none": field = nil
            case "syslog": field = .syslog
            default: field = .file(access.text.expandingHome(access.home))
            }
        }
    }
}

extension String {
    func expandingHome(_ home: String?) -> String {
        guard let home, let prefix = ["~/", "$HOME/", "${HOME}/"].first(where: starts) else { return self }
        return home + "/" + dropping(prefix.utf8.count)
    }
}
