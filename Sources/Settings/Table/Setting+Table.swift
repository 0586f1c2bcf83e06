import IdleCore

extension Setting {
    /// In the order of `--help` and `--check`.
    static let all: [Setting] = timing + locking + windows + activity + oversight + switching

    private static var timing: [Setting] {
        [
            Setting(
                "timeout", .timeout, "idle time until windows are cleared, off or xset (10m)", traits: [.canLoosen]),
            Setting(
                "grace", .duration(\.configuration.grace), "time from then until the lock (0)",
                traits: [.canLoosen], implied: Implied("0", by: ["timeout"])),
            Setting("warn", .duration(\.configuration.warn), "warn this long before the timeout (0)"),
            Setting("notifier", .command(\.configuration.notifier), "the warning, in place of the banner"),
            Setting("keep-notifier", .toggle(\.configuration.keepNotifier), "never end the notifier"),
            Setting(
                "step", .steps(\.configuration.steps), "run CMD at this idle time, UNDO at the next input",
                traits: [.partOfSection]),
            Setting(
                "on-sleep", .choice(\.configuration.onSleep), "what sleep does (lock)",
                traits: [.canLoosen], implied: Implied("lock", by: ["timeout"])),
            Setting(
                "lock-on-switch", .toggle(\.configuration.lockOnSwitch),
                "lock when a console or another user takes over"),
            Setting(
                "start-disabled", .toggle(\.configuration.startDisabled), "wait for --enable",
                traits: [.canLoosen, .onlyAtStart],
                implied: Implied("no", by: ["timeout", "allow-disable", "max-disable"])),
        ]
    }

    private static var locking: [Setting] {
        [
            Setting("locker", .command(\.configuration.locker), "the lock command (the first known one installed)"),
            Setting(
                "now-locker", .command(\.configuration.nowLocker), "the lock command for --lock",
                implied: Implied("", by: ["locker"])),
            Setting(
                "fallback-locker", .command(\.configuration.fallbackLocker), "tried when the locker fails",
                implied: Implied("", by: ["locker"])),
            Setting(
                "repeat-locker", .toggle(\.configuration.repeatLocker), "ask a command that locked nothing again"),
            // Where the user may choose the locker, it has to show that it locks.
            Setting(
                "require-lock", .toggle(\.configuration.requireLock), "fail unless the lock is proven",
                implied: Implied("yes", by: ["timeout"], unless: ["locker"])),
            Setting(
                "fail-closed", .toggle(\.configuration.failClosed), "keep the screen shut when every locker has failed"),
            // A program that passed for a locker could end a policy's lock with no password.
            Setting(
                "known-locker", .globs(\.configuration.knownLockers),
                "a locker's process name or window class; repeatable",
                traits: [.replacedByPolicy, .canLoosen], implied: Implied("", by: ["timeout"])),
            Setting(
                "show-notifications", .toggle(\.configuration.showNotifications),
                "leave notifications uncovered while locked",
                traits: [.canLoosen], implied: Implied("no", by: ["timeout"])),
            Setting("on-lock", .command(\.configuration.onLock), "run once the screen is locked"),
            Setting("on-unlock", .command(\.configuration.onUnlock), "run after the unlock"),
            Setting("on-lock-failure", .command(\.configuration.onLockFailure), "run when every try has failed"),
            Setting(
                "logoff-after", .durationOrOff(\.configuration.logoffAfter), "log off after this long locked (off)"),
            Setting(
                "logoff", .command(\.configuration.logoff), "how to log off (end the logind session)",
                implied: Implied("", by: ["logoff-after"])),
            Setting(
                "session", .identifier(\.configuration.session), "the logind session (the display's)",
                traits: [.onlyAtStart],
                implied: Implied("", by: ["logoff-after"])),
        ]
    }

