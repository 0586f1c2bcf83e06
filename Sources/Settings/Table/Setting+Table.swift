import IdleCore

extension Setting {
    /// Every setting, in the order of `--help` and `--check`.
    static let all: [Setting] = timing + locking + windows + activity + oversight + switching

    /// The settings by which a policy promises a lock.
    private static let locks = ["timeout", "lock-on-switch"]

    private static var timing: [Setting] {
        [
            Setting(
                "timeout", .timeout, "idle time until it hides and locks (10m)", traits: [.canLoosen],
                weakens: .nothing),
            Setting(
                "battery-timeout", .durationOrOff(\.configuration.batteryTimeout), "the timeout on battery (off)",
                weakens: .nothing),
            Setting(
                "grace", .duration(\.configuration.grace), "time from then until the lock (0)",
                traits: [.canLoosen], weakens: .policy(naming: ["timeout"], soItIs: "0")),
            Setting(
                "warn", .duration(\.configuration.warn), "warn this long before the timeout (0)", weakens: .nothing),
            Setting(
                "notifier", .command(\.configuration.notifier), "the warning, in place of the banner", weakens: .nothing
            ),
            Setting(
                "keep-notifier", .toggle(\.configuration.keepNotifier), "never end the notifier", weakens: .nothing),
            Setting(
                "step", .steps(\.configuration.steps), "run CMD at this idle time, UNDO at the next input",
                traits: [.partOfSection], weakens: .nothing),
            Setting(
                "on-sleep", .choice(\.configuration.onSleep), "what sleep does (lock)",
                traits: [.canLoosen], weakens: .policy(naming: ["timeout"], soItIs: "lock")),
            Setting(
                "before-sleep", .command(\.configuration.beforeSleep), "run before sleep, which waits for it",
                weakens: .nothing),
            Setting("after-wake", .command(\.configuration.afterWake), "run after each sleep", weakens: .nothing),
            Setting(
                "lock-on-switch", .toggle(\.configuration.lockOnSwitch),
                "lock when a console or another user takes over", weakens: .nothing),
            Setting(
                "start-disabled", .toggle(\.configuration.startDisabled), "wait for --enable",
                traits: [.canLoosen, .onlyAtStart],
                weakens: .policy(naming: ["timeout", "allow-disable", "max-disable"], soItIs: "no")),
        ]
    }

    private static var locking: [Setting] {
        [
            Setting(
                "locker", .locker, "the lock command (the desktop's lock screen)",
                weakens: .nothing),
            Setting(
                "now-locker", .lockMethod(\.configuration.nowLocker), "the lock command for --lock",
                weakens: .policy(naming: ["locker"], soItIs: "")),
            Setting(
                "fallback-locker", .lockMethod(\.configuration.fallbackLocker), "tried when the locker fails",
                weakens: .policy(naming: ["locker"], soItIs: "")),
            Setting(
                "repeat-locker", .toggle(\.configuration.repeatLocker), "ask a command that locked nothing again",
                weakens: .nothing),
            // If a policy lets the user choose the locker, that locker has to prove that it locks.
            Setting(
                "require-lock", .toggle(\.configuration.requireLock), "fail unless the lock is proven",
                weakens: .policy(naming: locks, unless: ["locker"], soItIs: "yes")),
            Setting(
                "fail-closed", .toggle(\.configuration.failClosed), "keep the screen shut when every locker has failed",
                weakens: .nothing),
            // A program that passed for a locker could end a policy's lock with no password.
            Setting(
                "known-locker", .globs(\.configuration.knownLockers),
                "a locker's process name or window class; repeatable",
                traits: [.replacedByPolicy, .canLoosen], weakens: .policy(naming: locks, soItIs: "")),
            Setting(
                "show-notifications", .toggle(\.configuration.showNotifications),
                "leave notifications uncovered while locked",
                traits: [.canLoosen], weakens: .policy(naming: ["timeout"], soItIs: "no")),
            Setting("on-lock", .command(\.configuration.onLock), "run once the screen is locked", weakens: .nothing),
            Setting("on-unlock", .command(\.configuration.onUnlock), "run after the unlock", weakens: .nothing),
            Setting(
                "on-lock-failure", .command(\.configuration.onLockFailure), "run when every try has failed",
                weakens: .nothing),
            Setting(
                "logoff-after", .durationOrOff(\.configuration.logoffAfter), "log off after this long locked (off)",
                weakens: .nothing),
            Setting(
                "logoff", .command(\.configuration.logoff), "how to log off (end the logind session)",
                weakens: .policy(naming: ["logoff-after"], soItIs: "")),
            Setting(
                "session", .identifier(\.configuration.session), "the logind session (the display's)",
                traits: [.onlyAtStart],
                weakens: .policy(naming: locks + ["logoff-after"], soItIs: "")),
        ]
    }

