/// Every window with its standing, and the seals. A change only marks the window as changed, and `settle`
/// works out the consequences.
///
/// Most changes are to a *leaf*: a window that is neither a head nor another window's parent, such as a popup. No other
/// window's standing depends on a leaf, so a leaf is settled alone.
struct WindowTable {
    private(set) var windows: Windows = [:]
    private(set) var families = WindowFamilies()
    private(set) var seals: Seals
    private var clocks = RuleClocks()
    /// The reason for which every protected window is cleared, including those that open later. Nil if there is none.
    private(set) var clearingForAll: ClearReason?
    /// False while xlull is disabled. Only the clocks of a policy's sealing rules run then.
    var isEnabled = true
    /// The windows that have closed since the table last settled. Their followers may have to inherit their state.
    private var departed: Windows = [:]
    /// The windows that have opened, changed or closed since the table last settled.
    private var changed: Set<WindowID> = []
    /// This property and the next three are worked out by the last full `settle`. A window's leader is the cleared head
    /// that is hardest to reveal, or a visible head if none of its heads is cleared.
    private(set) var leaders = Leaders<TrackedWindow.Barrier>()
    private(set) var clearingOnOpening: (TrackedWindow) -> ClearReason? = { _ in nil }
    private(set) var areAnyWithinReach = false
    private var parents: Set<WindowID> = []
    /// A cache that is built when a new popup needs an owner.
    private var popupOwners: PopupOwners?

    init(_ seals: Seals) {
        self.seals = seals
    }

    var hasChanges: Bool { !changed.isEmpty }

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

    /// When a head will be cleared by its own timeout. Unlike `deadline(of:)`, this leaves out the seals.
    func ownDeadline(of window: TrackedWindow) -> Instant? {
        guard window.info.isOpen, window.isWithinReach else { return nil }
        return running(window.rules.all).compactMap { rule in
            rule.timeout.map { clocks.start(of: window, under: rule) + $0 }
        }.min()
    }

    // MARK: What happens to windows

    mutating func see(_ seen: [WindowInfo], under plan: CoverPlan, _ context: inout EventContext) {
        let news = seen.filter { windows[$0.id]?.info != $0 }
        let newPopups = news.filter { $0.isPopup && $0.transientFor == nil && windows[$0.id]?.info.isOpen != true }
        for info in news {
            let before = windows[info.id]?.info
            let matters = windows[info.id, default: TrackedWindow(info, context)].update(to: info, context)
            if matters || before == nil { noteChange(from: before, to: info) }
            noteTitles(on: info.id, &context)
        }
        guard !newPopups.isEmpty else { return }
        popupOwners = popupOwners ?? PopupOwners(windows, plan)
        let guesses = newPopups.map { popupOwners?.opener(of: $0, in: windows, under: plan) }
        for (popup, opener) in zip(newPopups, guesses) where windows[popup.id]?.opener != opener {
            windows[popup.id]?.opener = opener
            changed.insert(popup.id)
        }
    }

    mutating func forget(_ ids: [WindowID]) {
        for id in ids {
            guard let window = windows.removeValue(forKey: id) else { continue }
            departed[id] = window
            noteChange(from: window.info, to: nil)
        }
        seals.forget(ids)
    }

    private mutating func noteChange(from before: WindowInfo?, to after: WindowInfo?) {
        for case let info? in [before, after] {
            changed.insert(info.id)
            if info.isOpen, info.isMainWindow { popupOwners = nil }
        }
    }

    mutating func forgetAll() {
        windows = [:]
        families = WindowFamilies()
        leaders = Leaders()
        parents = []
    }

    mutating func reconfigure(_ context: inout EventContext) {
        seals.reconfigure(to: context.configuration.rules)
        for id in windows.keys.sorted() {
            windows[id]?.judge(by: context.configuration)
            // If the new rules dissolve a family, its followers must not be taken for orphans of a lost head.
            windows[id]?.guardian = nil
            noteTitles(on: id, &context)
        }
    }

    /// Records a use of the window, which also counts as use of its heads.
    mutating func use(_ id: WindowID, at now: Instant) {
        let heads = heads(of: id)
        for used in heads + [windows[id]].compactMap({ $0 }) {
            windows[used.info.id]?.lastUse = max(used.lastUse, now)
            seals.refresh(used.rules.matching, at: now)
            clocks.refresh(used.rules.all, at: now)
        }
    }

