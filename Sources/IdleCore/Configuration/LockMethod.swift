/// How a lock is asked for.
package enum LockMethod: Equatable, Sendable {
    case command(Command)
    /// The desktop's own lock screen, which is looked for when a lock is due.
    case desktop

    package var command: Command? {
        if case .command(let command) = self { command } else { nil }
    }

    /// The method as it is written in the settings.
    package var text: String { command?.text ?? "desktop" }
}

extension Configuration {
    /// Returns the locker to try first, and its fallback. If no setting has chosen a locker, the desktop's lock screen
    /// comes before the default command.
    package func lockers(beside desktop: DesktopLocker?) -> (first: LockMethod?, fallback: LockMethod?) {
        guard prefersDesktop, let desktop, locker != .desktop, desktop.isAtHand || locker == nil else {
            return (locker, fallbackLocker)
        }
        return (.desktop, fallbackLocker ?? locker)
    }
}
