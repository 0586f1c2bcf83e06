/// What subscribers and the audit log are told. No notice contains a window's title or a keystroke.
package enum Notice: Equatable, Sendable {
    /// `isSuccessor` is true if this daemon continues from one that was killed.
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
    /// The client is nil if a time limit or a policy ended the pause.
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

    /// True if the notice only makes the audit log complete, and is not sent to subscribers.
    package var isForLogOnly: Bool {
        switch self {
        case .absence, .alive: true
        default: false
        }
    }
}

/// How long the user had been idle when a notice was given.
package struct Idleness: Equatable, Sendable {
    /// The time since the last real input that the core knows of.
    package var time: Duration
    /// False during a rest, when the server's idle counter may know of later input than the core does.
    package var isExact: Bool
    /// The idle time at which the settings call for a lock, including any delay by inhibitors. Nil if they call for no
    /// lock.
    package var limit: Duration?

    package init(time: Duration, isExact: Bool, limit: Duration?) {
        self.time = time
        self.isExact = isExact
        self.limit = limit
    }
}

/// A change to the overrides that `--set` has put on top of the other settings.
package struct SettingsChange: Equatable, Sendable {
    /// All the overrides that are in force after the change.
    package let settings: [WrittenSetting]
    /// How long the newest override lasts, or nil if it has no time limit.
    package let duration: Duration?
    /// The client that asked for the change, or nil if none did, as when an override has expired.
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
    /// The time until the timeout, or nil if no timeout is pending.
    package var remaining: Duration?
    /// The timeout in force, or nil while the timeout is off.
    package var timeout: Duration?
    package var isConfirmed: Bool
    package var inhibitors: [Inhibitor]
    package var cleared: [WindowID]
    /// The names of the sealed rules.
    package var sealed: [String]
    /// What is left of `--disable --for`.
    package var disabledFor: Duration?
    /// Why the last lock failed. It is kept until a lock succeeds.
    package var lockError: String?
    package var problems: [String]
}
