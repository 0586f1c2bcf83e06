/// Launchers and screenshot tools that hold the keyboard while they wait for the user, and close at Escape.
enum KnownLaunchers {
    /// These show no window, so they are looked for among the processes.
    static let windowless = ["scrot", "xfce4-screensho"]

    /// Some of these cover the screen, and none is a locker.
    private static let names = ["dmenu", "rofi", "flameshot"] + windowless

    /// `name` is a window's class or a process's name.
    static func contains(_ name: String) -> Bool {
        names.contains(name.lowercased())
    }
}
