/// The two signs of a lock that prove nothing, and so hold no lock off. Any program can set logind's LockedHint, and two
/// displays can share it. A desktop's screensaver is active for a blank screen too.
struct PresumedLock {
    private enum Hint {
        case unset, set
        /// It is older than the daemon. One that was killed under a lock leaves it set.
        case leftOver
    }

    private var hint = Hint.unset
    /// It may tell of another display's lock, which must not cover a window that somebody is typing in.
    var mayHintBeAnothers = false
    private(set) var isDesktopActive = false
    /// What has been told of the lock that is presumed on these signs alone, while there is no episode.
    var presumed: LockRecord?
    /// Somebody has given input since the last probe.
    private var isInputNew = false

    var isHintSet: Bool { hint == .set }
    /// Whoever has set it, and when.
    var isHintUp: Bool { hint != .unset }
    var isPresumingLock: Bool { presumed != nil }
    /// A probe could show that the desk is open.
    var isInDoubt: Bool { hint == .leftOver || isInputNew }

    mutating func hintChanged(isSet: Bool, isIdle: Bool, _ context: inout EventContext) {
        hint = isSet ? .set : .unset
        if isSet, isIdle, !mayHintBeAnothers { beginPresumption(&context) }
        if !isSet, !isDesktopActive { endPresumption(.logind, &context) }
    }

    mutating func desktopChanged(isActive: Bool, isIdle: Bool, _ context: inout EventContext) {
        guard isActive != isDesktopActive else { return }
        isDesktopActive = isActive
        if isActive, isIdle { beginPresumption(&context) }
        if !isActive, !isHintSet || mayHintBeAnothers { endPresumption(.unknown, &context) }
    }

    private mutating func beginPresumption(_ context: inout EventContext) {
        guard presumed == nil else { return }
        presumed = LockRecord()
        presumed?.locked(isProven: false, for: .adopted, &context)
    }

    mutating func hintFound() {
        if hint == .unset { hint = .leftOver }
    }

    mutating func inputHeard() {
        isInputNew = isPresumingLock
    }

    /// An episode begins. It takes over what the hooks have been told.
    mutating func takeRecord() -> LockRecord {
        isInputNew = false
        return presumed.take() ?? LockRecord()
    }

    /// xlull has proven a lock, or its episode is over, so the hint is xlull's own to set and clear.
    mutating func forgetHint() {
        if hint == .set { hint = .unset }
    }

    /// For a probe with no episode. A console locker may have set the hint, so the session must be in front too.
    mutating func probed(isDeskOpen: Bool, _ context: inout EventContext) {
        if isDeskOpen, isInputNew { endPresumption(.unknown, &context) }
        isInputNew = false
        guard isDeskOpen, hint == .leftOver else { return }
        hint = .unset
        context.order(.setLockedHint(false))
    }

    private mutating func endPresumption(_ cause: UnlockCause, _ context: inout EventContext) {
        guard let record = presumed.take() else { return }
        record.unlocked(cause, &context)
        record.close(for: .adopted, &context)
    }
}
