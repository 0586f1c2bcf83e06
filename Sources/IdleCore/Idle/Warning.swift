/// The notifier or the banner, from the start of the warning until it is cancelled or the lock is up.
struct Warning {
    private var notifier: JobID?
    private var showsBanner = false

    mutating func begin(timeoutAt: Instant, _ turn: inout Turn) {
        end(&turn)
        if let command = turn.configuration.notifier {
            notifier = turn.run(command, as: "notifier", reason: "timeout")
        } else {
            showsBanner = true
            turn.order(.showBanner(until: timeoutAt + turn.configuration.grace))
        }
        turn.report(.warning(remaining: timeoutAt - turn.now))
    }

    mutating func hideBanner(_ turn: inout Turn) {
        if showsBanner { turn.order(.showBanner(until: nil)) }
        showsBanner = false
    }

    mutating func end(_ turn: inout Turn) {
        hideBanner(&turn)
        if let notifier, !turn.configuration.keepNotifier { turn.order(.end(notifier)) }
        notifier = nil
    }

    /// Leaves the notifier running if it is this job, which has put up a lock screen.
    mutating func spare(_ job: JobID?) {
        if notifier == job { notifier = nil }
    }
}
