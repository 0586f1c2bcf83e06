/// A window, with its rules and its standing.
struct TrackedWindow {
    /// The window's role in its family. A window that is `visible` or `cleared` is the head of a family.
    enum Standing: Equatable {
        /// The window is not open, has no rule, or has only the rules of a window that it belongs to. It is hidden and
        /// shown with its heads, if it has any.
        case follower
        case visible
        case cleared(ClearReason)
    }

    /// What a passer-by would have to get past to see the window, from the weakest barrier to the strongest.
    enum Barrier: Comparable {
        case nothing
        /// The window is cleared only until the session's grace or lock ends.
        case passing
        case click, login, unlock
    }

    private(set) var info: WindowInfo
    private(set) var rules = RulesInForce()
    private(set) var standing = Standing.follower
    /// The time of the window's last use. Opening counts as the first use, so a window that starts to match a rule
    /// later may be past its timeout already.
    var lastUse: Instant
    /// For a popup with no `WM_TRANSIENT_FOR` hint, the window that it is assumed to belong to.
    var opener: WindowID?
    /// The head that this window followed in the last plan.
    var guardian: WindowID?
    /// The rule names that are stored in the window's `_XLULL_HELD_UNDER` property.
    private var heldUnder: [String]
    private var hasBeenOpen = false

    init(_ info: WindowInfo, _ context: EventContext) {
        self.info = info
        lastUse = context.now
        heldUnder = info.heldUnder
        rules.inherit(context.configuration.rules.filter { $0.seals && info.heldUnder.contains($0.name) })
    }

    var parent: WindowID? { info.transientFor ?? opener }

    /// True if the window follows a head other than its `WM_TRANSIENT_FOR` parent, and is not a popup. If that head
    /// closed, the next daemon could learn of the link only from the notes.
    var hasUntraceableGuardian: Bool { guardian != nil && guardian != info.transientFor && !info.isPopup }

    var clearing: ClearReason? {
        if case .cleared(let clearing) = standing { clearing } else { nil }
    }

    /// True if the window is a head that is visible, or that the next input would restore.
    var isWithinReach: Bool { standing == .visible || clearing?.endsAtInput == true }

    var revealMethod: RevealMethod? { clearing.flatMap { $0.isSticky ? $0.revealMethod(under: rules) : nil } }

    var barrier: Barrier {
        switch revealMethod {
        case .unlock: .unlock
        case .login: .login
        case .click: .click
        case nil: clearing == nil ? .nothing : .passing
        }
    }

    /// The title patterns to store in the window's `_XLULL_MATCHED_TITLES` property, or nil if the property
    /// is up to date.
    var titlesToNote: [String]? {
        guard info.isOpen else { return nil }
        let missing = rules.matching.flatMap { $0.rememberedTitles }.filter {
            !info.matchedTitles.contains($0.text) && $0.matches(info.title)
        }
        return missing.isEmpty ? nil : info.matchedTitles + missing.map { $0.text }
    }

    /// Takes in the window's new properties. Returns false if nothing that the plan depends on has changed, as after
    /// most changes of a title.
    mutating func update(to new: WindowInfo, _ context: EventContext) -> Bool {
        let before = (info: info.withoutTexts, rules: rules)
        if new.isOpen, !info.isOpen { lastUse = context.now }
        info = new
        // A notification daemon reuses one window, so the next notification must not inherit the last one's rules.
        if !new.isOpen, new.kind == .notification { rules.dropInherited { _ in true } }
        judge(by: context.configuration)
        hasBeenOpen = hasBeenOpen || new.isOpen
        return info.withoutTexts != before.info || rules != before.rules
    }

    mutating func judge(by configuration: Configuration) {
        rules.judge(info, by: configuration.rules, hasBeenOpen: hasBeenOpen, isCleared: clearing != nil)
        if rules.isEmpty { standing = .follower }
    }

    /// Makes the window a visible head or a follower. A cleared window stays a cleared head in either case.
    mutating func stand(asHead isHead: Bool) {
        if clearing == nil { standing = isHead ? .visible : .follower }
    }

    mutating func clear(_ clearing: ClearReason) {
        standing = .cleared(clearing)
    }

    mutating func reveal(under configuration: Configuration) {
        standing = .visible
        rules.dropInherited { [info] in info.kind == .notification || $0.scope == .title }
        judge(by: configuration)
    }

    /// Records the head that the window follows. Stores in the window's `_XLULL_HELD_UNDER` property the rules that the
    /// next daemon could not work out.
    mutating func settle(under leader: WindowID?, _ context: inout EventContext) {
        let canOutliveHead = info.isOpen && info.kind != .menu
        guardian = canOutliveHead ? leader : nil
        let names = rules.untraceable
        if names != heldUnder { context.windows(.noteHeldUnder(names, on: info.id)) }
        heldUnder = names
    }

    mutating func resume(from row: Notes.Row, _ context: EventContext) {
        var row = row
        lastUse = row.take(upTo: context.now) ?? lastUse
        let clearing: ClearReason? = row.takeCase()
        rules.inherit(context.configuration.rules.filter { row.words.contains($0.id.word) })
        if !rules.isEmpty, let clearing { clear(clearing) }
    }

    /// Takes over the rules, the last use and the cleared state of a head that this window has lost.
    mutating func succeed(_ head: TrackedWindow) {
        rules.inherit(head.rules.all)
        lastUse = max(lastUse, head.lastUse)
        if let clearing = head.clearing { clear(clearing) }
    }
}

extension WindowInfo {
    /// A copy without the title and the stored lists, which matter only for deciding which rules apply.
    var withoutTexts: WindowInfo {
        var bare = self
        bare.title = ""
        bare.matchedTitles = []
        bare.heldUnder = []
        return bare
    }
}

typealias Windows = [WindowID: TrackedWindow]

extension Windows {
    mutating func change(_ body: (inout TrackedWindow) -> Void) {
        var index = startIndex
        while index != endIndex {
            body(&values[index])
            index = self.index(after: index)
        }
    }
}
