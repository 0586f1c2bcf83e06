/// What `org.freedesktop.ScreenSaver` says of the lock. Password vaults close on that word.
struct SaverService {
    /// No vault answers, so they are given this long before the machine sleeps.
    private static let closingTime: Duration = .milliseconds(500)

    /// xlull has the name.
    var isServing = false
    /// xlull hears the inhibitors that are sent to the desktop.
    var hearsDesktop = false
    private(set) var isActive = false
    /// Until then, vaults may still be closing.
    private(set) var closingUntil: Instant?

    /// Chromium tells one or the other of a film, so its other inhibitors are for sound.
    var hearsFilms: Bool { isServing || hearsDesktop }

    /// It stays active while a locker that has crashed is started again. Before a sleep it does not wait for the lock.
    mutating func follow(_ lock: Lock, isBeforeSleep: Bool, at now: Instant) {
        let isShut = lock.state == .locked || lock.isPresumed || lock.hasBeenProven || lock.isFailedClosed
        let wasActive = isActive
        isActive = isShut || (lock.state == .locking && (wasActive || isBeforeSleep))
        if isActive, !wasActive, isServing { closingUntil = now + Self.closingTime }
        if now.hasReached(closingUntil) { closingUntil = nil }
    }
}
