/// A desktop's own lock screen on this display, as the session bus shows it.
package struct DesktopLocker: Equatable, Sendable {
    package let profile: LockerProfile
    /// The process that serves it. Nil while none does.
    package let pid: Int?
    /// It covers the screen. That may be a blank screen, which any key ends.
    package var isActive: Bool

    package init(_ profile: LockerProfile, pid: Int? = nil, isActive: Bool = false) {
        self.profile = profile
        self.pid = pid
        self.isActive = isActive
    }

    /// False if it has stopped, or has yet to start. Of xscreensaver, only asking tells.
    var isAtHand: Bool { pid != nil || profile.service == nil || profile.quirks.contains(.startsOnDemand) }
}

/// The lock screens that have been seen on the bus, the latest news of each.
package struct DesktopLockers {
    private var seen: [DesktopLocker] = []

    package init() {}

    package mutating func note(_ locker: DesktopLocker) {
        seen = seen.filter { $0.profile.name != locker.profile.name } + [locker]
    }

    /// One that runs comes before one that does not, and the session's own before any other.
    package func current(expecting expected: LockerProfile?) -> DesktopLocker? {
        guard !seen.isEmpty else { return expected.map { DesktopLocker($0) } }
        let preferred = (expected.map { [$0] } ?? []) + LockerCatalog.desktops
        let running = preferred.lazy.compactMap { row in seen.first { $0.pid != nil && $0.profile.name == row.name } }
        return running.first ?? expected.map { DesktopLocker($0) } ?? seen.last
    }
}