    private static var windows: [Setting] {
        [
            Setting(
                "protect", .matches(\.sharedRule.matches, startsWithOwnKey: true), "windows to clear; repeatable",
                traits: [.partOfSection]),
            Setting(
                "scope", .choice(\.sharedRule.scope), "what a match protects (window)", traits: [.partOfSection]),
            Setting("window-timeout", .durationOrOff(\.sharedRule.timeout), "a protected window's own idle time (off)"),
            Setting(
                "action", .choice(\.sharedRule.action), "also ask a cleared window to close (cover)",
                traits: [.partOfSection]),
            Setting(
                "reveal", .choice(\.sharedRule.reveal), "what brings a cleared window back (click)",
                traits: [.partOfSection]),
            Setting(
                "login", .command(\.sharedRule.login), "brings a cleared window back by exiting 0",
                traits: [.partOfSection]),
            Setting(
                "on-clear", .command(\.sharedRule.onClear), "run for each window that is cleared",
                traits: [.partOfSection]),
            Setting(
                "on-restore", .command(\.sharedRule.onRestore), "run for each window that is restored",
                traits: [.partOfSection]),
            Setting("clear-clipboard", .toggle(\.configuration.clearClipboard), "empty a cleared program's selections"),
        ]
    }

    private static var activity: [Setting] {
        [
            Setting(
                "max-inhibit", .durationOrOff(\.configuration.maxInhibit, canBeZero: true),
                "the ceiling on all inhibitors (4h)", traits: [.canLoosen], implied: Implied("0", by: ["timeout"])),
            Setting(
                "not-when", .commands(\.configuration.notWhen), "inhibit while CMD exits 0; repeatable",
                traits: [.replacedByPolicy]),
            Setting(
                "not-when-fullscreen", .fullscreenScope(\.configuration.notWhenFullscreen),
                "inhibit while the active window, or any, is fullscreen"),
            Setting("not-when-audio", .toggle(\.configuration.notWhenAudio), "inhibit while sound plays or records"),
            Setting(
                "ignore-inhibitor", .globs(\.configuration.ignoredInhibitors),
                "an inhibitor's name or reason; repeatable"),
            Setting("corners", .corners(\.configuration.corners.actions), "+ locks, - inhibits, 0 neither (0000)"),
            Setting("corner-size", .pixels(\.configuration.corners.size, atLeast: 1), "the size of a corner (10)"),
            Setting(
                "corner-delay", .duration(\.configuration.corners.delay), "rest in a + corner before the lock (5s)"),
            Setting(
                "ignore-device", .globs(\.configuration.ignoredDevices, of: "a device's name, as xinput lists it"),
                "a device that is not a person; repeatable"),
            Setting(
                "ignore-motion", .pixels(\.configuration.ignoredMotion, atLeast: 0),
                "motion this near the resting place is not a person (0)"),
        ]
    }

    private static var oversight: [Setting] {
        [
            Setting(
                "notice", .line(\.configuration.notice, limit: 300), "a line on covers, the warning and the shield"),
            Setting("audit-log", .auditDestination(\.configuration.auditLog), "a JSON line for each event; or syslog"),
            Setting(
                "allow-disable", .permission(\.configuration.policy.allowDisable), "no refuses --disable",
                traits: [.canLoosen, .refusesRequest], implied: Implied("no", by: ["timeout"], unless: ["max-disable"])),
            Setting(
                "max-disable", .durationOrOff(\.configuration.policy.maxDisable), "the longest --disable (off)",
                traits: [.canLoosen, .refusesRequest]),
            Setting(
                "allow-exit", .permission(\.configuration.policy.allowExit), "no refuses --exit",
                traits: [.canLoosen, .refusesRequest], implied: Implied("no", by: ["timeout"])),
        ]
    }

    private static var switching: [Setting] {
        [
            Setting(
                "timeout-locker", .command(\.configuration.timeoutLocker),
                "tried first at the timeout; may be a suspend",
                implied: Implied("", by: ["locker"])),
            Setting("killer", .command(\.configuration.killer), "run again and again while nobody is at the lock"),
            Setting(
                "kill-time", .duration(\.configuration.killTime, canBeZero: false), "how often that is (20m)",
                implied: Implied("20m", by: ["killer"])),
            Setting("like", .manners(\.configuration.manners), "keep to that program's ways; repeatable"),
        ]
    }
}
