/// The screen lockers that xlull knows by name.
package enum KnownLockers {
    /// Lock commands that need no other program running, best first. The first one installed is the default.
    package static let commands: [[String]] = [
        ["xsecurelock"], ["i3lock", "-n"], ["slock"], ["xtrlock", "-b"], ["xlock"],
    ]

    /// Programs that live for one lock, so that ending them unlocks the screen.
    static let oneShot = commands.compactMap { $0.first } + ["alock", "sxlock", "sflock"]

    /// After the password, these ask the window manager to activate the window that had the focus before them. No other
    /// client hears that request.
    static let givingFocusBack = ["i3lock"]

    /// The kernel cuts a process's name to this many bytes.
    fileprivate static let processNameLimit = 15

    /// Programs that stay all session long, and unlock by their own means. Their helpers' names start alike.
    private static let residents = [
        "xscreensaver", "xfce4-screensaver", "mate-screensaver", "cinnamon-screensaver", "gnome-screensaver",
        "light-locker", "kscreenlocker",
    ]

    /// The residents that exit if `org.freedesktop.ScreenSaver` is taken.
    package static let wantingService: [String] = ["light-locker", "mate-screensaver"]

    /// Any program may run under one of these names, with or without a version number.
    private static let interpreters = [
        "sh", "ash", "bash", "dash", "ksh", "zsh", "fish", "csh", "tcsh", "busybox", "env", "python", "pypy", "perl",
        "ruby", "node", "nodejs", "gjs", "lua", "luajit", "tclsh", "wish", "java", "php", "guile", "electron",
    ]

    /// xsecurelock's dimmer has the locker's window class, covers the screen, and locks nothing.
    static let lookalikes = ["dimmer"]

    /// The one that a program or a process of this name belongs to.
    package static func resident(named name: String) -> String? {
        residents.first { name.lowercased().hasPrefix($0.prefix(processNameLimit)) }
    }

    package static func isResident(_ name: String) -> Bool {
        resident(named: name) != nil
    }

    fileprivate static func isInterpreter(_ name: String) -> Bool {
        interpreters.contains { name.hasPrefix($0) && name.dropFirst($0.count).allSatisfy("0123456789.".contains) }
    }
}

extension Configuration {
    package var lockCommands: [Command] { [locker, nowLocker, timeoutLocker, fallbackLocker].compactMap { $0 } }

    /// Whether a window class or a process's name is that of a well-known or a configured locker.
    package func isLocker(named name: String) -> Bool {
        let name = name.lowercased()
        guard !KnownLockers.isInterpreter(name) else { return false }
        if KnownLockers.oneShot.contains(name) || KnownLockers.isResident(name) { return true }
        let commands = lockCommands.compactMap { $0.firstWord?.lastPathComponent }
        let mayBeCutShort = name.utf8.count == KnownLockers.processNameLimit
        let isNamed = (commands + knownLockers.map { $0.text }).map { $0.lowercased() }.contains {
            mayBeCutShort ? $0.hasPrefix(name) : $0 == name
        }
        return isNamed || knownLockers.contains { $0.matches(name) }
    }
}
