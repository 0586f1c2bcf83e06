/// Tracks two signs of a lock that prove nothing, and so never stop xlull from locking. One is logind's LockedHint,
/// which any program can set and two displays can share. The other is an active desktop screensaver, which may only
/// have blanked the screen.
struct PresumedLock {
    private enum Hint {
        case unset, set
        /// The hint was set before this daemon started. A daemon that is killed under a lock leaves the hint set.
        case leftOver
    }

    private var hint = Hint.unset
    /// True if the hint may refer to another display's lock. Such a hint must not cause a window to be covered while
    /// somebody is typing in it.
    var mayHintBeAnothers = false
    private(set) var isDesktopActive = false
    /// What has been reported of a lock that is presumed from these signs alone, while there is no episode.
    var presumed: LockRecord?
    /// True if there has been input under a presumed lock since the last probe.
    private var isInputNew = false
    private var redraws = Redraws()

    var isHintSet: Bool { hint == .set }
    /// True if the hint is set, no matter by whom or when.
    var isHintUp: Bool { hint != .unset }
    var isPresumingLock: Bool { presumed != nil }
    /// True if a probe is worth making, because it could show that the desk is open.
    var isInDoubt: Bool { hint == .leftOver || isInputNew }

    mutating func hintChanged(isSet: Bool, hasNoEpisode: Bool, _ context: inout EventContext) {
        hint = isSet ? .set : .unset
        if isSet, hasNoEpisode, !mayHintBeAnothers { beginPresumption(&context) }
        if !isSet, !isDesktopActive { endPresumption(.logind, &context) }
    }

    mutating func desktopChanged(isActive: Bool, hasNoEpisode: Bool, _ context: inout EventContext) {
        guard isActive != isDesktopActive else { return }
        isDesktopActive = isActive
        redraws = Redraws()
        if isActive, hasNoEpisode { beginPresumption(&context) }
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

    /// Hands the record to an episode that is beginning, which takes over what the hooks have been told.
    mutating func takeRecord() -> LockRecord {
        isInputNew = false
        return presumed.take() ?? LockRecord()
    }

    /// Forgets that another program set the hint. Once xlull has proven a lock, or its episode is over, the hint is
    /// xlull's own to set and clear.
    mutating func forgetHint() {
        if hint == .set { hint = .unset }
    }

    /// Handles a probe while there is no episode. `isDeskOpen` requires both that the keyboard is not grabbed and that
    /// the session is in front, because a console locker may have set the hint.
    mutating func probed(isDeskOpen: Bool, _ context: inout EventContext) {
        if isDeskOpen, isInputNew { endPresumption(.unknown, &context) }
        isInputNew = false
        guard isDeskOpen, hint == .leftOver else { return }
        hint = .unset
        context.order(.setLockedHint(false))
    }

    /// A blank screen must be drawn too, because the desktop can turn it into a lock with no sign of that.
    mutating func redrawScreensaver(in probe: DisplayProbe, _ context: inout EventContext) {
        guard isDesktopActive else { return }
        let scene = Scene(probe: probe, configuration: context.configuration, desktop: context.desktopLocker)
        redraws.order(for: scene.desktopsLocker, in: scene, &context)
    }

    private mutating func endPresumption(_ cause: UnlockCause, _ context: inout EventContext) {
        guard let record = presumed.take() else { return }
        record.unlocked(cause, &context)
        record.close(for: .adopted, &context)
    }
}
