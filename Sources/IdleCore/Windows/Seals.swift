/// The state of each rule that needs an unlock or a login to reveal its windows. The state outlasts those windows.
struct Seals {
    private struct Entry {
        var timeout: Duration?
        /// The last time that a window was used while it matched the rule. Nil once the rule is stale, which means that
        /// the rule's timeout has passed since that use.
        var lastUse: Instant?
        var isSealed = false
        /// The windows that were in use when another window sealed the rule. They stay visible until the rule is stale.
        var spared: Set<WindowID> = []

        var staleAt: Instant? {
            guard let lastUse, let timeout else { return nil }
            return lastUse + timeout
        }
    }

    /// The state of each rule. A rule has no entry until some window has matched it.
    private var entries: [Rule.ID: Entry] = [:]

    /// `names` has the names of the rules that an earlier daemon left sealed.
    init(names: [String], among rules: [Rule]) {
        for rule in rules where rule.seals && names.contains(rule.name) {
            entries[rule.id] = Entry(timeout: rule.timeout, isSealed: true)
        }
    }

    var sealedNames: [String] { Set(entries.filter { $0.value.isSealed }.map { $0.key.name }).sorted() }

    /// When the first of these rules goes stale.
    func deadline(of rules: [Rule]) -> Instant? {
        rules.lazy.compactMap { entries[$0.id]?.staleAt }.min()
    }

    func isAnySealed(of rules: [Rule]) -> Bool {
        rules.contains { entries[$0.id]?.isSealed == true }
    }

    func spares(_ head: WindowID, under rule: Rule) -> Bool {
        entries[rule.id]?.spared.contains(head) == true
    }

    /// Starts the count of rules that no window has matched before.
    mutating func begin(_ rules: [Rule], at moment: Instant) {
        for rule in rules where rule.seals && entries[rule.id] == nil {
            entries[rule.id] = Entry(timeout: rule.timeout, lastUse: moment)
        }
    }

    /// Records a use of these rules, which postpones their timeouts. A use never lifts a seal.
    mutating func refresh(_ rules: [Rule], at moment: Instant) {
        for rule in rules {
            guard let lastUse = entries[rule.id]?.lastUse else { continue }
            entries[rule.id]?.lastUse = max(lastUse, moment)
        }
    }

    mutating func expire(_ rules: [Rule], at now: Instant) {
        for rule in rules where now.hasReached(entries[rule.id]?.staleAt) {
            entries[rule.id] = Entry(timeout: rule.timeout, isSealed: true)
        }
    }

    /// Seals the rule, but spares the windows in `inUse`, which is evaluated only if the rule was not sealed already.
    mutating func seal(_ rule: Rule, sparing inUse: @autoclosure () -> Set<WindowID>) {
        guard rule.seals, entries[rule.id]?.isSealed != true else { return }
        let spared = inUse()
        let lastUse = spared.isEmpty ? nil : entries[rule.id]?.lastUse
        entries[rule.id] = Entry(timeout: rule.timeout, lastUse: lastUse, isSealed: true, spared: spared)
    }

    /// Lifts the seals of these rules and restarts their counts, after someone has authenticated for them.
    mutating func lift(_ rules: [Rule], at now: Instant) {
        for rule in rules where entries[rule.id] != nil {
            entries[rule.id] = Entry(timeout: rule.timeout, lastUse: now)
        }
    }

    /// Stops sparing windows that have closed, because their ids can be reused.
    mutating func forget(_ ids: [WindowID]) {
        for id in entries.keys { entries[id]?.spared.subtract(ids) }
    }

    mutating func reconfigure(to rules: [Rule]) {
        let old = entries
        entries = [:]
        for rule in rules where rule.seals {
            entries[rule.id] = old[rule.id]
            entries[rule.id]?.timeout = rule.timeout
        }
    }
}

extension Seals {
    func write(to notes: inout Notes) {
        for (id, entry) in entries {
            notes.add("seal", id.word, entry.lastUse, entry.isSealed, more: entry.spared.map { $0.word })
        }
    }

    /// Restores the entries from a dead daemon's notes. A rule that the root window's property lists as sealed stays
    /// sealed, whatever the notes say.
    mutating func resume(from notes: Notes, _ context: EventContext) {
        for var row in notes.all("seal") {
            let name: String? = row.take()
            guard let rule = context.configuration.rules.first(where: { $0.seals && $0.id.word == name }) else {
                continue
            }
            entries[rule.id] = Entry(
                timeout: rule.timeout, lastUse: row.take(upTo: context.now),
                isSealed: row.takeFlag() || isAnySealed(of: [rule]),
                spared: Set(row.words.compactMap { WindowID($0) }))
        }
    }
}
