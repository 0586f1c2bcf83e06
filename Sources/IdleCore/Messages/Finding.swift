/// Something that `--check` has to say.
package struct Finding: Equatable, Sendable {
    package enum Level: String, Sendable {
        /// xlull would not lock or protect as configured.
        case error
        case warning
        case note
    }

    /// Scripts depend on the raw values, which xlull(7) lists.
    package enum ID: String, CaseIterable, Sendable {
        case badSettings = "bad-settings"
        case lockerMissing = "locker-missing"
        case lockerCannotRun = "locker-cannot-run"
        case desktopLockMissing = "desktop-lock-missing"
        case desktopLockOff = "desktop-lock-off"
        case ruleMatchesNothing = "rule-matches-nothing"
        case policyKeyUnused = "policy-key-unused"
        case displayUnusable = "display-unusable"
        case logindNeeded = "logind-needed"
        case unitNeverStarted = "unit-never-started"
        case disabled
        case lockFailed = "lock-failed"
        case daemonSilent = "daemon-silent"

        case lockUnproven = "lock-unproven"
        case lockerUnchecked = "locker-unchecked"
        case fallbackUnusable = "fallback-unusable"
        case loginMissing = "login-missing"
        case passwordUnavailable = "password-unavailable"
        case stepNeverRuns = "step-never-runs"
        case notifierUnused = "notifier-unused"
        case notWhenFindsItself = "not-when-self-match"
        case pactlMissing = "pactl-missing"
        case painterMissing = "painter-missing"
        case noUPower = "no-upower"
        case noLogind = "no-logind"
        case noDisplay = "no-display"
        case notRunning = "not-running"
        case neverLocks = "never-locks"
        case logLost = "log-lost"
        case filesChanged = "files-changed"
        case rivalLocker = "rival-locker"
        case lockKey = "lock-key"
        case clipboardManager = "clipboard-manager"
        case other

        case otherToolsLine = "other-tools-line"

        package var level: Level {
            switch self {
            case .badSettings, .lockerMissing, .lockerCannotRun, .desktopLockMissing, .desktopLockOff,
                .ruleMatchesNothing, .policyKeyUnused, .displayUnusable, .logindNeeded, .unitNeverStarted, .disabled,
                .lockFailed, .daemonSilent:
                .error
            case .otherToolsLine: .note
            default: .warning
            }
        }
    }

    package let id: ID
    package let text: String
    package let fix: String?

    package init(_ id: ID, _ text: String, fix: String? = nil) {
        self.id = id
        self.text = text
        self.fix = fix
    }

    /// The finding as it is printed on stderr.
    package var line: String { fix.map { "\(text). \($0)" } ?? text }
}
