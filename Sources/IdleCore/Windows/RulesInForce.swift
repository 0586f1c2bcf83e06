/// The rules that protect one window. The window gets the strictest value of each setting, and the first `on-clear` and
/// `on-restore` hooks among the rules.
struct RulesInForce: Equatable {
    /// The rules that the window currently matches.
    private(set) var matching: [Rule] = []
    /// The rules in `matching`, plus those that still apply from an earlier match, in the order of the configuration.
    private(set) var own: [Rule] = []
    /// The rules taken over from a window that this window belonged to. They hide this window, but they neither close
    /// it nor run a hook for it.
    private var inherited: [Rule] = []

    var all: [Rule] { inherited.isEmpty ? own : own + inherited }
    var isEmpty: Bool { own.isEmpty && inherited.isEmpty }

    var timeout: Duration? { all.lazy.compactMap { $0.timeout }.min() }
    var takesProgram: Bool { all.contains { $0.scope == .program } }
    /// True if a rule that the window currently matches has `action = close`. An earlier match does not count, because
    /// the window may hold other work by now.
    var closes: Bool { matching.contains { $0.action == .close } }
    var onClear: Command? { own.lazy.compactMap { $0.onClear }.first }
    var onRestore: Command? { own.lazy.compactMap { $0.onRestore }.first }

    /// Works out the rules again, after the window or the configuration has changed. `hasBeenOpen` is true if the
    /// window has been open before, so that whatever it matched earlier could be seen.
    mutating func judge(_ window: WindowInfo, by rules: [Rule], hasBeenOpen: Bool, isCleared: Bool) {
        func remains(_ rule: Rule, among earlier: [Rule]) -> Bool {
            guard let old = earlier.first(where: { $0.id == rule.id }) else { return false }
            // A reload must never reveal a window that a policy's sealing rule keeps cleared.
            if isCleared, rule.policy != nil, rule.seals { return true }
            return old.matches == rule.matches && old.alternatives == rule.alternatives
        }
        matching = rules.filter { $0.matches(window) }
        own = rules.filter { rule in
            if matching.contains(where: { $0.id == rule.id }) || rule.hasMatched(window) { return true }
            let outlastsTitle = isCleared || (hasBeenOpen && rule.scope != .title)
            return outlastsTitle && remains(rule, among: own)
        }
        inherited = inherited.isEmpty ? [] : rules.filter { remains($0, among: inherited) }
    }

    /// The names of the sealing rules that hold the window, but that the next daemon could not work out from the
    /// window's class, title or remembered titles.
    var untraceable: [String] {
        let lapsed = own.filter { $0.scope == .title && !matching.contains($0) }
        return (lapsed + inherited).filter { $0.seals }.names
    }

    mutating func inherit(_ rules: [Rule]) {
        let known = Set(all.map { $0.id })
        inherited += rules.filter { !known.contains($0.id) }
    }

    mutating func dropInherited(where isDropped: (Rule) -> Bool) {
        inherited.removeAll(where: isDropped)
    }
}

extension Sequence<Rule> {
    /// The rules' names, sorted and without duplicates, as events and the status list them.
    var names: [String] { Set(map { $0.name }).sorted() }
}
