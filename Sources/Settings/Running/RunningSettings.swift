import IdleCore

/// A daemon's settings, and the ways in which they change while it runs. A request that is refused changes nothing.
package struct RunningSettings {
    package enum Refusal: Error, Equatable {
        case bad(String)
        /// `what` ends a sentence that starts with the policy.
        case forbidden(what: String, policy: String)
    }

    private static let mostValues: Int = 256
    private static let mostBytes: Int = 256 << 10

    var sources: Sources
    /// Only a reload takes up an edit, so a file that is half written can spoil neither a `--set` nor the end of one.
    var files: RememberedMachine
    /// The client that has joined.
    private(set) var partner: (id: Int, imitatedProgram: ImitatedProgram?, words: [String])?

    package init(_ sources: Sources, on machine: any SettingsEnvironment) {
        self.sources = sources
        files = RememberedMachine(machine)
    }

    /// The same settings, which ask this machine whatever is not in the files that they have read.
    package func moved(to machine: any SettingsEnvironment) -> RunningSettings {
        var moved = self
        moved.files = RememberedMachine(machine, readings: files.readings)
        return moved
    }

    /// Asks the machine all that the ends of the layers will ask it.
    package func rehearseEnds() {
        var later = self
        while let end = later.deadline { _ = try? later.dropLayers(endedBy: end) }
        _ = try? withoutLayers.resolve()
    }

    /// When the next layer ends.
    package var deadline: Instant? { .earliest(sources.layers.compactMap { $0.end }.min(), sources.partner?.end) }

    /// The daemon is xss-lock's line, and no line of xautolock's has joined it.
    package var isXSSLocksAlone: Bool { sources.imitated == [.xssLock] && partner == nil }

    /// What lies over the files and the flags.
    package var laidOver: [WrittenSetting] { (sources.partner?.written ?? []) + sources.layers.flatMap { $0.written } }

    /// For the start.
    package func load() throws(UsageError) -> Resolved {
        try sources.load(from: files)
    }

    private func resolve(isLimited: Bool = true) throws(Refusal) -> Resolved {
        do { return try sources.load(from: files, isLimited: isLimited) } catch { throw .bad(error.text) }
    }

    private var withFreshFiles: RunningSettings {
        var fresh = self
        fresh.files = RememberedMachine(files.machine)
        return fresh
    }

    private var withoutLayers: RunningSettings {
        var bare = self
        bare.sources.layers = []
        bare.sources.partner = nil
        return bare
    }

    /// Unlike the start, it can refuse a file with a mistake.
    package mutating func reload() throws(Refusal) -> Resolved {
        let fresh = withFreshFiles
        // What lies over the files will end, so they must be right without it.
        _ = try fresh.withoutLayers.resolve()
        let resolved = try fresh.resolve()
        guard resolved.problems.isEmpty else {
            throw .bad((resolved.problems + ["the running settings stay"]).joined(separator: "\n"))
        }
        self = fresh
        return resolved
    }

    /// The settings in force, and the problems of the files as they are now, for someone who is about to reload.
    package func report() throws(Refusal) -> SettingsReport {
        let running = try resolve()
        let fresh = try withFreshFiles.resolve()
        let change = Finding(
            .filesChanged, "the files have changed since the daemon read them", fix: "xlull --reload applies that")
        let warnings = running.findings + (fresh.configuration == running.configuration ? [] : [change])
        return SettingsReport(listing: running.listing, warnings: warnings, problems: fresh.problems)
    }

    package mutating func unset() throws(Refusal) -> Resolved {
        sources.layers = []
        return try resolve()
    }

    package mutating func dropLayers(endedBy now: Instant) throws(Refusal) -> Resolved {
        sources.layers.removeAll { now.hasReached($0.end) }
        if now.hasReached(sources.partner?.end) { (partner, sources.partner) = (nil, nil) }
        return try resolve()
    }

    /// Nil unless a flag or a `--set` has `--protect id=` with this window.
    package mutating func dropRules(naming window: WindowID) throws(Refusal) -> Resolved? {
        func namesWindow(_ assignment: Assignment) -> Bool {
            assignment.key == "protect" && assignment.words.contains { (try? Match(parsing: $0)) == .id(window) }
        }
        guard (sources.flags + sources.layers.flatMap { $0.assignments }).contains(where: namesWindow) else {
            return nil
        }
        sources.flags.removeAll(where: namesWindow)
        for index in sources.layers.indices { sources.layers[index].assignments.removeAll(where: namesWindow) }
        sources.layers.removeAll { $0.keys.isEmpty }
        return try resolve()
    }

    package mutating func set(_ words: [String], until end: Instant?) throws(Refusal) -> Resolved {
        let layer = Layer(try Self.parse(["--set"] + words), until: end)
        guard !layer.keys.isEmpty else { throw .bad("--set needs a setting") }
        var changed = self
        changed.sources.layers = sources.layers.filter { !layer.buries($0) } + [layer]
        try changed.checkSize()
        let wanted = try changed.resolve(isLimited: false)
        let known = try resolve(isLimited: false).problems
        if let problem = wanted.problems.first(where: { !known.contains($0) }) { throw .bad(problem) }
        try checkGuard(against: layer)
        let resolved = try changed.resolve()
        if let key = layer.keys.first(where: { !resolved.grants($0, asIn: wanted) }) {
            throw .forbidden(what: "that value of \(key)", policy: resolved.configuration.policy.source)
        }
        self = changed
        return resolved
    }

    /// Nil unless the line is the other one of a pair, and the first to come. A line with an `end` only keeps the
    /// place of a dead daemon's partner, until that has joined again.
    package mutating func join(_ words: [String], for client: Int, until end: Instant? = nil) throws(Refusal)
        -> Resolved?
    {
        let line = try Self.parse(words)
        let filesAlone = try? Sources(configPath: sources.configPath).load(from: files, isLimited: false).configuration
        let isVacant = partner == nil || sources.partner?.end != nil
        let isGuarded = try !withoutLayers.resolve(isLimited: false).configuration.policy.allowDisable
        guard isVacant,
            let pairing = sources.pairing(with: line, over: filesAlone ?? Configuration(), isGuarded: isGuarded)
        else {
            return nil
        }
        var joined = self
        joined.partner = (client, line.halfOfPair, words)
        joined.sources.partner = Layer(pairing, until: end)
        let resolved = try joined.resolve()
        self = joined
        return resolved
    }

    package mutating func dropPartner(heldBy client: Int) throws(Refusal) -> Resolved? {
        guard partner?.id == client else { return nil }
        partner = nil
        sources.partner = nil
        return try resolve()
    }

    package mutating func dropXAutolockPartner() throws(Refusal) -> Resolved? {
        guard let partner, partner.imitatedProgram == .xautolock else { return nil }
        return try dropPartner(heldBy: partner.id)
    }

    private static func parse(_ words: [String]) throws(Refusal) -> Sources {
        do { return try ArgumentParser.parse(words).sources } catch { throw .bad(error.text) }
    }

    private func checkSize() throws(Refusal) {
        let count = sources.layers.reduce(0) { $0 + $1.keys.count }
        let bytes = sources.layers.reduce(0) { $0 + $1.byteCount }
        guard count > Self.mostValues || bytes > Self.mostBytes else { return }
        throw .bad("--set holds at most \(Self.mostValues) values and \(Self.mostBytes >> 10) kB; see --unset")
    }

    /// Whoever has started a daemon that cannot be disabled does not want it given a month's timeout either. A policy
    /// says for itself what is fixed.
    private func checkGuard(against layer: Layer) throws(Refusal) {
        var started = self
        started.sources.layers = []
        let own = try started.resolve(isLimited: false).configuration.policy
        guard !own.allowDisable, let key = layer.keys.first(where: { $0 != "protect" }) else { return }
        throw .forbidden(what: "setting \(key), since it does not allow disabling", policy: own.source)
    }
}
