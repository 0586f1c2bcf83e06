import IdleCore

/// One row of the table that feeds the flags, the file keys, `--help`, `--check` and the completions.
package struct Setting {
    package let name: String
    /// What follows the flag, as the manual writes it. Empty for a switch.
    package let value: String
    package let summary: String
    let visit: (inout Access, inout Draft) -> Void

    private init(
        _ name: String, _ value: String, _ summary: String, _ visit: @escaping (inout Access, inout Draft) -> Void
    ) {
        self.name = name
        self.value = value
        self.summary = summary
        self.visit = visit
    }

    var wordCount: Int { value.isEmpty ? 0 : value.parts(by: " ").count }

    package static var all: [Setting] { timing + locking + windows + activity + oversight }

    static func named(_ name: String) -> Setting? {
        all.first { $0.name == name }
    }

    private static var timing: [Setting] {
        [
            Setting("timeout", "DUR", "idle time until windows are cleared, or xset (10m)") { $1.timeout(&$0) },
            Setting("grace", "DUR", "time from then until the lock (0)") { $0.duration(&$1.settings.grace) },
            Setting("warn", "DUR", "warn this long before the timeout (0)") { $0.duration(&$1.settings.warn) },
            Setting("notifier", "CMD", "the warning, in place of the banner") { $0.command(&$1.settings.notifier) },
            Setting("keep-notifier", "", "never end the notifier") { $0.toggle(&$1.settings.keepNotifier) },
            Setting("step", "DUR CMD UNDO", "run CMD at this idle time, UNDO at the next input") { $1.step(&$0) },
            Setting("on-sleep", "lock|count|restart", "what sleep does (lock)") { $1.onSleep(&$0) },
            Setting("start-disabled", "", "wait for --enable") { $0.toggle(&$1.settings.startDisabled) },
        ]
    }

    private static var locking: [Setting] {
        [
            Setting("locker", "CMD", "the lock command (the first known one installed)") {
                $0.command(&$1.settings.locker)
            },
            Setting("now-locker", "CMD", "the lock command for --lock") { $0.command(&$1.settings.nowLocker) },
            Setting("fallback-locker", "CMD", "tried when the locker fails") {
                $0.command(&$1.settings.fallbackLocker)
            },
            Setting("require-lock", "", "fail unless a lock screen is seen") { $0.toggle(&$1.settings.requireLock) },
            Setting("on-lock", "CMD", "run once the screen is locked") { $0.command(&$1.settings.onLock) },
            Setting("on-unlock", "CMD", "run after the unlock") { $0.command(&$1.settings.onUnlock) },
            Setting("on-lock-failure", "CMD", "run when every try has failed") {
                $0.command(&$1.settings.onLockFailure)
            },
            Setting("logoff-after", "DUR", "log off after this long locked (off)") {
                $0.duration(&$1.settings.logoffAfter)
            },
            Setting("logoff", "CMD", "how to log off (end the logind session)") { $0.command(&$1.settings.logoff) },
            Setting("session", "ID", "the logind session (the daemon's own)") { $1.session(&$0) },
        ]
    }

    private static var windows: [Setting] {
        [
            Setting("protect", "MATCH", "windows to clear; repeatable") { $1.protect(&$0) },
            Setting("window-timeout", "DUR", "a protected window's own idle time (off)") {
                $0.duration(&$1.plain.timeout)
            },
            Setting("action", "cover|close", "also ask a cleared window to close (cover)") { $1.plain.action(&$0) },
            Setting("reveal", "click|unlock", "what brings a cleared window back (click)") { $1.plain.reveal(&$0) },
            Setting("on-clear", "CMD", "run for each window that is cleared") { $0.command(&$1.plain.onClear) },
            Setting("on-restore", "CMD", "run for each window that is restored") { $0.command(&$1.plain.onRestore) },
            Setting("clear-clipboard", "", "empty a cleared program's selections") {
                $0.toggle(&$1.settings.clearClipboard)
            },
        ]
    }

    private static var activity: [Setting] {
        [
            Setting("max-inhibit", "DUR", "the ceiling on all inhibitors (4h)") {
                $0.duration(&$1.settings.maxInhibit, isPositive: false)
            },
            Setting("not-when", "CMD", "inhibit while CMD exits 0; repeatable") { $1.notWhen(&$0) },
            Setting("not-when-fullscreen", "", "inhibit while the active window is fullscreen") {
                $0.toggle(&$1.settings.notWhenFullscreen)
            },
            Setting("not-when-audio", "", "inhibit while sound plays or records") {
                $0.toggle(&$1.settings.notWhenAudio)
            },
            Setting("corners", "XXXX", "+ locks, - inhibits, 0 neither (0000)") {
                $0.corners(&$1.settings.corners.actions)
            },
            Setting("corner-size", "PX", "the size of a corner (10)") {
                $0.pixels(&$1.settings.corners.size, atLeast: 1)
            },
            Setting("corner-delay", "DUR", "rest in a + corner before the lock (5s)") {
                $0.duration(&$1.settings.corners.delay)
            },
            Setting("ignore-device", "GLOB", "a device that is not a person; repeatable") { $1.ignoreDevice(&$0) },
            Setting("ignore-motion", "PX", "motion this near the resting place is not a person (0)") {
                $0.pixels(&$1.settings.ignoredMotion, atLeast: 0)
            },
        ]
    }

    private static var oversight: [Setting] {
        [
            Setting("audit-log", "FILE", "a JSON line for each event; or syslog") {
                $0.destination(&$1.settings.auditLog)
            },
            Setting("allow-disable", "yes|no", "no refuses --disable") {
                $0.permission(&$1.settings.policy.allowDisable)
            },
            Setting("max-disable", "DUR", "the longest --disable (off)") {
                $0.duration(&$1.settings.policy.maxDisable)
            },
            Setting("allow-exit", "yes|no", "no refuses --exit") { $0.permission(&$1.settings.policy.allowExit) },
        ]
    }
}
