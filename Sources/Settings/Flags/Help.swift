import IdleCore

/// The text of `--help`.
enum Help {
    /// Fits the longest flag with its placeholder.
    private static let widthBeforeSummary: Int = 31

    static var text: String {
        """
        Usage: xlull [SETTING]... [-- LOCKER [ARG]...]   run the daemon
               xlull REQUEST                             talk to the daemon of $DISPLAY

        Clears protected windows and locks an X11 desktop when nobody is using it.
          xlull --timeout 5m --grace 10s --protect 'class=firefox*' --locker 'i3lock -n'

        Settings (with defaults):
        \(table(of: Flag.settings))

        Requests:
        \(table(of: Flag.control))

        Other:
        \(table(of: Flag.other))

        DUR is 90s, 5m or 1h30m. CMD goes to /bin/sh -c. MATCH is class=GLOB, instance=GLOB,
        title=GLOB, pid=N or id=0x.... The flags of xautolock and xss-lock work too.
        See xlull(1) and xlull.conf(5).
        """
    }

    private static func table(of flags: [Flag]) -> String {
        let rows = flags.map { "  --\($0.name) \($0.placeholder)".padded(to: widthBeforeSummary) + " " + $0.summary }
        return rows.joined(separator: "\n")
    }
}
