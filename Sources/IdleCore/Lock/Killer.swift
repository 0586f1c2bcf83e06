/// The timer of the `--killer` command, which runs repeatedly while nobody is at a screen that xlull has tried to lock.
/// The command is nearly always a suspend, so unlike the log-off it does not need a proven lock.
struct Killer {
    /// The time of the lock, the killer's last run or the last wake, whichever is latest. Nil until there is a lock.
    private var since: Instant?

    func deadline(lastInput: Instant, _ configuration: Configuration) -> Instant? {
        guard configuration.killer != nil else { return nil }
        return since.map { max($0, lastInput) + configuration.killTime }
    }

    func write(to notes: inout Notes) {
        notes.add("killer", since)
    }

    mutating func resume(from notes: Notes, at now: Instant) {
        if var row = notes["killer"] { since = row.take(upTo: now) }
    }

    mutating func arm(at now: Instant) {
        since = now
    }

    mutating func disarm() {
        since = nil
    }

    /// Restarts the timer after a wake. Otherwise the killer would put the machine straight back to sleep.
    mutating func woke(at now: Instant) {
        if since != nil { since = now }
    }

    mutating func advance(lastInput: Instant, _ context: inout EventContext) {
        guard context.hasReached(deadline(lastInput: lastInput, context.configuration)) else { return }
        since = context.now
        context.hook(context.configuration.killer, as: "killer", reason: "logoff")
        context.report(.logoff)
    }
}