    private static var windows: [Setting] {
        [
            Setting(
                "protect", .matches(\.sharedRule.matches, startsWithOwnKey: true), "windows to hide; repeatable",
                traits: [.partOfSection], weakens: .nothing),
            Setting(
                "scope", .choice(\.sharedRule.scope), "what a match protects (window)", traits: [.partOfSection],
                weakens: .nothing),
            Setting(
                "window-timeout", .durationOrOff(\.sharedRule.timeout), "also hide a window unused this long (off)",
                weakens: .nothing),
            Setting(
                "action", .choice(\.sharedRule.action), "also ask a cleared window to close (cover)",
                traits: [.partOfSection], weakens: .nothing),
            Setting(
                "reveal", .choice(\.sharedRule.reveal), "what brings a hidden window back (click)",
                traits: [.partOfSection], weakens: .nothing),
            Setting(
                "login", .command(\.sharedRule.login), "brings a cleared window back by exiting 0",
                traits: [.partOfSection], weakens: .nothing),
            Setting(
                "on-clear", .command(\.sharedRule.onClear), "run for each window that is cleared",
                traits: [.partOfSection], weakens: .nothing),
            Setting(
                "on-restore", .command(\.sharedRule.onRestore), "run for each window that is restored",
                traits: [.partOfSection], weakens: .nothing),
            Setting(
                "clear-clipboard", .toggle(\.configuration.clearClipboard), "empty a cleared program's selections",
                weakens: .nothing),
        ]
    }

    private static var activity: [Setting] {
        [
            Setting(
                "max-inhibit", .durationOrOff(\.configuration.maxInhibit, canBeZero: true),
                "the ceiling on all inhibitors (4h)", traits: [.canLoosen],
                weakens: .policy(naming: ["timeout"], soItIs: "0")),
            Setting(
                "not-when", .commands(\.configuration.notWhen), "inhibit while CMD exits 0; repeatable",
                traits: [.replacedByPolicy], weakens: .nothing),
            Setting(
                "not-when-fullscreen", .fullscreenScope(\.configuration.notWhenFullscreen),
                "inhibit while the active window, or any, is fullscreen", weakens: .nothing),
            Setting(
                "not-when-audio", .toggle(\.configuration.notWhenAudio), "inhibit while sound plays or records",
                weakens: .nothing),
            Setting(
                "ignore-inhibitor", .globs(\.configuration.ignoredInhibitors),
                "an inhibitor's name or reason; repeatable", weakens: .nothing),
            Setting(
                "corners", .corners(\.configuration.corners.actions), "+ locks, - inhibits, 0 neither (0000)",
                weakens: .nothing),
            Setting(
                "corner-size", .pixels(\.configuration.corners.size, atLeast: 1), "the size of a corner (10)",
                weakens: .nothing),
            Setting(
                "corner-delay", .duration(\.configuration.corners.delay), "rest in a + corner before the lock (5s)",
                weakens: .nothing),
            Setting(
                "ignore-device", .globs(\.configuration.ignoredDevices, of: "a device's name, as xinput lists it"),
                "a device that is not a person; repeatable", weakens: .nothing),
            Setting(
                "ignore-motion", .pixels(\.configuration.ignoredMotion, atLeast: 0),
                "motion this near the resting place is not a person (0)", weakens: .nothing),
        ]
    }

    private static var oversight: [Setting] {
        [
            Setting(
                "notice", .line(\.configuration.notice, limit: 300), "a line on covers, the warning and the shield",
                weakens: .nothing),
            Setting(
                "audit-log", .auditDestination(\.configuration.auditLog), "a JSON line for each event; or syslog",
                weakens: .nothing),
            Setting(
                "allow-disable", .permission(\.configuration.policy.allowDisable), "no refuses --disable",
                traits: [.canLoosen, .refusesRequest],
                weakens: .policy(naming: ["timeout"], unless: ["max-disable"], soItIs: "no")),
            Setting(
                "max-disable", .durationOrOff(\.configuration.policy.maxDisable), "the longest --disable (off)",
                traits: [.canLoosen, .refusesRequest], weakens: .nothing),
            Setting(
                "allow-exit", .permission(\.configuration.policy.allowExit), "no refuses --exit",
                traits: [.canLoosen, .refusesRequest], weakens: .policy(naming: ["timeout"], soItIs: "no")),
        ]
    }

    private static var switching: [Setting] {
        [
            Setting(
                "timeout-locker", .command(\.configuration.timeoutLocker),
                "tried first at the timeout; may be a suspend",
                weakens: .policy(naming: ["locker"], soItIs: "")),
            Setting(
                "killer", .command(\.configuration.killer), "run again and again while nobody is at the lock",
                weakens: .nothing),
            Setting(
                "kill-time", .duration(\.configuration.killTime, canBeZero: false), "how often that is (20m)",
                weakens: .policy(naming: ["killer"], soItIs: "20m")),
            Setting(
                "on-xset", .choice(\.configuration.onXset), "when the server's screensaver locks (activate)",
                weakens: .nothing),
            Setting(
                "xset-notifier", .command(\.configuration.xsetNotifier), "the warning before that timeout's lock",
                weakens: .nothing),
            Setting(
                "like", .choices(\.configuration.imitated), "keep to that program's ways; repeatable", weakens: .nothing
            ),
        ]
    }
}
