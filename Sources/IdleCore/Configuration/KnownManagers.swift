/// What xlull knows of window managers, by the names that they give themselves.
package enum KnownManagers {
    /// Window managers that have no frames, but hide a window on request and keep its place in the layout.
    package static let hidingOnRequest: [String] = ["bspwm"]

    /// Window managers that may paint a new window over all others, wherever it is stacked, until its size changes.
    package static let paintingNewWindowsOnTop: [String] = ["KWin"]

    /// Returns true for GNOME's window manager and for its forks, such as Cinnamon's.
    package static func isMutter(_ name: String) -> Bool {
        name == "GNOME Shell" || name.hasPrefix("Mutter")
    }

    /// Window managers that grab only the keyboard while their window switcher shows, and that bind nothing to a bare
    /// Escape.
    static let switchingUnderGrab = ["Xfwm4"]
}
