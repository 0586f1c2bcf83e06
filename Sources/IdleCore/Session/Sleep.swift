/// Tracks the machine's sleep. logind announces a sleep beforehand, and both logind and the clocks report
/// it afterwards.
///
/// A wake does not always end the sleep: under suspend-then-hibernate the machine wakes in between. logind says when
/// the sleep is over. If logind fails to say so, a person's input or some time awake ends the sleep.
struct Sleep {
    struct Wake {
        let slept: Duration
        let wasAnnounced: Bool
        /// True if the machine has already woken once during the same sleep, with nobody there.
        let isRepeated: Bool
    }

    /// The time within which the machine is asleep again after an intermediate wake.
    private static let longestInterlude: Duration = .seconds(30)

    /// The time until which an announced sleep may be delayed. Nil if no sleep is announced.
    private(set) var releaseAt: Instant?
    /// After a wake, the latest time at which the sleep counts as over.
    private(set) var overAt: Instant?
    /// The `before-sleep` command, while it runs.
    private var hook: JobID?
    /// Until this time, another announcement is taken to be for the same sleep, and does not run `before-sleep` again.
    private var hookedUntil: Instant?

    var isAnnounced: Bool { releaseAt != nil }

    /// Returns whether xlull may hold logind's delay inhibitor. The inhibitor is held while the machine is awake, and
    /// is released once an announced sleep has nothing more to wait for.
    func mayBeHeld(isEarly: Bool, at now: Instant) -> Bool {
        guard let releaseAt else { return true }
        return (isEarly || hook != nil) && now < releaseAt
    }

    mutating func announce(limit: Duration, _ context: inout EventContext) {
        conclude(&context)
        // The delay ends a tenth short of logind's limit, so that the last orders are carried out before the sleep.
        releaseAt = context.now + limit * 9 / 10
        context.report(.sleep)
        guard let command = context.configuration.beforeSleep, context.now >= hookedUntil ?? context.now else { return }
        hook = context.run(command, as: "before-sleep", reason: "sleep")
        hookedUntil = releaseAt
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit) {
        if job == hook, exit.isLeader { hook = nil }
    }

    /// Handles a wake, or returns nil if the wake is known already. The clocks report a wake first, and logind then
    /// reports the same wake with no time asleep.
    mutating func wake(after slept: Duration, _ context: inout EventContext) -> Wake? {
        guard slept > .zero || isAnnounced else {
            conclude(&context)
            return nil
        }
        let wake = Wake(slept: slept, wasAnnounced: isAnnounced || overAt != nil, isRepeated: overAt != nil)
        if !isAnnounced { context.report(.sleep) }
        context.report(.resume(slept: slept))
        self = Sleep()
        overAt = context.now + Self.longestInterlude
        if wake.wasAnnounced, slept > .zero { context.order(.askWhetherSleepIsOver) } else { conclude(&context) }
        return wake
    }

    /// Ends a sleep without logind's confirmation. It is called at a person's input, and when `overAt` is reached.
    mutating func stopWaitingForLogind(_ context: inout EventContext) {
        if overAt != nil { context.order(.assumeSleepIsOver) }
        conclude(&context)
    }

    private mutating func conclude(_ context: inout EventContext) {
        if overAt.take() != nil { context.hook(context.configuration.afterWake, as: "after-wake", reason: "sleep") }
    }

    func write(to notes: inout Notes) {
        notes.add("sleep", overAt, hook, hookedUntil)
    }

    /// Restores the state from a dead daemon's notes. They omit `releaseAt`, because logind announces a sleep that is
    /// under way to the successor again.
    mutating func resume(from inheritance: Inheritance, at now: Instant) {
        guard var row = inheritance.notes["sleep"] else { return }
        overAt = row.take(upTo: now + Self.longestInterlude)
        hook = row.take().flatMap { inheritance.jobs.contains($0) ? $0 : nil }
        hookedUntil = row.take(upTo: now + .longestSetting)
    }
}
