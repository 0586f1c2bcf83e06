import IdleCore

/// The text of `--help`.
enum Help {
    static var text: String {
        var lines = [
            "Usage: xlull [SETTING]... [-- LOCKER [ARG]...]   run the daemon",
            "       xlull REQUEST                             talk to the daemon of $DISPLAY",
            "",
            "Clears protected windows and locks an X11 desktop when nobody is using it.",
            "  xlull --timeout 5m --grace 10s --protect class=firefox* --locker 'i3lock -n'",
        ]
        for (title, flags) in [
            ("Settings (with defaults)", Flag.settings), ("Requests", Flag.control), ("Other", Flag.other),
        ] {
            lines += ["", "\(title):"]
            lines += flags.map { "  --\($0.name) \($0.value)".padded(to: 31) + " " + $0.summary }
        }
        lines += [
            "",
            "DUR is 90s, 5m or 1h30m. CMD goes to /bin/sh -c. MATCH is class=GLOB, instance=GLOB,",
            "title=GLOB, pid=N or id=0x.... The flags of xautolock and xss-lock work too.",
            "See xlull(1) and xlull.conf(5).",
        ]
        return lines.joined(separator: "\n")
    }
}