    /// Restarts the windows' idle counts after a pause or a sleep. The clocks of a policy's sealing rules are left
    /// alone, because they run through both.
    mutating func restartCounts(_ context: EventContext) {
        windows.change { if !$0.rules.all.contains(where: \.outlastsDisabling) { $0.lastUse = context.now } }
        let paused = context.configuration.rules.filter { !$0.outlastsDisabling }
        seals.refresh(paused, at: context.now)
        clocks.refresh(paused, at: context.now)
    }

    // MARK: Clearing and revealing

    mutating func clearAll(_ clearing: ClearReason) {
        // A window that already needs a click keeps needing it, but a failure must be shown on every cover.
        let overrides = clearing.isSticky && clearing != .request
        if overrides || clearingForAll?.isSticky != true { clearingForAll = clearing }
        windows.change { if let old = $0.clearing, overrides || !old.isSticky { $0.clear(clearing) } }
    }

    /// Returns whether there was anything to restore.
    mutating func restoreIdle(_ context: EventContext) -> Bool {
        let isForAll = clearingForAll?.endsAtInput == true
        guard isForAll || windows.values.contains(where: { $0.clearing?.endsAtInput == true }) else { return false }
        if isForAll { clearingForAll = nil }
        windows.change { if $0.clearing?.endsAtInput == true { $0.reveal(under: context.configuration) } }
        return true
    }

    /// Lifts the seals of `rules`, and reveals the cleared windows that `isChosen` picks. With `untilInput`, they are
    /// revealed at the next input instead. `settle` seals a rule again if it still has a cleared window.
    mutating func reveal(
        lifting rules: [Rule], untilInput: Bool, _ context: EventContext, where isChosen: (TrackedWindow) -> Bool
    ) {
        clearingForAll = untilInput ? .idle : nil
        seals.lift(rules, at: context.now)
        let chosen = windows.values.filter { $0.clearing != nil && isChosen($0) }
        clocks.refresh(chosen.flatMap { $0.rules.all }, at: context.now)
        windows.change { window in
            guard let clearing = window.clearing else { return }
            if isChosen(window) {
                window.lastUse = context.now
                if untilInput { window.clear(.idle) } else { window.reveal(under: context.configuration) }
            } else if !clearing.isSticky {
                window.clear(.request)
            }
        }
    }

    // MARK: Succession

    /// Writes the table to the notes. A popup is written only if it is a head, because a successor can work out the
    /// other popups from their heads.
    func write(to notes: inout Notes, plan: CoverPlan) {
        notes.add("all-cleared", clearingForAll)
        seals.write(to: &notes)
        clocks.write(to: &notes)
        for (id, window) in windows where window.standing != .follower || !window.info.isPopup {
            notes.add(
                "window", id, plan.covers(id), window.guardian, window.lastUse, window.clearing,
                more: window.rules.all.map { $0.id.word })
        }
    }

    mutating func resume(from notes: Notes, _ context: EventContext) {
        var row = notes["all-cleared"]
        clearingForAll = row?.takeCase()
        seals.resume(from: notes, context)
        clocks.resume(from: notes, context)
    }

    /// Applies a dead daemon's notes to the windows, once they have been seen for the first time. Returns the windows
    /// that the dead daemon had covered.
    mutating func resumeWindows(from notes: Notes, usedAt uses: [WindowID: Instant], _ context: EventContext) -> Set<
        WindowID
    > {
        var covered: Set<WindowID> = []
        var noted: [WindowID: (guardian: WindowID?, standing: Notes.Row)] = [:]
        for var row in notes.all("window") {
            guard let id: WindowID = row.take() else { continue }
            if row.takeFlag() { covered.insert(id) }
            noted[id] = (row.take(), row)
        }
        for (id, window) in windows {
            // A dialog's head may have closed after the old daemon died and before this daemon started.
            let guardian = noted[id].map { $0.guardian } ?? (window.info.isPopup ? nil : window.parent)
            let lostHead = guardian.flatMap { windows[$0] == nil ? noted[$0] : nil }
            if let note = lostHead ?? noted[id] { windows[id]?.resume(from: note.standing, context) }
        }
        // The heads are appointed here so that `settle` does not take a head that was visible for a new head. A new
        // head is cleared if the other windows of its rule are cleared.
        _ = families.appointHeads(among: &windows)
        windows.change { if noted[$0.info.id] == nil { $0.stand(asHead: false) } }
        for (id, time) in uses { use(id, at: time) }
        return covered
    }

    // MARK: Settling

