/// Launchers and screenshot tools that hold the keyboard while their popup shows, and close at Escape. Some of them
/// cover the screen, and none is a locker.
enum KnownLaunchers {
    private static let names = ["dmenu", "rofi", "bemenu", "slop", "maim", "flameshot", "xfce4-screensho"]

    /// `name` is a window's class or a process's name.
    static func contains(_ name: String) -> Bool {
        names.contains(name.lowercased())
    }
}
