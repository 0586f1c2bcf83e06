/// What the core has told the outside world so far, so that a state is ordered only when it changes.
struct Outputs {
    /// The orders that set a lasting state, as opposed to those that ask for a single action.
    struct Levels {
        var inputSelection = InputSelection.nothing
        var notice = ""
        var banner: LockCountdown?
        var longestIdle: Duration?
        var followsPower = false
        var holdsSleep = false
        var lockedHint = false
        var idleHint = false
        var claimsService = false
        var isSaverActive = false
    }

    /// The longest time without a line in the audit log while a daemon runs.
    private static let longestSilence: Duration = .seconds(3600)

    private(set) var levels = Levels()
    /// When the audit log next needs an `alive` line. Nil if there is no audit log.
    private(set) var aliveAt: Instant?
    /// True once a hook or a step that does not come from a policy has been started. Such a command may have left a
    /// process behind.
    private(set) var hasRunUsersCommand = false
    private var showsMessage = false
    private var lastJob: JobID = 0

    /// `notes` are those of a dead daemon, if any. Its jobs keep their ids, so the numbering continues from there.
    init(after notes: Notes?) {
        guard var row = notes?["jobs"] else { return }
        lastJob = Int(row.take(UInt32.self) ?? 0)
        hasRunUsersCommand = row.takeFlag()
    }

    func write(to notes: inout Notes) {
        notes.add("jobs", lastJob, hasRunUsersCommand)
    }

    func beginEvent(at now: Instant, configuration: Configuration, idle: Duration, idleness: Idleness) -> EventContext {
        EventContext(now: now, configuration: configuration, idle: idle, idleness: idleness, lastJob: lastJob)
    }

    /// Returns the event's orders. The orders for changed levels come after all others, and the order that lets a sleep
    /// go ahead comes last.
    mutating func endEvent(_ context: EventContext, levels new: Levels) -> [Effect] {
        var context = context
        if new.inputSelection != levels.inputSelection { context.desktop(.selectInput(new.inputSelection)) }
        if new.notice != levels.notice { context.order(.setNotice(new.notice)) }
        if new.banner != levels.banner { context.order(.showBanner(new.banner)) }
        if new.longestIdle != levels.longestIdle { context.desktop(.markIdle(new.longestIdle)) }
        if new.followsPower != levels.followsPower { context.order(.followPower(new.followsPower)) }
        if new.lockedHint != levels.lockedHint { context.order(.setLockedHint(new.lockedHint)) }
        if new.idleHint != levels.idleHint { context.order(.setIdleHint(new.idleHint)) }
        if new.claimsService != levels.claimsService { context.order(.claimService(new.claimsService)) }
        if new.isSaverActive != levels.isSaverActive { context.order(.setSaverActive(new.isSaverActive)) }
        if new.holdsSleep != levels.holdsSleep { context.order(.holdSleep(new.holdsSleep)) }
        levels = new
        lastJob = context.lastJob
        let nextAlive = context.configuration.auditLog.map { _ in context.now + Self.longestSilence }
        if context.hasReported { aliveAt = nextAlive }
        let effects = context.finish()
        for case .run(let job) in effects where !job.isLocker && !job.command.isPolicys { hasRunUsersCommand = true }
        return effects
    }

    /// Shows a message on the screen, or with nil removes the current message.
    mutating func showMessage(_ message: ScreenMessage?, _ context: inout EventContext) {
        if message != nil || showsMessage { context.order(.showMessage(message)) }
        showsMessage = message != nil
    }
}
