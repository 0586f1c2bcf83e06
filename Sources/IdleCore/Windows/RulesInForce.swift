/// The rules that protect one window. It gets the strictest of each thing, and the first hooks.
struct RulesInForce: Equatable {
    /// Those that it matches as it is now.
    private(set) var matching: [Rule] = []
    /// Those too that it has matched, in the order of the configuration.
    private(set) var own: [Rule] = []
    /// Those of a window that it belonged to. They hide it, and neither close it nor run a hook for it.
    private var inherited: [Rule] = []

    var all: [Rule] { inherited.isEmpty ? own : own + inherited }
    var isEmpty: Bool { own.isEmpty && inherited.isEmpty }

    var timeout: Duration? { all.lazy.compactMap { $0.timeout }.min() }
    var takesProgram: Bool { all.contains { $0.scope == .program } }
    /// A window that has moved on may hold other work.
    var closes: Bool { matching.contains { $0.action == .close } }
    var onClear: Command? { own.lazy.compactMap { $0.onClear }.first }
    var onRestore: Command? { own.lazy.compactMap { $0.onRestore }.first }

    /// Works them out again, for a window or for rules that have changed. `hasBeenOpen`: what it matched before was
    /// there to be seen.
    mutating func judge(_ window: WindowInfo, by rules: [Rule], hasBeenOpen: Bool, isCleared: Bool) {
        func remains(_ rule: Rule, among earlier: [Rule]) -> Bool {
            guard let old = earlier.first(where: { $0.id == rule.id }) else { return false }
            // No reload shows a window that a policy keeps.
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

    /// The names of the rules that take a password, and that nothing on the window would tell the next daemon of.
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
    /// Each once, as events and the status list them.
    var names: [String] { Set(map { $0.name }).sorted() }
}
