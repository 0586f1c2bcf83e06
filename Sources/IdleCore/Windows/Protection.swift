/// The protected windows as the rest of the core sees them. Events change the roster, and `advance` orders what follows.
struct Protection {
    /// The rules that stay sealed when the others' windows are restored.
    enum Spared {
        case nothing
        /// A policy's rule is lifted only if it names one of these lockers.
        case policySeals(unlessLockedBy: [LockMethod])
        case allSeals

        init(after ending: LockEnding, ofLockBy authors: [LockMethod]) {
            switch ending {
            case .authenticated(.logind): self = .nothing
            case .authenticated(.request): self = .policySeals(unlessLockedBy: [])
            case .authenticated: self = .policySeals(unlessLockedBy: authors)
            case .crashed, .unknown: self = .allSeals
            }
        }

        func includes(_ rule: Rule) -> Bool {
            switch self {
            case .nothing: false
            case .policySeals(let authors):
                rule.seals && rule.policy != nil && rule.lockers?.contains(where: authors.contains) != true
            case .allSeals: rule.seals
            }
        }
    }

    /// Where it stands once all that was due is done.
    struct Progress {
        /// Every cover that is called for has been ordered.
        let areSettled: Bool
        let awaitInput: Bool
        let areAnyCleared: Bool
        let needsProbe: Bool
    }

    /// What the rest of the core knows.
    struct Circumstances: Equatable {
        var isEnabled = true
        /// A warning has to say whether windows will be hidden.
        var isForetelling = false
        /// No cover goes meanwhile, whatever becomes of the rules.
        var isLocked = false
        /// Whatever holds the grabs is known to be no covered window.
        var areGrabsLockers = false
    }

    private enum Watch {
        case off, scanning, on
    }

    /// Motion goes unheard for a moment after the first, in which the pointer may arrive over a window.
    private static let secondLookDelay: Duration = .milliseconds(300)

    /// The orders of one plan have been carried out by then, and its notes stored.
    private static let longestOrders: Duration = .seconds(1)

    private var watch = Watch.off
    private var table: WindowTable
    private var login = Login()
    private var announcer = WindowAnnouncer()
    private var coverGuard = CoverGuard()
    /// The windows that have closed, and that a rule still names by their ids.
    private var closedPicks: Set<WindowID> = []
    private var outlook = WindowTable.Outlook()
    /// More than the windows themselves has changed since the last plan.
    var isStale = true
    private var circumstances = Circumstances()
    private var secondLookAt: Instant?
    /// Counts the changes to `windowNotes`.
    private(set) var revision = 0
    /// When each window was last used, of those that the notes on all windows may lack.
    private var recentUses: [WindowID: Instant] = [:]
    private var bulkChange = BulkChange()
    /// A dead daemon's notes on the windows, until they have been seen.
    private var inheritedNotes: Notes?
    /// The windows that it had covered, until they are covered again.
    private var inheritedCovers: Set<WindowID> = []
    /// As the root window has them.
    private(set) var sealed: [String]

    /// `sealed`: the rules that an earlier daemon left sealed.
    init(_ configuration: Configuration, sealed: [String]) {
        table = WindowTable(Seals(names: sealed, among: configuration.rules))
        self.sealed = table.seals.sealedNames
    }

    var cleared: [WindowID] { announcer.cleared }
    /// The most that the desk's timeout would do to a window, or has done. It is known while windows are followed.
    var actionAtTimeout: Rule.Action? { table.areAnyWithinReach ? outlook.closesAtTimeout ? .close : .cover : nil }
    var deadline: Instant? { .earliest(outlook.deadline, login.deadline, secondLookAt, coverGuard.deadline) }

    // MARK: What happens to windows

