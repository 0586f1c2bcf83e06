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

    var entries = WindowTable<Entry>()
    /// Every protected window is cleared for this reason, those that open later too.
    var clearingForAll: Clearing?
    var isStale = false
    private var isWatching = false
    private var isScanning = false

    var cleared: [WindowID] { entries.values.filter { $0.announced != nil }.map { $0.window.id } }
    var awaitsInput: Bool { clearingForAll == .idle }
    /// Every cover that is called for has been ordered.
    var isSettled: Bool { !isScanning && !isStale }

    mutating func see(_ windows: [WindowInfo], _ context: EventContext) {
        guard isWatching else { return }
        for window in windows {
            var entry = entries[window.id] ?? Entry(window: window, lastUse: context.now)
            if window.isOpen, !entry.window.isOpen, entry.clearing == nil { entry.lastUse = context.now }
            entry.window = window
            let new = context.configuration.rule(for: window)
            if entry.clearing == nil || new?.strictness ?? -1 >= entry.rule?.strictness ?? 0 { entry.rule = new }
            entries[window.id] = entry
        }
        (isScanning, isStale) = (false, true)
    }

    mutating func forget(_ ids: [WindowID]) {
        for id in ids { entries[id] = nil }
        isStale = true
    }

    mutating func reconfigure(_ configuration: Configuration) {
        change { entry in
            // A reload is no way to show a window that a policy keeps for the unlock, though its title has changed.
            if entry.clearing != nil, let old = entry.rule, old.isFromPolicy,
                configuration.rules.contains(where: { $0.isFromPolicy && $0.name == old.name })
            {
                return
            }
            entry.rule = configuration.rule(for: entry.window)
            if entry.rule == nil { entry.clearing = nil }
        }
    }

    mutating func use(_ id: WindowID, at now: Instant) {
        guard let index = entries.index(of: id) else { return }
        for index in [index] + protectedAncestors(of: index) where entries.values[index].clearing == nil {
            entries.values[index].lastUse = now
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

    /// Restores every window, or with `untilInput` leaves that to the next input. Without `isUnlocked`, those that
    /// a policy keeps for an unlock stay cleared. Returns whether any did.
    @discardableResult
    mutating func restoreAll(isUnlocked: Bool, untilInput: Bool = false, at now: Instant) -> Bool {
        var keptAny = false
        clearingForAll = untilInput ? .idle : nil
        change { entry in
            guard let clearing = entry.clearing else { return }
            if !isUnlocked, entry.rule?.isFromPolicy == true {
                keptAny = true
                if !clearing.isSticky { entry.clearing = .request }
            } else {
                (entry.clearing, entry.lastUse) = (untilInput ? .idle : nil, now)
            }
        }
        return keptAny
    }

    /// A click on a cover. Returns whether it takes the locker to reveal the window.
    mutating func click(_ id: WindowID, at now: Instant) -> Bool {
        guard let index = entries.index(of: id) else { return false }
        var needsUnlock = false
        for head in protectedAncestors(of: index) {
            let entry = entries.values[head]
            guard let clearing = entry.clearing, clearing.isSticky, let rule = entry.rule else { continue }
            if clearing.needsUnlock(under: rule) {
                needsUnlock = true
            } else {
                (entries.values[head].clearing, entries.values[head].lastUse) = (nil, now)
                (clearingForAll, isStale) = (nil, true)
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

    mutating func advance(isCounting: Bool, _ context: inout EventContext) {
        let configuration = context.configuration
        repeat {
            if isCounting, let deadline, context.now >= deadline {
                let now = context.now
                change { if let due = Self.ownDeadline($0), now >= due { $0.clearing = .ownTimeout } }
            }
            if isStale { reconcile(&context) }
            // A window that has just come to match may be overdue already.
        } while isCounting && deadline.map({ $0 <= context.now }) ?? false
        let isNeeded =
            clearingForAll != nil || configuration.hasWindowTimeouts || entries.values.contains { $0.clearing != nil }
        let shouldWatch = isNeeded && !configuration.rules.isEmpty
        guard shouldWatch != isWatching else { return }
        (isWatching, isScanning, entries) = (shouldWatch, shouldWatch, WindowTable())
        context.desktop(.watchWindows(shouldWatch))
    }

    private mutating func change(_ body: (inout Entry) -> Void) {
        for index in entries.values.indices { body(&entries.values[index]) }
        isStale = true
    }
}
