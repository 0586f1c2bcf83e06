import IdleCore

/// Saves the settings in the daemon's notes, and restores them in its successor.
extension RunningSettings {
    /// How long a successor keeps the partner's settings. A partner that is still running joins again within this time.
    private static let partnersReturn: Duration = .seconds(10)

    package var notes: Notes {
        var notes = Notes()
        if let partner { notes.add("partner", more: partner.words) }
        for layer in sources.layers {
            notes.add("set", layer.end, more: Sources(flags: layer.assignments, program: layer.program).words)
        }
        for (program, isInstalled) in files.programs { notes.add("program", program, isInstalled) }
        for (path, reading) in files.readings {
            switch reading {
            case .contents(let bytes, _): notes.add("file", path, true, String(fileContents: bytes))
            case .missing: notes.add("file", path, false)
            case .tooLarge, .unreadable: break
            }
        }
        return notes
    }

    /// Loads the settings when a successor starts. `read` returns nil for a file whose read hangs. The dead daemon's
    /// copy is used in place of such a file, and of a file that has come to contain a mistake. Programs are not looked
    /// up again, since reading a folder may hang too.
    package mutating func load(
        inheriting notes: Notes, at now: Instant, read: (_ path: String, _ limit: Int) -> FileReading?
    ) throws(UsageError) -> Resolved {
        var copies: [String: FileReading] = [:]
        var programs: [String: Bool] = [:]
        for var row in notes.all("file") {
            guard let path: String = row.take() else { continue }
            copies[path] = row.takeFlag() ? .contents(Array((row.take() ?? "").utf8), isRootsAlone: true) : .missing
        }
        for var row in notes.all("program") {
            if let program: String = row.take() { programs[program] = row.takeFlag() }
        }
        var readings = copies
        for path in copies.keys { readings[path] = read(path, Document.mostMegabytes << 20) ?? copies[path] }
        files = RememberedEnvironment(files.machine, readings: readings, programs: programs)
        if !copies.isEmpty { try replaceFaultyFiles(with: copies) }
        if let row = notes["partner"] { _ = try? join(Array(row.words), for: 0, until: now + Self.partnersReturn) }
        for var row in notes.all("set") {
            let end = row.take(upTo: now + .longestSetting)
            if !now.hasReached(end) { _ = try? set(Array(row.words), until: end) }
        }
        return try load()
    }

    /// Replaces files that have mistakes with the dead daemon's copies. The user can forge a copy, so the copy of a
    /// policy is used only if the policy file itself has a mistake.
    private mutating func replaceFaultyFiles(with copies: [String: FileReading]) throws(UsageError) {
        func replace(_ paths: [String]) {
            let readings = files.readings.merging(copies.filter { paths.contains($0.key) }) { $1 }
            files = RememberedEnvironment(files.machine, readings: readings, programs: files.programs)
        }
        replace(sources.policies(in: files).filter { !$0.alone.problems.isEmpty }.map { $0.path })
        if try !load().problems.isEmpty { replace(sources.configPaths(in: files)) }
    }
}