    mutating func see(_ windows: [WindowInfo], _ context: inout EventContext) {
        guard watch != .off else { return }
        if watch == .scanning { isStale = true }
        watch = .on
        let ordinary = windows.filter { !isLogins($0, &context) && !context.configuration.isLockScreen($0) }
        // One may have been seen before it had its class.
        let exempt = Set(windows.map { $0.id }).subtracting(ordinary.map { $0.id }).filter { table.windows[$0] != nil }
        table.forget(Array(exempt))
        table.see(ordinary, under: outlook.plan, &context)
        guard let notes = inheritedNotes.take() else { return }
        inheritedCovers = table.resumeWindows(from: notes, usedAt: recentUses, context)
        announcer.resume(table.windows)
        if bulkChange.number != BulkChange(from: notes).number { repeatBulkChange(context) }
    }

    /// A login's own windows are exempt, except from the rules of a policy that the login does not come from. Any
    /// program can take the class of a polkit agent, so that exempts no window that a policy picks by its title.
    private mutating func isLogins(_ window: WindowInfo, _ context: inout EventContext) -> Bool {
        guard login.claim(window, earlier: table.windows[window.id]?.info, &context) else { return false }
        let policies = context.configuration.rules.filter { $0.prompt == login.lastCommand }.map { $0.policy }
        return context.configuration.rules(for: window).allSatisfy { rule in
            let isPickedByTitle = login.lastCommand == Polkit.prompt && !rule.matches(window.withoutTexts)
            return rule.policy == nil || (policies.contains(rule.policy) && !isPickedByTitle)
        }
    }

    mutating func forget(_ ids: [WindowID], _ context: inout EventContext) {
        table.forget(ids)
        login.forget(ids)
        outlook.plan.forget(ids)
        announcer.windowsClosed(ids, &context)
        closedPicks.formUnion(context.configuration.rules.compactMap { $0.windowID }.filter(ids.contains))
        if !closedPicks.isEmpty { isStale = true }
    }

    mutating func reconfigure(_ context: inout EventContext) {
        table.reconfigure(&context)
        isStale = true
    }

    mutating func probed(_ scene: Scene, isLocked: Bool, _ context: inout EventContext) {
        guard !scene.probe.isPartial else { return }
        coverGuard.probed(scene, isLocked: isLocked, plan: outlook.plan, &context)
    }

    mutating func use(_ id: WindowID, at now: Instant) {
        guard !outlook.plan.covers(id) else { return }
        table.use(id, at: now)
        recentUses[id] = now
        // Otherwise deadlines have only moved back, and the next plan is soon enough to find that out.
        if outlook.isWarning { isStale = true }
    }

    /// A person has moved the pointer.
    mutating func pointerMoved(_ context: inout EventContext) {
        guard outlook.plan.hasWarnings else { return }
        context.desktop(.findWindowsUnderPointer)
        secondLookAt = context.now + Self.secondLookDelay
    }

    /// During its warning, that is use of a window.
    mutating func pointerFound(over ids: [WindowID], _ context: EventContext) {
        for id in ids
        where table.heads(of: id).contains(where: { context.hasReached(table.warningStart(of: $0, context)) }) {
            use(id, at: context.now)
        }
    }

    mutating func restartCounts(_ context: EventContext) {
        table.restartCounts(context)
        isStale = true
    }

    // MARK: Clearing and revealing

    /// A login that is left open could hold a grab against the locker, or be finished by a passer-by.
    mutating func clearAll(_ clearing: ClearReason, _ context: inout EventContext) {
        login.cancel(&context)
        if clearing == .request { announcer.closing = CloseAction() }
        table.clearAll(clearing)
        bulkChange.note(clearing, isRestoring: false)
        isStale = true
    }

    /// Input came in the grace.
    mutating func restoreIdle(_ context: EventContext) {
        let mayBeAny = isStale || outlook.awaitsInput || table.clearingForAll?.endsAtInput == true
        if mayBeAny, table.restoreIdle(context) { isStale = true }
    }

