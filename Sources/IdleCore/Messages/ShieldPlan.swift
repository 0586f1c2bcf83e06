/// How the shield is to be arranged. The shield is a black window on every X screen, which lets no key or click
/// through.
package struct ShieldPlan: Equatable, Sendable {
    /// The windows to raise first, in this order. They restore a lock screen that an ordinary window has come above.
    package var raised: [WindowID] = []
    /// For each screen, the window that the shield lies directly under. With no window, the shield is on top.
    package var under: [WindowID?] = []
    /// True if the shield keeps keys from the desktop, but hides nothing.
    package var isSeeThrough: Bool = false
    /// True if the shield takes the focus. If false, the shield gives back any focus that it has.
    package var takesFocus: Bool = true
    package var holdsGrabs: Bool = false
    package var coveredNotifications: [WindowID] = []
}
