/// Every window with its standing, and the seals. Changes only mark them; `settle` draws the conclusions.
struct Roster {
    private(set) var windows: Windows = [:]
    private(set) var families = Families()
    private(set) var seals: Seals
    /// Every protected window is cleared for this reason, those that open later too.
    private(set) var clearingForAll: Clearing?
    /// While xlull is disabled, only the clocks of a policy's sealing rules run.
    var isEnabled = true
    /// The windows that have closed since it last settled. Their families may need what they were.
    private var departed: Windows = [:]

    init(_ seals: Seals) {
        self.seals = seals
    }

    var isAnythingHidden: Bool {
        clearingForAll != nil || !seals.sealedNames.isEmpty || windows.values.contains { $0.clearing != nil }
    }

    func heads(of id: WindowID) -> [TrackedWindow] {
        families.heads(of: id, in: windows).sorted().compactMap { windows[$0] }
    }

    /// When a head will be cleared if nobody uses it.
    func deadline(of head: TrackedWindow) -> Instant? {
        guard head.info.isOpen, head.isWithinReach else { return nil }
        return .earliest(ownDeadline(of: head), seals.deadline(of: running(head.rules.matching)))
    }

    /// The rules whose clocks run.
    func running(_ rules: [Rule]) -> [Rule] {
        isEnabled ? rules : rules.filter { $0.outlastsDisabling }
    }

    private func ownDeadline(of window: TrackedWindow) -> Instant? {
        guard window.info.isOpen, window.isWithinReach else { return nil }
        return running(window.rules.all).compactMap { $0.timeout }.min().map { window.lastUse + $0 }
    }

    // MARK: What happens to windows

    /// Returns whether any of it is news.
    mutating func see(_ seen: [WindowInfo], under plan: CoverPlan, _ context: inout EventContext) -> Bool {
        let changed = seen.filter { windows[$0.id]?.info != $0 }
        let newPopups = changed.filter { $0.isPopup && $0.transientFor == nil && windows[$0.id]?.info.isOpen != true }
        for info in changed {
            windows[info.id, default: TrackedWindow(info, context)].update(to: info, context)
            noteTitles(on: info.id, &context)
        }
        if !newPopups.isEmpty {
            let guesses = newPopups.map(Openers(windows, plan).opener)
            for (popup, opener) in zip(newPopups, guesses) { windows[popup.id]?.opener = opener }
        }
        return !changed.isEmpty
    }

    mutating func forget(_ ids: [WindowID]) {
        for id in ids {
            if let window = windows.removeValue(forKey: id) { departed[id] = window }
        }
        seals.forget(ids)
    }

    mutating func forgetAll() {
        windows = [:]
        families = Families()
    }

    mutating func reconfigure(_ context: inout EventContext) {
        seals.reconfigure(to: context.configuration.rules)
        for id in windows.keys.sorted() {
            windows[id]?.judge(by: context.configuration)
            // A family that the new rules dissolve leaves no orphans.
            windows[id]?.guardian = nil
            noteTitles(on: id, &context)
        }
    }

    /// Use of any window of a family is use of its heads. Returns whether it has any.
    mutating func use(_ id: WindowID, at now: Instant) -> Bool {
        let heads = heads(of: id)
        for used in heads + [windows[id]].compactMap({ $0 }) {
            windows[used.info.id]?.lastUse = now
            seals.refresh(used.rules.matching, at: now)
        }
        return !heads.isEmpty
    }

    /// After a pause or a sleep, neither of which stops the clock of a policy's sealing rule.
    mutating func restartCounts(_ context: EventContext) {
        change { if !$0.rules.all.contains(where: \.outlastsDisabling) { $0.lastUse = context.now } }
        seals.refresh(context.configuration.rules.filter { !$0.outlastsDisabling }, at: context.now)
    }

    // MARK: Clearing and revealing

