import IdleCore

/// The settings that one `--set`, or the partner's command line, applies on top of a running daemon's settings.
struct Layer: Equatable, Sendable {
    var assignments: [Assignment]
    /// The lock command given after `--`.
    let program: [String]
    /// The time at which the layer expires, or nil if it has no time limit.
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

    /// True if this layer overrides everything in `earlier` and lasts at least as long, so that `earlier` can never
    /// take effect again.
    func buries(_ earlier: Layer) -> Bool {
        if let end, earlier.end.map({ $0 > end }) ?? true { return false }
        let replaced = keys.filter { Setting.named($0)?.value.form.isRepeatable == false }
        return (earlier.program.isEmpty || replaced.contains("locker"))
            && earlier.assignments.allSatisfy { replaced.contains($0.key) || assignments.contains($0) }
    }
}
