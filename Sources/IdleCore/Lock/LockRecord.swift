/// What subscribers and hooks have been told of one episode.
struct LockRecord {
    private enum Told: String, NoteValue {
        case nothing, presumed, proven
    }

    /// What has been reported of the current try.
    private var told = Told.nothing
    fileprivate var hasRunOnLock = false
    /// When the episode's lock was first proven. The time survives a crash, so that crashing the locker does not
    /// postpone the log-off.
    private(set) var firstProofAt: Instant?

    mutating func newTry() {
        told = .nothing
    }

    mutating func locked(isProven: Bool, for reason: LockReason, _ context: inout EventContext) {
        let news: Told = isProven ? .proven : .presumed
        guard told != news else { return }
        context.report(told == .nothing ? .locked(isConfirmed: isProven) : .confirmed)
        told = news
        if isProven { firstProofAt = firstProofAt ?? context.now }
        if !hasRunOnLock { context.hook(context.configuration.onLock, as: "on-lock", reason: reason.rawValue) }
        hasRunOnLock = true
    }

    func unlocked(_ cause: UnlockCause, _ context: inout EventContext) {
        context.report(.unlocked(wasConfirmed: told == .proven, cause))
    }

    /// Runs `on-unlock` if `on-lock` has run, however the episode ended.
    func close(for reason: LockReason, _ context: inout EventContext) {
        if hasRunOnLock { context.hook(context.configuration.onUnlock, as: "on-unlock", reason: reason.rawValue) }
    }
}

extension LockRecord {
    func write(to notes: inout Notes) {
        notes.add("record", told, hasRunOnLock, firstProofAt)
    }

    init?(from notes: Notes, at now: Instant) {
        guard var row = notes["record"] else { return nil }
        self.init(told: row.takeCase() ?? .nothing, hasRunOnLock: row.takeFlag(), firstProofAt: row.take(upTo: now))
    }
}

extension Notes {
    /// True if a lock had been reported, proven or not.
    package var tellOfLock: Bool {
        LockRecord(from: self, at: Instant(sinceBoot: .zero))?.hasRunOnLock == true
    }
}
