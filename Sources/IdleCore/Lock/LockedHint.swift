/// logind's LockedHint, where another program has set it. Any program can do that, and two displays can share one
/// session, so the hint proves nothing and holds no lock off.
struct LockedHint {
    private enum Value {
        case unset, set
        /// It is older than the daemon. One that was killed under a lock leaves it set.
        case leftOver
    }

    private var value = Value.unset
    /// What has been told of the lock that is presumed on the hint alone, while there is no episode.
    private var presumed: LockRecord?
    /// Somebody has given input since the last probe.
    private var isInputNew = false

    var isSet: Bool { value == .set }
    var isPresumingLock: Bool { presumed != nil }
    /// A probe could show that the desk is open.
    var isInDoubt: Bool { value == .leftOver || isInputNew }

    mutating func changed(isSet: Bool, isIdle: Bool, _ context: inout EventContext) {
        value = isSet ? .set : .unset
        guard isSet else { return endPresumption(.logind, &context) }
        guard isIdle, presumed == nil else { return }
        presumed = LockRecord()
        presumed?.locked(isProven: false, for: .adopted, &context)
    }

    mutating func found() {
        if value == .unset { value = .leftOver }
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
    mutating func forget() {
        if value == .set { value = .unset }
    }

    /// For a probe with no episode. A console locker may have set the hint, so the session must be in front too.
    mutating func probed(isDeskOpen: Bool, _ context: inout EventContext) {
        if isDeskOpen, isInputNew { endPresumption(.unknown, &context) }
        isInputNew = false
        guard isDeskOpen, value == .leftOver else { return }
        value = .unset
        context.order(.setLockedHint(false))
    }

    mutating func endPresumption(_ cause: UnlockCause, _ context: inout EventContext) {
        guard let record = presumed.take() else { return }
        record.unlocked(cause, &context)
        record.close(for: .adopted, &context)
    }
}
