extension LockerCatalog {
    /// The lock screens that come with a desktop. To support a new desktop, add a row.
    package static let desktops: [LockerProfile] = [
        LockerProfile(
            name: "cinnamon-screensaver", lifetime: .session,
            quirks: [.guardsItself, .startsOnDemand, .stallsAtFirstFrame], helper: "cs-backup-locker",
            service: .init(
                name: "org.cinnamon.ScreenSaver", interface: "org.cinnamon.ScreenSaver", takesMessage: true,
                switchedOffTest: "id -nG | grep -qw nopasswdlogin"),
            desktop: .init(
                name: "X-Cinnamon", timeoutQuery: "gsettings get org.cinnamon.desktop.session idle-delay",
                timeoutUnit: .seconds(1))),
        // Plasma's greeter is not named as a `helper`, because it does not prove a lock. Plasma also starts the greeter
        // for its grace period, in which any key opens the desk.
        LockerProfile(
            name: "ksmserver", lifetime: .session, quirks: [.guardsItself],
            service: .init(
                name: "org.kde.screensaver", interface: "org.freedesktop.ScreenSaver",
                switchedOffTest: "\(plasmaSetting) RequirePassword | grep -q false"),
            desktop: .init(
                name: "KDE",
                timeoutQuery: """
                    get="\(plasmaSetting)"
                    test "$($get Autolock)" = false && echo 0 || $get Timeout --default 5
                    """, timeoutUnit: .seconds(60))),
        LockerProfile(name: "kscreenlocker", lifetime: .session, quirks: [.guardsItself]),
        LockerProfile(
            name: "mate-screensaver", lifetime: .session, quirks: [.wantsService],
            service: .init(
                name: "org.mate.ScreenSaver", interface: "org.mate.ScreenSaver",
                switchedOffTest: "gsettings get org.mate.lockdown disable-lock-screen | grep -q true"),
            desktop: .init(
                name: "MATE",
                timeoutQuery: """
                    gsettings get org.mate.screensaver idle-activation-enabled | grep -q false && echo 0 ||
                    gsettings get org.mate.session idle-delay
                    """, timeoutUnit: .seconds(60))),
        LockerProfile(
            name: "xfce4-screensaver", lifetime: .session,
            service: .init(
                name: "org.xfce.ScreenSaver", interface: "org.xfce.ScreenSaver",
                switchedOffTest: "xfconf-query -c xfce4-screensaver -p /lock/enabled | grep -q false"),
            desktop: .init(
                name: "XFCE", ownsService: false,
                timeoutQuery: """
                    get="xfconf-query -c xfce4-screensaver -p"
                    { $get /saver/enabled; $get /saver/idle-activation/enabled; } | grep -q false && echo 0 ||
                    $get /saver/idle-activation/delay || echo 5
                    """, timeoutUnit: .seconds(60))),
        // The name org.gnome.ScreenSaver is owned by a proxy, which would not show that the shell has crashed. So the
        // shell's own name is used.
        LockerProfile(
            name: "gnome-shell", lifetime: .session, quirks: [.guardsItself, .hintsOnlyWhenLocked, .complainsOfGrabs],
            service: .init(
                name: "org.gnome.Shell.ScreenShield", interface: "org.gnome.ScreenSaver",
                switchedOffTest: gnomeLockdownTest),
            desktop: .init(
                name: "GNOME", timeoutQuery: "gsettings get org.gnome.desktop.session idle-delay",
                timeoutUnit: .seconds(1))),
        LockerProfile(
            name: "gnome-screensaver", lifetime: .session,
            service: .init(
                name: "org.gnome.ScreenSaver", interface: "org.gnome.ScreenSaver", switchedOffTest: gnomeLockdownTest)),
        LockerProfile(
            name: "xscreensaver", lifetime: .session, command: ["xscreensaver-command", "-lock"],
            quirks: [.tellsWhetherLocked, .goesFirstAtSleep],
            prompting: .command(["xscreensaver-command", "-deactivate"]),
            desktop: .init(
                name: "LXQt",
                timeoutQuery: """
                    cat /etc/X11/app-defaults/XScreenSaver ~/.xscreensaver | awk -F: '
                    /^\\*?timeout:/ { time = NF > 3 ? $2 * 3600 + $3 * 60 + $4 : $2 * 60 + $3 }
                    /^\\*?mode:/ { off = /off/ } END { print off ? 0 : time ? time : 600 }'
                    """, timeoutUnit: .seconds(1))),
        // light-locker owns org.gnome.ScreenSaver, but its `GetActive` tells whether the screen is blank, and is false
        // under a lock. So it has no `service` here, and its grabs are the proof.
        LockerProfile(
            name: "light-locker", lifetime: .session, command: ["light-locker-command", "--lock"],
            quirks: [.wantsService]),
    ]

    private static let plasmaSetting =
        "$(command -v kreadconfig6 || echo kreadconfig5) --file kscreenlockerrc --group Daemon --key"
    private static let gnomeLockdownTest = "gsettings get org.gnome.desktop.lockdown disable-lock-screen | grep -q true"
}
