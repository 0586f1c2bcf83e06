import IdleCore

/// The text of `--help`. It explains the main flags and only names the others, so that it fits two screens.
enum Help {
    static let mainFlags: [String] = [
        "timeout", "warn", "locker", "protect", "window-timeout", "reveal", "lock", "toggle", "status", "check",
    ]
    private static let widthBeforeSummary: Int = 32
    private static let lineWidth: Int = 79

    static var text: String {
        """
        Usage: xlull [SETTING]... [-- LOCKER [ARG]...]   run the daemon
               xlull REQUEST                             talk to the running daemon

        Hides the windows that you protect, and locks the screen, when you are away.
          xlull --timeout 5m --warn 20s --protect 'class=firefox*'
          xlull --disable --for 1h

        The main flags (with defaults):
        \(table(of: mainFlags.compactMap(Flag.named)))

        DUR is a time such as 90s, 5m or 1h30m. CMD is a line for /bin/sh.
        MATCH is class=GLOB, title=GLOB or the like; xlull --windows shows the names.

        More settings:
        \(names(of: Flag.settings))
        More requests:
        \(names(of: Flag.control))
        Other flags:
        \(names(of: Flag.other))

        'man xlull' explains every flag, and 'man xlull.conf' the configuration file.
        The command lines of xautolock and xss-lock work too.
        """
    }

    private static func table(of flags: [Flag]) -> String {
        let rows = flags.map { "  --\($0.name) \($0.placeholder)".padded(to: widthBeforeSummary) + " " + $0.summary }
        return rows.joined(separator: "\n")
    }

    /// Returns the names of the flags that the table leaves out, wrapped into lines.
    private static func names(of flags: [Flag]) -> String {
        var lines: [String] = []
        for flag in flags where !mainFlags.contains(flag.name) {
            let word = " --" + flag.name
            if let last = lines.last, last.count + word.count <= lineWidth {
                lines[lines.count - 1] += word
            } else {
                lines.append(" " + word)
            }
        }
        return lines.joined(separator: "\n")
    }
}
