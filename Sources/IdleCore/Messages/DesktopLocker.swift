/// A desktop's own lock screen on this display, as the session bus shows it.
package struct DesktopLocker: Equatable, Sendable {
    package let profile: LockerProfile
    /// The process that provides the lock screen's D-Bus service, or nil while no process does.
    package let pid: Int?
    /// True if the lock screen covers the screen. It may be only a blank screen, which any key ends.
    package var isActive: Bool

    package init(_ profile: LockerProfile, pid: Int? = nil, isActive: Bool = false) {
        self.profile = profile
        self.pid = pid
        self.isActive = isActive
    }

    /// False if the lock screen's service has stopped, or has yet to start. Always true for xscreensaver, which has no
    /// service, so that only a request to lock shows whether it runs.
    var isAtHand: Bool { pid != nil || profile.service == nil || profile.quirks.contains(.startsOnDemand) }
}

/// The latest known state of each lock screen that has been seen on the bus.
package struct DesktopLockers {
    private var seen: [DesktopLocker] = []

    package init() {}

    package mutating func note(_ locker: DesktopLocker) {
        seen = seen.filter { $0.profile.name != locker.profile.name } + [locker]
    }

    /// Returns the lock screen to use. A running one is preferred to one that is not running, and after that
    /// `expected`, which is the session's own, is preferred to any other.
    package func current(expecting expected: LockerProfile?) -> DesktopLocker? {
        guard !seen.isEmpty else { return expected.map { DesktopLocker($0) } }
        let preferred = (expected.map { [$0] } ?? []) + LockerCatalog.desktops
        let running = preferred.lazy.compactMap { row in seen.first { $0.pid != nil && $0.profile.name == row.name } }
        return running.first ?? expected.map { DesktopLocker($0) } ?? seen.last
    }
}
