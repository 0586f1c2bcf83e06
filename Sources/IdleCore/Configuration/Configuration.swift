/// The settings in force, validated and with the policy applied. A new value holds the defaults.
package struct Configuration: Equatable, Sendable {
    package var timeout: Duration = .seconds(600)
    /// False under `timeout = off`. The `timeout` property then only sets the length of the listener's rests.
    package var hasTimeout: Bool = true
    /// True if the times come from the X server's screensaver. `timeout` then applies only while that screensaver is
    /// off.
    package var followsServer: Bool = false
    /// The timeout while the machine is on battery, or nil to use the usual timeout.
    package var batteryTimeout: Duration?
    package var grace: Duration = .zero
    package var warn: Duration = .zero
    /// The command that shows the warning, or nil for the built-in banner.
    package var notifier: Command?
    package var keepNotifier: Bool = false

    package var locker: LockMethod?
    /// True under `locker = none`. `locker` then holds the default locker, which is still needed for a window that only
    /// an unlock reveals.
    package var neverLocks: Bool = false
    /// True if no setting has chosen the locker. `locker` is then only a default, and the desktop's lock screen is
    /// preferred.
    package var prefersDesktop: Bool = false
    /// The lock screen of the session's desktop, which may not have started yet.
    package var desktopLocker: LockerProfile?
    package var nowLocker: LockMethod?
    /// The command that is tried first at the timeout and in a corner. It need not be a locker, and may only ask for a
    /// lock or for sleep.
    package var timeoutLocker: Command?
    package var fallbackLocker: LockMethod?
    /// The first well-known locker that is installed. xlull starts it with no wrapper script, and so always learns how
    /// it ends.
    package var plainLocker: Command?
    package var repeatLocker: Bool = false
    package var requireLock: Bool = false
    package var failClosed: Bool = false
    /// The names of lockers that xlull recognises in addition to those in `LockerCatalog`.
    package var knownLockers: [Glob] = []
    /// True if xlull must not claim `org.freedesktop.ScreenSaver`. The lock then depends on a resident locker that runs
    /// only if it can own that name.
    package var leavesServiceToLocker: Bool = false
    package var showNotifications: Bool = false
    package var onLock: Command?
    package var onUnlock: Command?
    package var onLockFailure: Command?
    package var logoffAfter: Duration?
    /// The command that logs off. With nil, xlull ends the logind session.
    package var logoff: Command?
    package var killer: Command?
    package var killTime: Duration = .seconds(20 * 60)
    package var imitated: [ImitatedProgram] = []
    package var onXset: XsetMode = .activate
    package var xsetNotifier: Command?

    package var onSleep: SleepMode = .lock
    package var beforeSleep: Command?
    package var afterWake: Command?
    package var lockOnSwitch: Bool = false
    package var startDisabled: Bool = false
    /// The logind session to serve. With nil, xlull serves the session that shows the display.
    package var session: String?

    /// The rules that protect windows. A policy's rules come first.
    package var rules: [Rule] = []
    package var clearClipboard: Bool = false
    package var steps: [Step] = []

    /// The latest that inhibitors can make the timeout, counted from the last input. Nil means no limit.
    package var maxInhibit: Duration? = .seconds(4 * 3600)
    package var notWhen: [Command] = []
    package var notWhenFullscreen: FullscreenScope = .none
    package var notWhenAudio: Bool = false
    package var ignoredInhibitors: [Glob] = []
    package var corners: Corners = Corners()
    package var ignoredDevices: [Glob] = []
    /// The distance in pixels within which pointer motion is ignored. With 0, all motion counts.
    package var ignoredMotion: Int = 0

    /// An extra line of text on covers, the warning and the shield. If it is empty, no line is shown.
    package var notice: String = ""
    package var auditLog: AuditDestination?
    package var policy: Policy = Policy()
    /// The mistakes in the files, one line each, if the daemon runs in spite of them.
    package var problems: [String] = []

    package init() {}

    package static let noLockerText: String = "nothing locks the screen under locker = none"

    package var timeoutText: String { followsServer ? "xset" : hasTimeout ? timeout.text : "off" }

    /// True if some setting depends on the battery.
    package var needsPower: Bool {
        batteryTimeout != nil || steps.contains { $0.conditions.contains(.battery) || $0.conditions.contains(.mains) }
    }

    package func isLike(_ imitatedProgram: ImitatedProgram) -> Bool {
        imitated.contains(imitatedProgram)
    }

    /// The settings for `--lock` with no daemon, whose process runs one lock and exits once the screen is locked.
    package var lockOnly: Configuration {
        var part = Configuration()
        part.locker = locker
        part.prefersDesktop = prefersDesktop
        part.desktopLocker = desktopLocker
        part.nowLocker = nowLocker
        part.fallbackLocker = fallbackLocker
        part.requireLock = requireLock
        part.knownLockers = knownLockers
        part.onLockFailure = onLockFailure
        part.startDisabled = true
        return part
    }
}

package enum SleepMode: String, CaseIterable, Sendable {
    case lock, count, restart
}

/// What the X server's own screensaver must do to cause a lock.
package enum XsetMode: String, CaseIterable, Sendable {
    /// A program must force the screensaver on, as `xset s activate` does.
    case activate
    /// The screensaver's own timeout also causes a lock.
    case timeout
    case ignore
}

/// Another idle locker, which xlull imitates in the behaviour that has no setting of its own.
package enum ImitatedProgram: String, CaseIterable, Sendable {
    case xautolock
    case xssLock = "xss-lock"
}

/// Which fullscreen windows inhibit.
package enum FullscreenScope: Sendable {
    case none, active
    /// Any fullscreen window that is visible.
    case any
}

package enum AuditDestination: Equatable, Sendable {
    case file(String)
    case syslog
}
