/// The screen lockers that xlull knows by name.
package enum KnownLockers {
    /// Lock commands that need no other program running, best first. The first one installed is the default.
    package static var commands: [[String]] {
        [["xsecurelock"], ["i3lock", "-n"], ["slock"], ["xtrlock"], ["xlock"]]
    }

    /// Programs that live for one lock, so that ending them unlocks the screen.
    static var oneShot: [String] {
        commands.compactMap { $0.first } + ["alock", "sxlock", "sflock"]
    }

    /// Whether a name in lower case is that of a program that stays all session long, and unlocks by its own means.
    package static func isResident(_ name: String) -> Bool {
        // The kernel cuts a process's name to 15 bytes.
        [
            "xscreensaver", "xfce4-screensav", "mate-screensave", "cinnamon-screen", "gnome-screensav", "light-locker",
            "kscreenlocker",
        ].contains { name.hasPrefix($0) }
    }
}
