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

    private enum Watch {
        case off, scanning, on
    }

    /// Motion goes unheard for a moment after the first, in which the pointer may arrive over a window.
    private static let secondLookDelay: Duration = .milliseconds(300)

    private var watch = Watch.off
    private var roster: Roster
    private var login = Login()
    private var announcements = Announcements()
    private var coverGuard = CoverGuard()
    /// The windows that have closed, and that a rule still names by their ids.
    private var closedPicks: Set<WindowID> = []
    private var outlook = Roster.Outlook()
    private var isStale = true
    private var wasForetelling = false
    /// Some protected window is open, and would be gone or is gone only for the desk's timeout. It is known while
    /// windows are followed.
    private(set) var areAnyWithinReach = false
    private var secondLookAt: Instant?
    /// As the root window has them.
    private(set) var sealed: [String]

    /// `sealed`: the rules that an earlier daemon left sealed.
    init(_ configuration: Configuration, sealed: [String]) {
        roster = Roster(Seals(names: sealed, among: configuration.rules))
        self.sealed = roster.seals.sealedNames
    }

    var cleared: [WindowID] { announcements.cleared }
    var deadline: Instant? { .earliest(outlook.deadline, login.deadline, secondLookAt, coverGuard.deadline) }

    // MARK: What happens to windows

    mutating func see(_ windows: [WindowInfo], _ context: inout EventContext) {
        guard watch != .off else { return }
        watch = .on
        let ordinary = windows.filter { !isLogins($0, &context) && !context.configuration.isLockScreen($0) }
        // One may have been seen before it had its class.
        let exempt = Set(windows.map { $0.id }).subtracting(ordinary.map { $0.id }).filter { roster.windows[$0] != nil }
        roster.forget(Array(exempt))
        if roster.see(ordinary, under: outlook.plan, &context) || !exempt.isEmpty { isStale = true }
    }

    /// A login's own windows are exempt, except from the rules of a policy that the login does not come from.
    private mutating func isLogins(_ window: WindowInfo, _ context: inout EventContext) -> Bool {
        guard login.claim(window, &context) else { return false }
        let policies = context.configuration.rules.filter { $0.login == login.lastCommand }.map { $0.policy }
        return context.configuration.rules(for: window).allSatisfy { $0.policy == nil || policies.contains($0.policy) }
    }

    mutating func forget(_ ids: [WindowID], _ context: inout EventContext) {
        roster.forget(ids)
        login.forget(ids)
        outlook.plan.forget(ids)
        announcements.windowsClosed(ids, &context)
        closedPicks.formUnion(context.configuration.rules.compactMap { $0.windowID }.filter(ids.contains))
        isStale = true
    }

    mutating func reconfigure(_ context: inout EventContext) {
        roster.reconfigure(&context)
        isStale = true
    }

    mutating func probed(_ scene: Scene, isLocked: Bool, _ context: inout EventContext) {
        coverGuard.probed(scene, isLocked: isLocked, plan: outlook.plan, &context)
    }

    mutating func use(_ id: WindowID, at now: Instant) {
        if !outlook.plan.covers(id), roster.use(id, at: now) { isStale = true }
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
        where roster.heads(of: id).contains(where: { context.hasReached(roster.warningStart(of: $0, context)) }) {
            use(id, at: context.now)
        }
    }

    mutating func restartCounts(_ context: EventContext) {
        roster.restartCounts(context)
        isStale = true
    }

    // MARK: Clearing and revealing

    /// A login that is left open could hold a grab against the locker, or be finished by a passer-by.
    mutating func clearAll(_ clearing: Clearing, _ context: inout EventContext) {
        login.cancel(&context)
        if clearing == .request { announcements.closing = Closing() }
        roster.clearAll(clearing)
        isStale = true
    }

    /// Input came in the grace.
    mutating func restoreIdle(_ context: EventContext) {
        if roster.restoreIdle(context) { isStale = true }
    }

    /// Restores the windows that are not spared, or with `untilInput` leaves that to the next input. Returns whether
    /// any stays cleared.
    @discardableResult
    mutating func restoreAll(sparing spared: Spared, untilInput: Bool = false, _ context: EventContext) -> Bool {
        let lifted = context.configuration.rules.filter { !spared.includes($0) }
        roster.reveal(lifting: lifted, untilInput: untilInput, context) { window in
            !window.rules.all.contains(where: spared.includes)
        }
        isStale = true
        return roster.windows.values.contains { $0.wayBack != nil }
    }

    /// A click on a cover, or Enter or Space. Returns the rule that takes a locker to reveal the window, if any does.
    mutating func click(_ id: WindowID, _ context: inout EventContext) -> Rule? {
        let heads = roster.heads(of: id).filter { $0.wayBack != nil }
        guard let head = heads.max(by: { $0.barrier < $1.barrier }) else { return nil }
        switch head.wayBack {
        case .unlock:
            let sealing = head.rules.all.filter { $0.seals }
            return sealing.first { roster.seals.isAnySealed(of: [$0]) } ?? sealing.first
        case .login(let command):
            login.start(
                command, for: head.info.id, rules: head.rules.all.filter { $0.login == command }.names, &context)
        case .click, nil:
            let ids = Set(heads.map { $0.info.id })
            roster.reveal(lifting: heads.flatMap { $0.rules.all }, untilInput: false, context) {
                ids.contains($0.info.id)
            }
        }
        isStale = true
        return nil
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, _ context: inout EventContext) {
        let wasRunning = login.runningCommand
        if let command = login.processEnded(job, exit, &context) {
            let rules = context.configuration.rules.filter { $0.login == command }
            roster.reveal(lifting: rules, untilInput: false, context) { $0.wayBack == .login(command) }
        }
        if login.runningCommand != wasRunning { isStale = true }
    }

    /// At the daemon's exit every window comes back, and the seals stay for the next daemon.
    /// Where the session is over, nobody will see them, and no return is announced.
    mutating func withdraw(isSessionOver: Bool, _ context: inout EventContext) {
        login.cancel(&context)
        CoverPlan().order(after: outlook.plan, &context)
        outlook = Roster.Outlook()
        if isSessionOver { announcements = Announcements() }
        announcements.update(to: [:], &context)
        setWatching(false, &context)
    }

    // MARK: Advancing

    /// `isForetelling`: a warning has to say whether windows will be hidden.
    mutating func advance(isEnabled: Bool, isForetelling: Bool, _ context: inout EventContext) -> Progress {
        if isForetelling != wasForetelling { isStale = true }
        wasForetelling = isForetelling
        if context.hasReached(secondLookAt) {
            secondLookAt = nil
            context.desktop(.findWindowsUnderPointer)
        }
        if context.hasReached(login.deadline) {
            _ = roster.see(login.advance(&context), under: outlook.plan, &context)
            isStale = true
        }
        if isEnabled != roster.isEnabled { isStale = true }
        roster.isEnabled = isEnabled
        if isStale || context.hasReached(outlook.deadline) { replan(&context) }
        return Progress(
            areSettled: watch != .scanning,
            awaitInput: roster.clearingForAll?.endsAtInput == true || outlook.plan.hasWarnings,
            areAnyCleared: announcements.areAnyCleared, needsProbe: coverGuard.advance(to: context.now))
    }

    private mutating func replan(_ context: inout EventContext) {
        isStale = false
        roster.settle(context)
        let leaders = roster.leaders()
        roster.noteGuardians(leaders)
        let last = outlook.plan
        outlook = roster.outlook(leaders: leaders, runningLogin: login.runningCommand, context)
        outlook.plan.order(after: last, &context)
        coverGuard.windowsCovered(outlook.plan.openWindows(newSince: last), at: context.now)
        endPicks(&context)
        if sealed != roster.seals.sealedNames {
            sealed = roster.seals.sealedNames
            context.windows(.noteSealedRules(sealed))
        }
        roster.noteHeldWindows(&context)
        announcements.update(to: roster.windows, &context)
        announcements.warn(of: outlook.plan.warnings(newSince: last), in: roster.windows, &context)
        areAnyWithinReach = roster.windows.values.contains { $0.info.isOpen && $0.isWithinReach }
        let isNeeded = roster.isAnythingHidden || context.configuration.alwaysFollowsWindows || wasForetelling
        setWatching(isNeeded && !context.configuration.rules.isEmpty, &context)
    }

    /// The server gives a closed window's id to another program's window. While a dialog has outlived the window, its
    /// program is still connected, and the dialog still needs the rule.
    private mutating func endPicks(_ context: inout EventContext) {
        guard !closedPicks.isEmpty else { return }
        let inUse = roster.windows.values.flatMap { $0.rules.all }.compactMap { $0.windowID }
        for id in closedPicks.subtracting(inUse).sorted() { context.order(.dropRules(naming: id)) }
        closedPicks.formIntersection(inUse)
    }

    private mutating func setWatching(_ isOn: Bool, _ context: inout EventContext) {
        guard isOn != (watch != .off) else { return }
        watch = isOn ? .scanning : .off
        roster.forgetAll()
        announcements.closing = Closing()
        context.windows(.watch(isOn))
    }
}
