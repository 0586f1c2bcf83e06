/// The lock at the X server's own timeout, beside xlull's count, which is how xss-lock works beside xautolock.
///
/// With a notifier, the server's timeout starts that, and the lock comes a cycle of the server's later.
struct XsetTimeout {
    private var since: Instant?
    private var notifier: JobID?

    func deadline(cycle: Duration) -> Instant? {
        since.map { $0 + (notifier == nil ? .zero : cycle) }
    }

    mutating func begin(_ context: inout EventContext) {
        guard since == nil else { return }
        since = context.now
        notifier = context.configuration.xsetNotifier.map { context.run($0, as: "notifier", reason: "timeout") }
    }

    /// xss-lock's notifiers tell by the signal whether the user is back.
    mutating func end(isLocked: Bool, _ context: inout EventContext) {
        if let notifier { context.order(isLocked ? .end(notifier) : .hangUp(notifier)) }
        self = XsetTimeout()
    }

    func write(to notes: inout Notes) {
        notes.add("xset-timeout", since, notifier)
    }

    mutating func resume(from notes: Notes, at now: Instant) {
        if var row = notes["xset-timeout"] { self = XsetTimeout(since: row.take(upTo: now), notifier: row.take()) }
    }
}
