import IdleCore

/// What one `--set`, or the other line of a pair, has laid over a running daemon's settings.
struct Layer: Equatable, Sendable {
    var assignments: [Assignment]
    /// The lock command given after `--`.
    let program: [String]
    /// Nil is no limit.
    let end: Instant?

    init(_ sources: Sources, until end: Instant? = nil) {
        assignments = sources.flags.map { Assignment(key: $0.key, words: $0.words, origin: .layer) }
        program = sources.program
        self.end = end
    }

    var keys: [String] { assignments.map { $0.key } + (program.isEmpty ? [] : ["locker"]) }
    var byteCount: Int { (assignments.flatMap { $0.words } + program).reduce(0) { $0 + $1.utf8.count } }

    var written: [WrittenSetting] {
        let locker = Assignment(key: "locker", words: [Command.program(program).text])
        let keys = Setting.all.map { $0.key }
        return (assignments + (program.isEmpty ? [] : [locker])).map { $0.written(among: keys) }
    }

    /// Whether nothing of an earlier layer can show again under this one.
    func buries(_ earlier: Layer) -> Bool {
        if let end, earlier.end.map({ $0 > end }) ?? true { return false }
        let replaced = keys.filter { Setting.named($0)?.value.form.isRepeatable == false }
        return (earlier.program.isEmpty || replaced.contains("locker"))
            && earlier.assignments.allSatisfy { replaced.contains($0.key) || assignments.contains($0) }
    }
}
