/// The lock state that `org.freedesktop.ScreenSaver` reports. Password vaults close when it reports that it is active.
struct SaverService {
    /// The time that vaults are given to close before the machine sleeps. It is fixed, because no vault replies.
    private static let closingTime: Duration = .milliseconds(500)

    /// True while xlull owns the service's name on the bus.
    var isServing = false
    /// True if xlull sees the inhibitors that programs send to the desktop's own service.
    var hearsDesktop = false
    private(set) var isActive = false
    /// The time until which vaults may still be closing.
    private(set) var closingUntil: Instant?

    /// True if xlull learns on the bus when Chromium plays a film. Chromium tells either this service or the desktop's,
    /// so its other inhibitors must then be for sound.
    var hearsFilms: Bool { isServing || hearsDesktop }

    /// Updates `isActive` from the lock. The service stays active while a crashed locker is restarted. Before a sleep,
    /// it becomes active as soon as locking starts.
    mutating func follow(_ lock: Lock, isBeforeSleep: Bool, at now: Instant) {
        let isShut = lock.state == .locked || lock.isPresumed || lock.hasBeenProven || lock.isFailedClosed
        let wasActive = isActive
        isActive = isShut || (lock.state == .locking && (wasActive || isBeforeSleep))
        if isActive, !wasActive, isServing { closingUntil = now + Self.closingTime }
        if now.hasReached(closingUntil) { closingUntil = nil }
    }
}
