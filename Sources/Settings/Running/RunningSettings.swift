import IdleCore

/// A daemon's settings, and the ways in which they change while it runs. A request that is refused changes nothing.
package struct RunningSettings {
    package enum Refusal: Error, Equatable {
        case bad(String)
        /// A policy forbids the request. `what` names the forbidden thing, and completes the message that names the
        /// policy.
        case forbidden(what: String, policy: String)
    }

    private static let mostValues: Int = 256
    private static let mostBytes: Int = 256 << 10

    var sources: Sources
    /// The files as they were last read. Only a reload reads them again, so a half-written file cannot spoil a `--set`
    /// or the expiry of one.
    var files: RememberedEnvironment
    /// The partner's client connection and command line, or nil if no partner has joined.
    private(set) var partner: (id: Int, imitatedProgram: ImitatedProgram?, words: [String])?

    package init(_ sources: Sources, on machine: any SettingsEnvironment) {
        self.sources = sources
        files = RememberedEnvironment(machine)
    }

    /// Returns a copy that keeps the files already read, and asks `machine` for everything else.
    package func moved(to machine: any SettingsEnvironment) -> RunningSettings {
        var moved = self
        moved.files = RememberedEnvironment(machine, readings: files.readings)
        return moved
    }

    /// Resolves the settings as they will be after each layer expires, and discards the results. This makes every query
    /// that the expiries will make, so that the environment can cache the answers in advance.
    package func rehearseEnds() {
        var later = self
        while let end = later.deadline { _ = try? later.dropLayers(endedBy: end) }
        _ = try? withoutLayers.resolve()
    }

    /// The time at which the next layer expires, or nil if no layer has a time limit.
    package var deadline: Instant? { .earliest(sources.layers.compactMap { $0.end }.min(), sources.partner?.end) }

    /// True if the daemon was started with an xss-lock line, and no xautolock line has joined it.
    package var isXSSLocksAlone: Bool { sources.imitated == [.xssLock] && partner == nil }

    /// The settings that the partner and `--set` have applied on top of the files and the flags.
    package var laidOver: [WrittenSetting] { (sources.partner?.written ?? []) + sources.layers.flatMap { $0.written } }

    /// Loads the settings when the daemon starts.
    package func load() throws(UsageError) -> Resolved {
        try sources.load(from: files)
    }

    private func resolve(isLimited: Bool = true) throws(Refusal) -> Resolved {
        do { return try sources.load(from: files, isLimited: isLimited) } catch { throw .bad(error.text) }
    }

    private var withFreshFiles: RunningSettings {
        var fresh = self
        fresh.files = RememberedEnvironment(files.machine)
        return fresh
    }

    private var withoutLayers: RunningSettings {
        var bare = self
        bare.sources.layers = []
        bare.sources.partner = nil
        return bare
    }

    /// Reads the files again. Unlike `load()`, this refuses a file that has a mistake.
    package mutating func reload() throws(Refusal) -> Resolved {
        let fresh = withFreshFiles
        // The layers will end at some time, so the files must also be valid without them.
        _ = try fresh.withoutLayers.resolve()
        let resolved = try fresh.resolve()
        guard resolved.problems.isEmpty else {
            throw .bad((resolved.problems + ["the running settings stay"]).joined(separator: "\n"))
        }
        self = fresh
        return resolved
    }

    /// Returns the settings in force, with the problems of the files as they are on disk, so that a user can check the
    /// files before a reload.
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

    /// Removes every `--protect id=` that names this window from the flags and the `--set` layers. Returns nil if there
    /// is none.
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

    /// Makes a client the partner, and applies its command line. Returns nil if that line does not form a pair with the
    /// daemon's, or if there is a partner already. A line with an `end` only holds the place of a dead daemon's
    /// partner, until that partner has joined again.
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

    /// Refuses every setting but `protect` if the user's own settings forbid disabling, since setting a timeout of a
    /// month would have the same effect. Policies are left out here, because a policy says for itself what is fixed.
    private func checkGuard(against layer: Layer) throws(Refusal) {
        var started = self
        started.sources.layers = []
        let own = try started.resolve(isLimited: false).configuration.policy
        guard !own.allowDisable, let key = layer.keys.first(where: { $0 != "protect" }) else { return }
        throw .forbidden(what: "setting \(key), since it does not allow disabling", policy: own.source)
    }
}
