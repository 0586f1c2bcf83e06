/// The protected windows as the rest of the core sees them. Events change the window table, and `advance` gives the
/// orders that follow from the changes.
struct Protection {
    /// The rules that stay sealed when the windows of the other rules are restored.
    enum Spared {
        case nothing
        /// The seals of a policy's rules stay, except where the rule names one of these lockers.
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

    /// The state of the windows after `advance` has done everything that was due.
    struct Progress {
        /// True if every cover that is needed has been ordered.
        let areSettled: Bool
        let awaitInput: Bool
        let areAnyCleared: Bool
        let needsProbe: Bool
    }

    /// The facts from the rest of the core that affect the windows.
    struct Circumstances: Equatable {
        var isEnabled = true
        /// True while the warning banner has to say whether windows will be hidden.
        var isForetelling = false
        /// True while the screen may be locked. No cover is removed in that time, even if the rules change.
        var isLocked = false
        /// True if the grabs are known to belong to a lock screen, and so not to a covered window.
        var areGrabsLockers = false
    }

    private enum Watch {
        case off, scanning, on
    }

    /// The delay before the pointer's position is checked a second time. After the first motion event, further motion
    /// is not reported for a moment, and in that time the pointer may arrive over a window.
    private static let secondLookDelay: Duration = .milliseconds(300)

    /// The time within which a plan's orders have been carried out and its window notes have been stored.
    private static let longestOrders: Duration = .seconds(1)

    private var watch = Watch.off
    private var table: WindowTable
    private var login = Login()
    private var announcer = WindowAnnouncer()
    private var coverGuard = CoverGuard()
    /// The windows that have closed, and that a rule still names by their ids.
    private var closedPicks: Set<WindowID> = []
    private var outlook = WindowTable.Outlook()
    /// True if something other than the windows themselves has changed since the last plan, so a full plan is needed.
    var isStale = true
    private var circumstances = Circumstances()
    private var secondLookAt: Instant?
    /// Counts the changes to `windowNotes`.
    private(set) var revision = 0
    /// The time of each window's last use, for uses so recent that the stored `windowNotes` may lack them.
    private var recentUses: [WindowID: Instant] = [:]
    private var bulkChange = BulkChange()
    /// The window notes of a dead daemon. They are kept until this daemon has first seen the windows.
    private var inheritedNotes: Notes?
    /// The windows that the dead daemon had covered. They are kept until this daemon has made its first plan.
    private var inheritedCovers: Set<WindowID> = []
    /// The names of the sealed rules, as stored in the root window's property.
    private(set) var sealed: [String]

    /// `sealed` has the names of the rules that an earlier daemon left sealed.
    init(_ configuration: Configuration, sealed: [String]) {
        table = WindowTable(Seals(names: sealed, among: configuration.rules))
        self.sealed = table.seals.sealedNames
    }

    var cleared: [WindowID] { announcer.cleared }
    /// The strongest action that the session's timeout would take, or has taken, on any window. It is known only while
    /// windows are followed.
    var actionAtTimeout: Rule.Action? { table.areAnyWithinReach ? outlook.closesAtTimeout ? .close : .cover : nil }
    var deadline: Instant? { .earliest(outlook.deadline, login.deadline, secondLookAt, coverGuard.deadline) }

    // MARK: What happens to windows

    mutating func see(_ windows: [WindowInfo], _ context: inout EventContext) {
        guard watch != .off else { return }
        if watch == .scanning { isStale = true }
        watch = .on
        let ordinary = windows.filter { !claimForLogin($0, &context) && !context.configuration.isLockScreen($0) }
        // An exempt window may be in the table already, if it was seen before its class was set.
        let exempt = Set(windows.map { $0.id }).subtracting(ordinary.map { $0.id }).filter { table.windows[$0] != nil }
        table.forget(Array(exempt))
        table.see(ordinary, under: outlook.plan, &context)
        guard let notes = inheritedNotes.take() else { return }
        inheritedCovers = table.resumeWindows(from: notes, usedAt: recentUses, context)
        announcer.resume(table.windows)
        if bulkChange.number != BulkChange(from: notes).number { repeatBulkChange(context) }
    }

    /// Returns whether the window belongs to the login and is exempt from the rules. A policy's rules still apply to
    /// it, unless the login comes from that policy. Any program can take the class of a polkit agent, so that class
    /// does not exempt a window that a policy matches by its title.
    private mutating func claimForLogin(_ window: WindowInfo, _ context: inout EventContext) -> Bool {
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
        // Outside a warning, a use only postpones deadlines, and the next plan is soon enough to find that out.
        if outlook.isWarning { isStale = true }
    }

    /// Handles pointer motion by a person. While window warnings are shown, asks which windows are under the pointer.
    mutating func pointerMoved(_ context: inout EventContext) {
        guard outlook.plan.hasWarnings else { return }
        context.desktop(.findWindowsUnderPointer)
        secondLookAt = context.now + Self.secondLookDelay
    }

    /// Counts the pointer over a window as use of that window, but only during the window's warning.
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

    /// Clears every protected window, and cancels any login. A login that is left open could hold a grab against the
    /// locker, or be finished by a passer-by.
    mutating func clearAll(_ clearing: ClearReason, _ context: inout EventContext) {
        login.cancel(&context)
        if clearing == .request { announcer.closing = CloseAction() }
        table.clearAll(clearing)
        bulkChange.note(clearing, isRestoring: false)
        isStale = true
    }

    /// Restores the windows that need only input to come back, as after input during the grace.
    mutating func restoreIdle(_ context: EventContext) {
        let mayBeAny = isStale || outlook.awaitsInput || table.clearingForAll?.endsAtInput == true
        if mayBeAny, table.restoreIdle(context) { isStale = true }
    }

    /// Restores the windows that are not spared. With `untilInput`, they are restored at the next input instead.
    /// Returns whether any window stays cleared beyond that.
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

    /// Handles a click on a cover, or Enter or Space. If only an unlock can reveal the window, returns the rule that
    /// requires the unlock.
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

    /// Handles the end of a process that may be the login's. If polkit could not ask for the password, returns the
    /// window that the prompt was for.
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

    /// Restores every window at the daemon's exit. The seals stay for the next daemon. If the session is over, nobody
    /// will see the windows, so they are not announced as restored.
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

    /// Takes over from a dead daemon. A login that was running is ended, because nothing would learn of its result.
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

    /// Repeats the bulk change that the dead daemon's window notes have missed. The notes do not say how a lock has
    /// ended, so no seal is lifted.
    private mutating func repeatBulkChange(_ context: EventContext) {
        if bulkChange.isRestoring {
            restoreAll(sparing: .allSeals, untilInput: bulkChange.clearing != nil, context)
        } else if let clearing = bulkChange.clearing {
            table.clearAll(clearing)
        }
    }

    /// Clears the windows for `clearing`, the reason that the idle count or the lock calls for. A successor calls this
    /// once it has seen the windows.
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

    /// Drops the rules that name a closed window by its id, because the server reuses the id for other programs'
    /// windows. A rule stays while a dialog has outlived the window: the program is then still connected, so the id is
    /// not given to another, and the dialog still needs the rule.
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