    mutating func clearAll(_ clearing: Clearing) {
        // A window that already needs a click keeps needing it, but a failure must be shown on every cover.
        let overrides = clearing.isSticky && clearing != .request
        if overrides || clearingForAll?.isSticky != true { clearingForAll = clearing }
        change { if let old = $0.clearing, overrides || !old.isSticky { $0.clear(clearing) } }
    }

    /// Returns whether there was anything to restore.
    mutating func restoreIdle(_ context: EventContext) -> Bool {
        let isForAll = clearingForAll?.endsAtInput == true
        guard isForAll || windows.values.contains(where: { $0.clearing?.endsAtInput == true }) else { return false }
        if isForAll { clearingForAll = nil }
        change { if $0.clearing?.endsAtInput == true { $0.reveal(under: context.configuration) } }
        return true
    }

    /// Reveals the cleared windows that `isChosen` picks, or with `untilInput` leaves that to the next input. A rule
    /// that still has a cleared window is sealed again.
    mutating func reveal(
        lifting rules: [Rule], untilInput: Bool, _ context: EventContext, where isChosen: (TrackedWindow) -> Bool
    ) {
        clearingForAll = untilInput ? .idle : nil
        seals.lift(rules, at: context.now)
        change { window in
            guard let clearing = window.clearing else { return }
            if isChosen(window) {
                window.lastUse = context.now
                if untilInput { window.clear(.idle) } else { window.reveal(under: context.configuration) }
            } else if !clearing.isSticky {
                window.clear(.request)
            }
        }
    }

    // MARK: Settling

    /// Each step takes what the ones before it have found.
    mutating func settle(_ context: EventContext) {
        var newcomers = appointHeads()
        if provideForOrphans() { newcomers.formUnion(appointHeads()) }
        admit(newcomers)
        for (id, window) in windows where context.hasReached(ownDeadline(of: window)) {
            windows[id]?.clear(.ownTimeout)
        }
        seals.expire(running(context.configuration.rules), at: context.now)
        repeat { sealRulesOfClearedWindows() } while enforceSeals()
    }

    /// Notes which head each window goes with, for the day that it loses it.
    mutating func noteGuardians(_ leaders: [WindowID: WindowID]) {
        change { window in
            let canOutliveHead = window.info.isOpen && window.info.kind != .menu
            window.guardian = canOutliveHead ? leaders[window.info.id] : nil
        }
    }

    /// Leaves on each window what the next daemon could not work out.
    mutating func noteHeldWindows(_ context: inout EventContext) {
        change { window in
            let names = window.rules.untraceable
            if names != window.heldUnder { context.windows(.noteHeldUnder(names, on: window.info.id)) }
            window.heldUnder = names
        }
    }

    /// For each window the head that it goes with: a cleared one if it has any, and of those the hardest to reveal.
    func leaders() -> [WindowID: WindowID] {
        families.leaders(in: windows) { $0.barrier }
    }

    /// Says of a window that opens now why it would be cleared at once.
    func clearingOnOpening(besides newcomers: Set<WindowID> = []) -> (TrackedWindow) -> Clearing? {
        var inUse: Set<Rule.ID> = []
        var latest: [Rule.ID: (id: WindowID, clearing: Clearing)] = [:]
        for (id, window) in windows where window.standing != .follower && window.info.isOpen && !newcomers.contains(id)
        {
            for rule in window.rules.all {
                guard let clearing = window.clearing else {
                    inUse.insert(rule.id)
                    continue
                }
                if id >= latest[rule.id]?.id ?? id { latest[rule.id] = (id, clearing) }
            }
        }
        return { [clearingForAll, seals] window in
            let rules = window.rules.all
            guard !rules.isEmpty else { return nil }
            let shared = rules.lazy.compactMap { inUse.contains($0.id) ? nil : latest[$0.id]?.clearing }.first
            let clearing = clearingForAll ?? shared
            switch clearing {
            case .lock, .failure: return clearing
            case .idle, .presumedLock, .request, .ownTimeout, .sealed, nil:
                return seals.isAnySealed(of: rules) ? .sealed : clearing
            }
        }
    }