    /// Settles the changed windows and returns them, if all of them are leaves. Otherwise settles nothing and returns
    /// nil, and the caller has to call `settle`.
    mutating func settleLeaves(_ context: inout EventContext) -> Set<WindowID>? {
        parents.formUnion(changed.compactMap { windows[$0]?.parent })
        guard changed.allSatisfy(isLeaf) else { return nil }
        for id in changed {
            let leader = leaders.leader(of: id, in: windows)?.info.id
            windows[id]?.settle(under: leader, &context)
        }
        defer { changed = [] }
        departed = [:]
        return changed
    }

    private func isLeaf(_ id: WindowID) -> Bool {
        guard !parents.contains(id), !families.hasHead(id) else { return false }
        guard let window = windows[id] else { return true }
        let mayEnforceSeal = areAnyWithinReach && window.info.isOpen && seals.isAnySealed(of: window.rules.matching)
        return !mayEnforceSeal && !families.deservesToHead(window, in: windows) && lostGuardian(of: window) == nil
    }

    /// Works out the standing of every window. The order matters, because each step uses the results of earlier steps.
    mutating func settle(_ context: inout EventContext) {
        var newcomers = families.appointHeads(among: &windows)
        if provideForOrphans() { newcomers.formUnion(families.appointHeads(among: &windows)) }
        admit(newcomers)
        clocks.follow(windows)
        for (id, window) in windows where context.hasReached(ownDeadline(of: window)) {
            windows[id]?.clear(.ownTimeout)
        }
        seals.expire(running(context.configuration.rules), at: context.now)
        repeat { sealRulesOfClearedWindows() } while enforceSeals()
        clocks.follow(windows)
        leaders = families.leaders(in: windows) { $0.barrier }
        let leaderIDs = windows.compactMapValues { leaders.leader(of: $0.info.id, in: windows)?.info.id }
        windows.change { $0.settle(under: leaderIDs[$0.info.id], &context) }
        clearingOnOpening = clearingOnOpening(besides: [])
        areAnyWithinReach = windows.values.contains { $0.info.isOpen && $0.isWithinReach }
        parents = Set(windows.values.compactMap { $0.parent })
        popupOwners = nil
        changed = []
    }

    /// Returns a function that gives the reason for which a window would be cleared as soon as it opens, if any.
    private func clearingOnOpening(besides newcomers: Set<WindowID>) -> (TrackedWindow) -> ClearReason? {
        var inUse: Set<Rule.ID> = []
        var latest: [Rule.ID: (id: WindowID, clearing: ClearReason)] = [:]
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

    /// Lets each orphan, such as a dialog whose parent has closed, take over from its lost head. The orphan stays as
    /// protected and as cleared as it was. Returns whether there were any orphans.
    private mutating func provideForOrphans() -> Bool {
        defer { departed = [:] }
        leaders = families.leaders(in: windows) { $0.barrier }
        var hasOrphans = false
        for id in windows.keys.sorted() {
            guard let guardian = windows[id].flatMap(lostGuardian) else { continue }
            windows[id]?.succeed(guardian)
            hasOrphans = true
        }
        return hasOrphans
    }

    /// Returns the head that the window followed, if losing that head would leave the window showing or unprotected.
    private func lostGuardian(of ward: TrackedWindow) -> TrackedWindow? {
        // A new dialog may have a parent that has hidden itself in the tray.
        guard ward.info.isOpen, let id = ward.guardian ?? (ward.info.isPopup ? nil : ward.parent), id != ward.info.id,
            let guardian = departed[id] ?? windows[id], !guardian.rules.isEmpty
        else { return nil }
        let leader = leaders.leader(of: ward.info.id, in: windows)
        let wouldShow = guardian.clearing != nil && leader?.clearing == nil
        let wouldBeUnprotected = leader == nil && ward.info.kind != .notification
        return wouldShow || wouldBeUnprotected ? guardian : nil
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

    /// Seals the rules of the cleared windows. A window that input alone restores, as in the session's grace, needs no
    /// password and so seals nothing.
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
        var anchorsByRule: [Rule.ID: (rule: Rule, anchors: Set<WindowFamilies.Anchor>)] = [:]
        for (id, window) in windows where window.info.isOpen && window.clearing?.isSticky != true {
            for rule in window.rules.matching where seals.isAnySealed(of: [rule]) {
                let anchors = window.standing == .follower ? WindowFamilies.anchors(of: id, in: windows) : [.window(id)]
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

    /// Stores the matched title patterns on the window, so that the next daemon recognises it whichever tab
    /// is in front.
    private func noteTitles(on id: WindowID, _ context: inout EventContext) {
        if let titles = windows[id]?.titlesToNote { context.windows(.noteMatchedTitles(titles, on: id)) }
    }
}
