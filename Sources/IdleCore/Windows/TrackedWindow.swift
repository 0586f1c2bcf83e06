/// A window, and where it stands.
struct TrackedWindow {
    /// A window that is visible or cleared is the head of a family.
    enum Standing: Equatable {
        /// It is not open, has no rule, or has only those of a window that it belongs to. It goes with its heads, if any.
        case follower
        case visible
        case cleared(ClearReason)
    }

    /// What stands between a passer-by and the window, from the least to the most.
    enum Barrier: Comparable {
        case nothing
        /// The desk's grace or its lock.
        case passing
        case click, login, unlock
    }

    private(set) var info: WindowInfo
    private(set) var rules = RulesInForce()
    private(set) var standing = Standing.follower
    /// It counts from its opening, so a window that comes to match may be overdue already.
    var lastUse: Instant
    /// The window that a popup is taken to belong to, where it names none.
    var opener: WindowID?
    /// The head that it went with in the last plan.
    var guardian: WindowID?
    /// As it is noted on the window.
    private var heldUnder: [String]
    private var hasBeenOpen = false

    init(_ info: WindowInfo, _ context: EventContext) {
        self.info = info
        lastUse = context.now
        heldUnder = info.heldUnder
        rules.inherit(context.configuration.rules.filter { $0.seals && info.heldUnder.contains($0.name) })
    }

    var parent: WindowID? { info.transientFor ?? opener }

    /// If its head closed, only a daemon's notes could tell the next daemon that it went with that.
    var hasUntraceableGuardian: Bool { guardian != nil && guardian != info.transientFor && !info.isPopup }

    var clearing: ClearReason? {
        if case .cleared(let clearing) = standing { clearing } else { nil }
    }

    /// It is a head that nothing more than the next input is needed to see.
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

    /// All that is to be noted on the window itself, or nil if it is there already.
    var titlesToNote: [String]? {
        guard info.isOpen else { return nil }
        let missing = rules.matching.flatMap { $0.rememberedTitles }.filter {
            !info.matchedTitles.contains($0.text) && $0.matches(info.title)
        }
        return missing.isEmpty ? nil : info.matchedTitles + missing.map { $0.text }
    }

    /// Returns false if nothing that the plan depends on has changed, as after most changes of a title.
    mutating func update(to new: WindowInfo, _ context: EventContext) -> Bool {
        let before = (info: info.withoutTexts, rules: rules)
        if new.isOpen, !info.isOpen { lastUse = context.now }
        info = new
        // A notification daemon uses one window again and again.
        if !new.isOpen, new.kind == .notification { rules.dropInherited { _ in true } }
        judge(by: context.configuration)
        hasBeenOpen = hasBeenOpen || new.isOpen
        return info.withoutTexts != before.info || rules != before.rules
    }

    mutating func judge(by configuration: Configuration) {
        rules.judge(info, by: configuration.rules, hasBeenOpen: hasBeenOpen, isCleared: clearing != nil)
        if rules.isEmpty { standing = .follower }
    }

    /// A cleared window stays a head, whatever becomes of it.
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

    /// Notes the head that it goes with, and leaves on the window what the next daemon could not work out.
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

    /// Takes the place of a head that it has lost.
    mutating func succeed(_ head: TrackedWindow) {
        rules.inherit(head.rules.all)
        lastUse = max(lastUse, head.lastUse)
        if let clearing = head.clearing { clear(clearing) }
    }
}

extension WindowInfo {
    /// Without what matters only for the rules that it matches.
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
