/// All that xlull knows of one locker.
package struct LockerProfile: Equatable, Sendable {
    package enum Lifetime: Sendable {
        /// Ending its process unlocks the screen.
        case oneLock
        /// It unlocks by its own means, and its helpers' names start with its own.
        case session
    }

    package enum Quirk: Sendable {
        /// It exits if `org.freedesktop.ScreenSaver` is taken.
        case wantsService
        /// After the password it asks the window manager to activate the window that had the focus. No other client
        /// hears that request.
        case givesFocusBack
        /// It tells a lock from a blank screen, in `_SCREENSAVER_STATUS` on the root window.
        case tellsWhetherLocked
        /// It sets logind's LockedHint for a lock, and not for a blank screen.
        case hintsOnlyWhenLocked
        /// It has its own way to survive a crash, which a shield would hide or fight.
        case guardsItself
        /// It locks before sleep by itself, and the desktop shows an error if it finds the screen locked already.
        case goesFirstAtSleep
        /// If it is asked to lock during another program's grab, it tells the user later that it could not.
        case complainsOfGrabs
        /// It exits while it is not needed, and the bus starts it again.
        case startsOnDemand
    }

    /// What brings up the password field of a locker that would drop the first key.
    enum Prompting: Equatable {
        case none, motion
        case command([String])
    }

    /// Where a lock screen is on the session bus. Each has `Lock`, `GetActive`, `SetActive` and `ActiveChanged`.
    package struct Service: Equatable, Sendable {
        package let name: String
        /// The object's path follows from it.
        package let interface: String
        /// Its `Lock` takes a message to show.
        package var takesMessage: Bool = false
        /// A line for the shell that exits 0 if the lock is switched off. `Lock` then reports no error.
        package var switchedOffTest: String?
    }

    /// The desktop that a lock screen comes with.
    package struct Desktop: Equatable, Sendable {
        /// What `XDG_CURRENT_DESKTOP` calls it.
        package let name: String
        /// One of the desktop's own programs owns `org.freedesktop.ScreenSaver`, or may want to.
        var ownsService: Bool = true
        /// A line for the shell that prints the desktop's own timeout, in `timeoutUnit`. Zero means that it is off.
        package let timeoutQuery: String
        package let timeoutUnit: Duration
    }

    /// Its process's name or its window's class, in lower case.
    package let name: String
    package let lifetime: Lifetime
    /// The command with which it locks, and if it lasts for one lock, stays in the foreground. Nil if xlull never runs
    /// one by itself.
    var command: [String]?
    package var quirks: Set<Quirk> = []
    /// Another of its programs, which shows a window only under a lock.
    var helper: String?
    var prompting: Prompting = .none
    package var service: Service?
    package var desktop: Desktop?
}
