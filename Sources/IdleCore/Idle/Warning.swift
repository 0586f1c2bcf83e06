/// The notifier or the banner, from the start of the warning until it is cancelled or the lock is up.
struct Warning {
    private var notifier: JobID?
    private(set) var showsBanner = false
    /// True if a lock has followed the warning.
    private var hasYielded = false

    mutating func begin(timeoutAt: Instant, _ context: inout EventContext) {
        end(&context)
        if let command = context.configuration.notifier {
            notifier = context.run(command, as: "notifier", reason: "timeout")
        } else {
            showsBanner = true
        }
        context.report(.warning(remaining: timeoutAt - context.now))
    }

    mutating func yieldToLock() {
        showsBanner = false
        hasYielded = true
    }

    /// Ends the warning. In imitation of xss-lock, the notifier gets SIGHUP unless a lock has followed, because
    /// xss-lock's notifiers tell from the signal whether the user is back.
    mutating func end(_ context: inout EventContext) {
        if let notifier, !context.configuration.keepNotifier {
            context.order(context.configuration.isLike(.xssLock) && !hasYielded ? .hangUp(notifier) : .end(notifier))
        }
        self = Warning()
    }

    /// Leaves the notifier running if it is `job`, the job that has put up a lock screen.
    mutating func spare(_ job: JobID?) {
        if notifier == job { notifier = nil }
    }
}

extension Warning {
    func write(to notes: inout Notes) {
        notes.add("warning", notifier, showsBanner, hasYielded)
    }

    mutating func resume(from notes: Notes) {
        guard var row = notes["warning"] else { return }
        self = Warning(notifier: row.take(), showsBanner: row.takeFlag(), hasYielded: row.takeFlag())
    }
}
