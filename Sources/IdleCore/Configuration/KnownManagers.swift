/// What xlull knows of window managers, by the names that they give themselves.
package enum KnownManagers {
    /// These have no frames, but hide a window on request and keep its place in the layout.
    package static let hidingOnRequest: [String] = ["bspwm"]

    /// These may paint a new window over all others, wherever it is stacked, until its size changes.
    package static let paintingNewWindowsOnTop: [String] = ["KWin"]

    /// GNOME's, or one of its forks, such as Cinnamon's.
    package static func isMutter(_ name: String) -> Bool {
        name == "GNOME Shell" || name.hasPrefix("Mutter")
    }

    /// These hold only the keyboard while their window switcher shows, and no binding of theirs is a bare Escape.
    static let switchingUnderGrab = ["Xfwm4"]
}
