/// How the shield is to stand: a black window on every X screen, which lets no key or click through.
package struct ShieldPlan: Equatable, Sendable {
    /// To be raised first, in this order: a lock screen that the desk has come above.
    package var raised: [WindowID] = []
    /// For each screen, the window that it lies directly under. With none, it is on top.
    package var under: [WindowID?] = []
    /// It keeps keys from the desk, and hides nothing.
    package var isSeeThrough: Bool = false
    /// Otherwise it gives back the focus, if it has that.
    package var takesFocus: Bool = true
    package var holdsGrabs: Bool = false
    package var coveredNotifications: [WindowID] = []
}
