/// How the shield is to stand: a black window on every X screen, which lets no key or click through.
package struct ShieldPlan: Equatable, Sendable {
    /// For each screen, the window that it lies directly under. With none, it is on top.
    package var under: [WindowID?] = []
    /// It keeps keys from the desk, and hides nothing.
    package var isSeeThrough: Bool = false
    package var takesFocus: Bool = true
    package var holdsGrabs: Bool = false
    package var coveredNotifications: [WindowID] = []
}
