/// The machine's sleep, of which logind tells beforehand, and both logind and the clocks afterwards.
///
/// A wake is not always the end of it: under suspend-then-hibernate the machine wakes in between. logind says when it is
/// over, and where logind forgets to, a person or some time awake does.
struct Sleep {
    struct Wake {
        let slept: Duration
        let wasAnnounced: Bool
        /// The same sleep has had a wake before, with nobody there.
        let isRepeated: Bool
    }

    /// The machine is asleep again by then, if its wake was only in between.
    private static let longestInterlude: Duration = .seconds(30)

    /// An announced sleep may be held up until then.
    private(set) var releaseAt: Instant?
    /// The machine has woken, and the sleep counts as over at this time at the latest.
    private(set) var overAt: Instant?
    /// The `before-sleep` command, while it runs.
    private var hook: JobID?
    /// An announcement before this time is for the sleep whose command has been started.
    private var hookedUntil: Instant?

    var isAnnounced: Bool { releaseAt != nil }

    /// The delay is taken while awake, and let go once an announced sleep has nothing more to wait for.
    func mayBeHeld(isEarly: Bool, at now: Instant) -> Bool {
        guard let releaseAt else { return true }
        return (isEarly || hook != nil) && now < releaseAt
    }

    mutating func announce(limit: Duration, _ context: inout EventContext) {
        conclude(&context)
        // A tenth before logind stops waiting, so that the last orders are carried out while the machine is awake.
        releaseAt = context.now + limit * 9 / 10
        context.report(.sleep)
        guard let command = context.configuration.beforeSleep, context.now >= hookedUntil ?? context.now else { return }
        hook = context.run(command, as: "before-sleep", reason: "sleep")
        hookedUntil = releaseAt
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit) {
        if job == hook, exit.isLeader { hook = nil }
    }

    /// Nil if this wake is known already: the clocks tell of it first, and then logind, with no time asleep.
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

    /// For a person's input, and for `overAt`.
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

    /// logind announces a sleep that is under way to the successor again.
    mutating func resume(from inheritance: Inheritance, at now: Instant) {
        guard var row = inheritance.notes["sleep"] else { return }
        overAt = row.take(upTo: now + Self.longestInterlude)
        hook = row.take().flatMap { inheritance.jobs.contains($0) ? $0 : nil }
        hookedUntil = row.take(upTo: now + .longestSetting)
    }
}