    /// Returns those that were none before.
    private mutating func appointHeads() -> Set<WindowID> {
        let heads = Families.findHeads(in: windows)
        let newcomers = heads.filter { windows[$0]?.standing == .follower }
        change { $0.stand(asHead: heads.contains($0.info.id)) }
        families = Families(windows)
        return newcomers
    }

    /// A dialog whose parent has closed is as protected, and as cleared, as it was. Returns whether there was one.
    private mutating func provideForOrphans() -> Bool {
        defer { departed = [:] }
        // A new dialog may have a parent that has hidden itself in the tray.
        let wards = windows.compactMapValues { $0.guardian ?? ($0.info.isPopup ? nil : $0.parent) }
            .filter { $0.key != $0.value }
        guard !wards.isEmpty else { return false }
        let leaders = leaders()
        var hasOrphans = false
        for (id, guardianID) in wards {
            guard let ward = windows[id], ward.info.isOpen else { continue }
            guard let guardian = departed[guardianID] ?? windows[guardianID], !guardian.rules.isEmpty else { continue }
            let leader = leaders[id].flatMap { windows[$0] }
            let wouldShow = guardian.clearing != nil && leader?.clearing == nil
            let wouldBeUnprotected = leader == nil && ward.info.kind != .notification
            guard wouldShow || wouldBeUnprotected else { continue }
            windows[id]?.succeed(guardian)
            hasOrphans = true
        }
        return hasOrphans
    }

    private mutating func admit(_ newcomers: Set<WindowID>) {
        let clearingOnOpening = newcomers.isEmpty ? { _ in nil } : clearingOnOpening(besides: newcomers)
        for (id, window) in windows where window.standing != .follower {
            seals.begin(window.rules.all, at: window.lastUse)
            guard window.standing == .visible else { continue }
            let isNew = newcomers.contains(id)
            if let clearing = isNew ? clearingOnOpening(window) : clearingForAll {
                windows[id]?.clear(clearing)
            } else if isNew {
                seals.refresh(window.rules.matching, at: window.lastUse)
            }
        }
    }

    /// Input in the desk's grace needs no password, so that clearing seals nothing.
    private mutating func sealRulesOfClearedWindows() {
        let windows = windows
        func inUse(under rule: Rule) -> Set<WindowID> {
            Set(windows.filter { $0.value.isWithinReach && $0.value.rules.all.contains { $0.id == rule.id } }.keys)
        }
        for window in windows.values where window.clearing != nil && !window.isWithinReach {
            for rule in window.rules.all { seals.seal(rule, sparing: inUse(under: rule)) }
        }
    }

    /// Clears the heads of whatever matches a sealed rule. Returns whether there were any.
    private mutating func enforceSeals() -> Bool {
        var anchorsByRule: [Rule.ID: (rule: Rule, anchors: Set<Families.Anchor>)] = [:]
        for (id, window) in windows where window.info.isOpen && window.clearing?.isSticky != true {
            for rule in window.rules.matching where seals.isAnySealed(of: [rule]) {
                let anchors = window.standing == .follower ? Families.anchors(of: id, in: windows) : [.window(id)]
                anchorsByRule[rule.id, default: (rule, [])].anchors.formUnion(anchors)
            }
        }
        var hasCleared = false
        for (rule, anchors) in anchorsByRule.values {
            for id in families.heads(at: anchors) where !seals.spares(id, under: rule) {
                guard let head = windows[id], head.isWithinReach, head.rules.all.contains(rule) else { continue }
                windows[id]?.clear(.sealed)
                hasCleared = true
            }
        }
        return hasCleared
    }

    /// The next daemon then knows the window, whichever tab is in front.
    private func noteTitles(on id: WindowID, _ context: inout EventContext) {
        if let titles = windows[id]?.titlesToNote { context.windows(.noteMatchedTitles(titles, on: id)) }
    }

    private mutating func change(_ body: (inout TrackedWindow) -> Void) {
        var index = windows.startIndex
        while index != windows.endIndex {
            body(&windows.values[index])
            index = windows.index(after: index)
        }
    }
}