    /// Restores the windows that are not spared, or with `untilInput` leaves that to the next input. Returns whether
    /// any stays cleared.
    @discardableResult
    mutating func restoreAll(sparing spared: Spared, untilInput: Bool = false, _ context: EventContext) -> Bool {
        let lifted = context.configuration.rules.filter { !spared.includes($0) }
        table.reveal(lifting: lifted, untilInput: untilInput, context) { window in
            !window.rules.all.contains(where: spared.includes)
        }
        bulkChange.note(table.clearingForAll, isRestoring: true)
        isStale = true
        return table.windows.values.contains { $0.revealMethod != nil }
    }

    /// A click on a cover, or Enter or Space. Returns the rule that takes a locker to reveal the window, if any does.
    mutating func click(_ id: WindowID, hasPolkit: Bool, _ context: inout EventContext) -> Rule? {
        let heads = table.heads(of: id).filter { $0.revealMethod != nil }
        guard let head = heads.max(by: { $0.barrier < $1.barrier }) else { return nil }
        switch head.clearing?.revealMethod(under: head.rules, hasPolkit: hasPolkit) {
        case .unlock:
            let sealing = head.rules.all.filter { $0.seals }
            return sealing.first { table.seals.isAnySealed(of: [$0]) } ?? sealing.first
        case .login(let command):
            login.start(
                command, for: head.info.id, rules: head.rules.all.filter { $0.prompt == command }.names, &context)
        case .click, nil:
            let ids = Set(heads.map { $0.info.id })
            table.reveal(lifting: heads.flatMap { $0.rules.all }, untilInput: false, context) {
                ids.contains($0.info.id)
            }
        }
        isStale = true
        return nil
    }

