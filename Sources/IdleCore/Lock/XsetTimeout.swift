/// The lock at the X server's own screensaver timeout (`xset s`). It runs alongside xlull's idle count, as xss-lock
/// does alongside xautolock.
///
/// If there is a notifier, the server's timeout starts the notifier, and the lock follows one screensaver cycle later.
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

    /// Cancels the timer and stops the notifier. Notifiers written for xss-lock tell from the signal what has happened:
    /// SIGHUP means that the user is back, and SIGTERM that the screen is locked.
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
