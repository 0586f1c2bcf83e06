/// Which windows are cleared, and why. Changes only mark windows; `advance` works out the covers that follow.
struct Protection {
    struct Entry {
        var window: WindowInfo
        /// While the window is cleared, a new title neither takes it away nor swaps it for a weaker one.
        var rule: Rule?
        var lastUse: Instant
        var clearing: Clearing?
        /// It has been seen open and matching, so it is no newcomer.
        var isKnown = false
        /// The rule under which subscribers were told that it is cleared.
        var announced: Rule?
        /// The caption of the cover that it has now.
        var caption: String?
    }

    /// The windows that stay cleared when the others are restored.
    enum Spared {
        case nothing
        /// Those that a policy keeps for an unlock.
        case policyUnlocks
        /// Those that any rule does.
        case allUnlocks

        func includes(_ rule: Rule) -> Bool {
            switch self {
            case .nothing: false
            case .policyUnlocks: rule.policyRequiresUnlock
            case .allUnlocks: rule.reveal == .unlock
            }
        }
    }

    /// Where it stands once all that was due is done.
    struct Progress {
        /// Every cover that is called for has been ordered.
        let areSettled: Bool
        let awaitInput: Bool
    }

    var entries: [WindowID: Entry] = [:]
    /// Every protected window is cleared for this reason, those that open later too.
    var clearingForAll: Clearing?
    var isStale = false
    private var isWatching = false
    private var isScanning = false

    var cleared: [WindowID] { entries.values.filter { $0.announced != nil }.map { $0.window.id }.sorted() }

    mutating func see(_ windows: [WindowInfo], _ context: EventContext) {
        guard isWatching else { return }
        for window in windows {
            var entry = entries[window.id] ?? Entry(window: window, lastUse: context.now)
            if window.isOpen, !entry.window.isOpen, entry.clearing == nil { entry.lastUse = context.now }
            entry.window = window
            let new = context.configuration.rule(for: window)
            let isAsStrict = new.map { $0.strictness >= entry.rule?.strictness ?? 0 } ?? false
            if entry.clearing == nil || isAsStrict { entry.rule = new }
            entries[window.id] = entry
        }
        isScanning = false
        isStale = true
    }

    mutating func forget(_ ids: [WindowID]) {
        for id in ids { entries[id] = nil }
        isStale = true
    }

    mutating func reconfigure(_ configuration: Configuration) {
        change { entry in
            // A reload is no way to show a window that a policy keeps for the unlock, though its title has changed.
            if entry.clearing != nil, let old = entry.rule, old.policyRequiresUnlock,
                configuration.rules.contains(where: { $0.isFromPolicy && $0.name == old.name })
            {
                return
            }
            entry.rule = configuration.rule(for: entry.window)
            if entry.rule == nil { entry.clearing = nil }
        }
    }

    mutating func use(_ id: WindowID, at now: Instant) {
        for used in [id] + protectedAncestors(of: id) where entries[used]?.clearing == nil {
            entries[used]?.lastUse = now
        }
    }

    mutating func restartCounts(at now: Instant) {
        change { $0.lastUse = now }
    }

    mutating func clearAll(_ clearing: Clearing) {
        // A window that already needs a click keeps needing it, but a failure must be shown on every cover.
        let overrides = clearing.isSticky && clearing != .request
        if overrides || clearingForAll?.isSticky != true { clearingForAll = clearing }
        change { if let old = $0.clearing, overrides || !old.isSticky { $0.clearing = clearing } }
    }

    /// Input came in the grace.
    mutating func restoreIdle() {
        guard clearingForAll == .idle || entries.values.contains(where: { $0.clearing == .idle }) else { return }
        if clearingForAll == .idle { clearingForAll = nil }
        change { if $0.clearing == .idle { $0.clearing = nil } }
    }

    /// Restores the windows that are not spared, or with `untilInput` leaves that to the next input. Returns whether
    /// any was spared.
    @discardableResult
    mutating func restoreAll(sparing spared: Spared, untilInput: Bool = false, at now: Instant) -> Bool {
        var keptAny = false
        clearingForAll = untilInput ? .idle : nil
        change { entry in
            guard let clearing = entry.clearing else { return }
            if let rule = entry.rule, spared.includes(rule) {
                keptAny = true
                if !clearing.isSticky { entry.clearing = .request }
            } else {
                entry.clearing = untilInput ? .idle : nil
                entry.lastUse = now
            }
        }
        return keptAny
    }

    /// A click on a cover. Returns whether it takes the locker to reveal the window.
    mutating func click(_ id: WindowID, at now: Instant) -> Bool {
        var needsUnlock = false
        for ancestor in protectedAncestors(of: id) {
            guard let clearing = entries[ancestor]?.clearing, clearing.isSticky, let rule = entries[ancestor]?.rule
            else { continue }
            if clearing.needsUnlock(under: rule) {
                needsUnlock = true
            } else {
                entries[ancestor]?.clearing = nil
                entries[ancestor]?.lastUse = now
                clearingForAll = nil
                isStale = true
            }
        }
        return needsUnlock
    }

    /// When the first window's own timeout is due.
    var deadline: Instant? {
        entries.values.lazy.compactMap(Self.ownDeadline).min()
    }

    private static func ownDeadline(_ entry: Entry) -> Instant? {
        guard entry.isKnown, entry.clearing == nil || entry.clearing == .idle else { return nil }
        return entry.rule?.timeout.map { entry.lastUse + $0 }
    }

    mutating func advance(isCounting: Bool, _ context: inout EventContext) -> Progress {
        let configuration = context.configuration
        repeat {
            if isCounting, let deadline, context.now >= deadline {
                let now = context.now
                change { if let due = Self.ownDeadline($0), now >= due { $0.clearing = .ownTimeout } }
            }
            if isStale { reconcile(&context) }
            // A window that has just come to match may be overdue already.
        } while isCounting && context.hasReached(deadline)
        let isNeeded =
            clearingForAll != nil || configuration.hasWindowTimeouts || entries.values.contains { $0.clearing != nil }
        let shouldWatch = isNeeded && !configuration.rules.isEmpty
        if shouldWatch != isWatching {
            isWatching = shouldWatch
            isScanning = shouldWatch
            entries = [:]
            context.windows(.watch(shouldWatch))
        }
        return Progress(areSettled: !isScanning && !isStale, awaitInput: clearingForAll == .idle)
    }

    private mutating func change(_ body: (inout Entry) -> Void) {
        entries = entries.mapValues { entry in
            var entry = entry
            body(&entry)
            return entry
        }
        isStale = true
    }
}
