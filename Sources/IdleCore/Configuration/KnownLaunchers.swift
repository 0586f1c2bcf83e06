/// Launchers and screenshot tools that hold the keyboard while they wait for the user, and close at Escape.
enum KnownLaunchers {
    /// The tools that show no window, and so are looked for among the processes.
    static let windowless = ["scrot", "xfce4-screensho"]

    /// All the known tools. Some of them cover the screen, but none is a locker.
    private static let names = ["dmenu", "rofi", "flameshot"] + windowless

    /// `name` is a window's class or a process's name.
    static func contains(_ name: String) -> Bool {
        names.contains(name.lowercased())
    }
}
