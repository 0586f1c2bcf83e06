/// The settings in force, validated and with the policy applied. A new value holds the defaults.
package struct Configuration: Equatable, Sendable {
    package var timeout: Duration = .seconds(600)
    /// False under `timeout = off`. `timeout` then only sets the pace of listening.
    package var hasTimeout: Bool = true
    /// Take the times from the X server's screensaver. `timeout` then applies only while that is off.
    package var followsServer: Bool = false
    /// It takes the timeout's place on battery.
    package var batteryTimeout: Duration?
    package var grace: Duration = .zero
    package var warn: Duration = .zero
    /// Nil is the built-in banner.
    package var notifier: Command?
    package var keepNotifier: Bool = false

    package var locker: LockMethod?
    /// True under `locker = none`. `locker` is then the default, for a window that only an unlock reveals.
    package var neverLocks: Bool = false
    /// Nobody has chosen the locker, so `locker` is only a default.
    package var prefersDesktop: Bool = false
    /// The lock screen of the session's desktop, which may not have started yet.
    package var desktopLocker: LockerProfile?
    package var nowLocker: LockMethod?
    /// Tried first at the timeout and in a corner. It may only ask for a lock, or for sleep.
    package var timeoutLocker: Command?
    package var fallbackLocker: LockMethod?
    /// The first well-known locker installed. xlull starts it with no script, and so always learns how it ends.
    package var plainLocker: Command?
    package var repeatLocker: Bool = false
    package var requireLock: Bool = false
    package var failClosed: Bool = false
    /// Beside the built-in ones.
    package var knownLockers: [Glob] = []
    /// The lock depends on a resident locker that runs only if it can have `org.freedesktop.ScreenSaver`.
    package var leavesServiceToLocker: Bool = false
    package var showNotifications: Bool = false
    package var onLock: Command?
    package var onUnlock: Command?
    package var onLockFailure: Command?
    package var logoffAfter: Duration?
    /// Nil ends the logind session.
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
    /// The logind session to serve. Nil is the one that shows the display.
    package var session: String?

    /// A policy's come first.
    package var rules: [Rule] = []
    package var clearClipboard: Bool = false
    package var steps: [Step] = []

    /// Nil is no limit.
    package var maxInhibit: Duration? = .seconds(4 * 3600)
    package var notWhen: [Command] = []
    package var notWhenFullscreen: FullscreenScope = .none
    package var notWhenAudio: Bool = false
    package var ignoredInhibitors: [Glob] = []
    package var corners: Corners = Corners()
    package var ignoredDevices: [Glob] = []
    /// In pixels; 0 lets all motion count.
    package var ignoredMotion: Int = 0

    /// One more line on covers, the warning and the shield. Empty is none.
    package var notice: String = ""
    package var auditLog: AuditDestination?
    package var policy: Policy = Policy()
    /// What was wrong with the files, if the daemon runs in spite of it. One line each.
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

    /// What serves one lock by hand in a process that ends once the screen is locked.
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

/// What the X server's own screensaver has to do for a lock.
package enum XsetMode: String, CaseIterable, Sendable {
    /// A program must force it on, as `xset s activate` does.
    case activate
    /// Its own timeout is enough.
    case timeout
    case ignore
}

/// Another idle locker, whose ways xlull keeps to where no setting tells the two apart.
package enum ImitatedProgram: String, CaseIterable, Sendable {
    case xautolock
    case xssLock = "xss-lock"
}

/// Which fullscreen windows inhibit.
package enum FullscreenScope: Sendable {
    case none, active
    /// Any that can be seen.
    case any
}

package enum AuditDestination: Equatable, Sendable {
    case file(String)
    case syslog
}
