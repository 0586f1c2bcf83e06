/// What subscribers and the audit log are told. None holds a window's title or a key.
package enum Notice: Equatable, Sendable {
    /// A successor goes on where a daemon that was killed has stopped.
    case started(timeout: Duration?, policy: Policy, problems: [String], isSuccessor: Bool)
    case warning(remaining: Duration)
    case active
    case timeout
    case windowWarning([WindowID], rules: [String], remaining: Duration)
    case cleared([WindowID], rules: [String], reason: String)
    case restored([WindowID], rules: [String])
    /// Cleared windows have gone.
    case closed([WindowID], rules: [String])
    case login(rules: [String], succeeded: Bool)
    case locking(LockReason)
    case locked(isConfirmed: Bool)
    /// A lock that was reported as unconfirmed has now been proven.
    case confirmed
    case unlocked(wasConfirmed: Bool, UnlockCause)
    case lockFailed(String, isRetrying: Bool)
    /// With no client, a time limit or a policy ended the pause.
    case enabled(by: Client?)
    case disabled(for: Duration?, by: Client?)
    case sleep
    case resume(slept: Duration)
    case inhibited(Inhibitor)
    case uninhibited(Inhibitor)
    case step(String, isUndo: Bool)
    case logoff
    case reloaded(timeout: Duration?, policy: Policy)
    case set(SettingsChange, timeout: Duration?)
    case refused(Request, by: Client, policy: String)
    case stopped(StopReason, by: Client?)
    /// The user is back after a long pause, and no lock was proven meanwhile.
    case absence
    /// There has been nothing else to report for an hour.
    case alive(State, isEnabled: Bool, timeout: Duration?, policy: Policy)

    /// Subscribers are not told of what only makes the log complete.
    package var isForLogOnly: Bool {
        switch self {
        case .absence, .alive: true
        default: false
        }
    }
}

/// How things stood when a notice was given.
package struct Idleness: Equatable, Sendable {
    /// The time since the last real input that the core knows of.
    package var time: Duration
    /// False while the core rests from input. The server's counter then knows of later input.
    package var isExact: Bool
    /// The idle time at which the settings call for a lock, as inhibitors have put it off. Nil if they call for none.
    package var limit: Duration?

    package init(time: Duration, isExact: Bool, limit: Duration?) {
        self.time = time
        self.isExact = isExact
        self.limit = limit
    }
}

/// A change to what `--set` has laid over the other settings.
package struct SettingsChange: Equatable, Sendable {
    /// All that lies over them now.
    package let settings: [WrittenSetting]
    /// How long the newest part lasts.
    package let duration: Duration?
    /// Nil where a part's time has run out.
    package let client: Client?

    package init(settings: [WrittenSetting], duration: Duration?, client: Client?) {
        self.settings = settings
        self.duration = duration
        self.client = client
    }
}

package enum State: String, Sendable {
    case active, warning, grace, locking, locked
}

package struct Status: Equatable, Sendable {
    package var state: State
    package var isEnabled: Bool
    package var idle: Duration
    /// Until the timeout, if one is pending.
    package var remaining: Duration?
    /// Nil while it is off.
    package var timeout: Duration?
    package var isConfirmed: Bool
    package var inhibitors: [Inhibitor]
    package var cleared: [WindowID]
    /// The names of the sealed rules.
    package var sealed: [String]
    /// What is left of `--disable --for`.
    package var disabledFor: Duration?
    /// Why the last lock failed, until one works.
    package var lockError: String?
    package var problems: [String]
}
