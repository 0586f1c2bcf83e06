import IdleCore

/// Tracks the three ways in which a daemon can be told not to lock: it is disabled, its timeout is off, or its locker
/// is `none`. Each is noted as a finding.
struct Switches {
    private(set) var timeout = Entry.Limit.untold
    private var isDisabled = false
    private var hasNoLocker = false

    var isAnyOff: Bool { isDisabled || timeout == .off || hasNoLocker }

    mutating func follow(_ entry: Entry, _ desk: inout Desk) {
        switch entry.event {
        case .enabled:
            isDisabled = false
        // A disabled daemon repeats this event when it starts, without a user's name. The repeat is not a new finding.
        case .disabled(let user, let duration) where user != nil || !isDisabled:
            isDisabled = true
            let how = (user.map { " by \($0)" } ?? "") + (duration.map { " for \(lengthText($0))" } ?? "")
            desk.note(.disabled, at: entry.time, "xlull was disabled" + how)
        case .alive(_, let isEnabled):
            if !isEnabled, !isDisabled { desk.note(.disabled, at: entry.time, "xlull had been disabled") }
            isDisabled = !isEnabled
        case .timeout:
            if entry.limit == .off, !hasNoLocker {
                desk.note(.disabled, at: entry.time, "the timeout came, and the locker was none")
            }
            hasNoLocker = entry.limit == .off
        default:
            break
        }
        guard entry.timeout != .untold, entry.timeout != timeout else { return }
        timeout = entry.timeout
        if timeout == .off { desk.note(.disabled, at: entry.time, "the timeout was off") }
    }

    /// True if an absence could be longer than the limit, and still leave no line.
    func hideAbsences(over limit: Int) -> Bool {
        guard case .of(let length) = timeout else { return false }
        return min(length, Duration.longestUnloggedPause.wholeMilliseconds) > limit
    }
}