    /// Returns the window whose click polkit could not answer, if there is one.
    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, _ context: inout EventContext) -> WindowID? {
        if job == login.runningJob { isStale = true }
        switch login.processEnded(job, exit, &context) {
        case .succeeded(let command):
            let rules = context.configuration.rules.filter { $0.prompt == command }
            table.reveal(lifting: rules, untilInput: false, context) { $0.revealMethod == .login(command) }
            return nil
        case .unavailable(let window): return window
        case nil: return nil
        }
    }

    /// At the daemon's exit every window comes back, and the seals stay for the next daemon.
    /// Where the session is over, nobody will see them, and no return is announced.
    mutating func withdraw(isSessionOver: Bool, _ context: inout EventContext) {
        login.cancel(&context)
        CoverPlan().order(after: outlook.plan, &context)
        outlook = WindowTable.Outlook()
        if isSessionOver { announcer = WindowAnnouncer() }
        announcer.update(to: [:], under: nil, &context)
        setWatching(false, &context)
    }

    // MARK: Succession

    var windowNotes: Notes {
        var notes = Notes()
        table.write(to: &notes, plan: outlook.plan)
        bulkChange.write(to: &notes)
        return notes
    }

    func write(to notes: inout Notes) {
        notes.add("login", login.runningJob)
        bulkChange.write(to: &notes)
        for id in recentUses.keys.sorted() { notes.add("use", id, recentUses[id]) }
    }

    /// Nobody would learn how a login ends, so it is ended.
    mutating func resume(from inheritance: Inheritance, _ context: inout EventContext) {
        inheritedNotes = inheritance.windowNotes
        table.resume(from: inheritance.windowNotes, context)
        bulkChange = BulkChange(from: inheritance.notes)
        var loginRow = inheritance.notes["login"]
        if let job: JobID = loginRow?.take() { context.order(.end(job)) }
        for var row in inheritance.notes.all("use") {
            if let id: WindowID = row.take() { recentUses[id] = row.take(upTo: context.now) }
        }
    }

    /// The notes do not tell how a lock has ended, so no seal is lifted.
    private mutating func repeatBulkChange(_ context: EventContext) {
        if bulkChange.isRestoring {
            restoreAll(sparing: .allSeals, untilInput: bulkChange.clearing != nil, context)
        } else if let clearing = bulkChange.clearing {
            table.clearAll(clearing)
        }
    }

    /// Once the windows have been seen. `clearing` is what the count or the lock calls for.
    mutating func reconcile(with clearing: ClearReason?) {
        if let clearing, table.clearingForAll?.endsAtInput != false { table.clearAll(clearing) }
    }

    // MARK: Advancing

    mutating func advance(in new: Circumstances, _ context: inout EventContext) -> Progress {
        if new != circumstances { isStale = true }
        circumstances = new
        table.isEnabled = new.isEnabled
        if context.hasReached(secondLookAt) {
            secondLookAt = nil
            context.desktop(.findWindowsUnderPointer)
        }
        if context.hasReached(login.deadline) {
            table.see(login.advance(&context), under: outlook.plan, &context)
            isStale = true
        }
        if inheritedNotes != nil {
            setWatching(true, &context)
        } else if isStale || context.hasReached(outlook.deadline) {
            replan(&context)
        } else if table.hasChanges {
            let leaves = outlook.isWarning || !closedPicks.isEmpty ? nil : table.settleLeaves(&context)
            if let leaves { replan(leaves, &context) } else { replan(&context) }
        }
        return Progress(
            areSettled: watch != .scanning,
            awaitInput: table.clearingForAll?.endsAtInput == true || outlook.plan.hasWarnings,
            areAnyCleared: announcer.areAnyCleared, needsProbe: coverGuard.advance(to: context.now))
    }

    private var keepsCovers: Bool { circumstances.isLocked && !outlook.plan.isEmpty }

    private func plan(for ids: some Sequence<WindowID>) -> CoverPlan {
        table.plan(for: ids, runningLogin: login.runningCommand) {
            circumstances.isLocked && (outlook.plan.covers($0) || inheritedCovers.contains($0))
        }
    }

    private mutating func order(_ plan: CoverPlan, after last: CoverPlan, _ context: inout EventContext) {
        plan.order(after: last, &context)
        if !circumstances.areGrabsLockers {
            coverGuard.windowsCovered(plan.openWindows(newSince: last), at: context.now)
        }
    }

    private mutating func replan(_ leaves: Set<WindowID>, _ context: inout EventContext) {
        if leaves.contains(where: { table.windows[$0]?.hasUntraceableGuardian == true }) { revision += 1 }
        let part = plan(for: leaves)
        order(part, after: outlook.plan.part(for: leaves), &context)
        outlook.plan.replacePart(for: leaves, with: part)
    }

    private mutating func replan(_ context: inout EventContext) {
        isStale = false
        revision += 1
        recentUses = recentUses.filter { context.now - $0.value < Self.longestOrders }
        table.settle(&context)
        let last = outlook.plan
        outlook = table.outlook(with: plan(for: table.windows.keys), context)
        inheritedCovers = []
        order(outlook.plan, after: last, &context)
        endPicks(&context)
        if sealed != table.seals.sealedNames {
            sealed = table.seals.sealedNames
            context.windows(.noteSealedRules(sealed))
        }
        announcer.update(to: table.windows, under: circumstances.isLocked ? outlook.plan : nil, &context)
        announcer.warn(of: outlook.plan.warnings(newSince: last), in: table.windows, &context)
        let isNeeded =
            table.isAnythingHidden || context.configuration.alwaysFollowsWindows || circumstances.isForetelling
        setWatching((isNeeded && !context.configuration.rules.isEmpty) || keepsCovers, &context)
    }

    /// The server gives a closed window's id to another program's window. While a dialog has outlived the window, its
    /// program is still connected, and the dialog still needs the rule.
    private mutating func endPicks(_ context: inout EventContext) {
        guard !closedPicks.isEmpty else { return }
        let inUse = table.windows.values.flatMap { $0.rules.all }.compactMap { $0.windowID }
        for id in closedPicks.subtracting(inUse).sorted() { context.order(.dropRules(naming: id)) }
        closedPicks.formIntersection(inUse)
    }

    private mutating func setWatching(_ isOn: Bool, _ context: inout EventContext) {
        guard isOn != (watch != .off) else { return }
        watch = isOn ? .scanning : .off
        table.forgetAll()
        announcer.closing = CloseAction()
        context.windows(.watch(isOn))
    }
}
