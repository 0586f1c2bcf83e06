/// All that xlull knows of one locker.
package struct LockerProfile: Equatable, Sendable {
    package enum Lifetime: Sendable {
        /// The locker runs for one lock, and ending its process unlocks the screen.
        case oneLock
        /// The locker stays for the whole session, and unlocks by its own means. The names of its helper processes
        /// start with its own name.
        case session
    }

    package enum Quirk: Sendable {
        /// The locker exits if another program owns `org.freedesktop.ScreenSaver`.
        case wantsService
        /// After the password, the locker asks the window manager to activate the window that had the focus. No other
        /// client hears that request.
        case givesFocusBack
        /// The locker says in `_SCREENSAVER_STATUS` on the root window whether it has locked or only blanked the
        /// screen.
        case tellsWhetherLocked
        /// The locker sets logind's LockedHint for a lock, and not for a blank screen.
        case hintsOnlyWhenLocked
        /// The locker has its own way to survive a crash, which a shield would hide or interfere with.
        case guardsItself
        /// The locker locks before sleep by itself, and the desktop shows an error if the screen is locked already.
        case goesFirstAtSleep
        /// If the locker is asked to lock during another program's grab, it later tells the user that it could not
        /// lock.
        case complainsOfGrabs
        /// The locker exits while it is not needed, and D-Bus activation starts it again.
        case startsOnDemand
        /// The lock screen can stall before it has hidden the desk. `StalledFrames` says why.
        case stallsAtFirstFrame
    }

    /// What brings up the password field of a locker that would drop the first key.
    enum Prompting: Equatable {
        case none, motion
        case command([String])
    }

    /// A lock screen's service on the session bus. Every such service has `Lock`, `GetActive`, `SetActive` and
    /// `ActiveChanged`.
    package struct Service: Equatable, Sendable {
        package let name: String
        /// The D-Bus interface. The object path is derived from it.
        package let interface: String
        /// True if the service's `Lock` method takes a message to show.
        package var takesMessage: Bool = false
        /// A shell command that exits 0 if the desktop's lock is switched off. It is needed because `Lock` reports no
        /// error in that case.
        package var switchedOffTest: String?
    }

    /// The desktop that a lock screen comes with.
    package struct Desktop: Equatable, Sendable {
        /// The desktop's name in `XDG_CURRENT_DESKTOP`.
        package let name: String
        /// True if one of the desktop's own programs owns `org.freedesktop.ScreenSaver`, or may want to own it.
        var ownsService: Bool = true
        /// A line for the shell that prints the desktop's own timeout, in `timeoutUnit`. Zero means that it is off.
        package let timeoutQuery: String
        package let timeoutUnit: Duration
    }

    /// The locker's process name or window class, in lower case.
    package let name: String
    package let lifetime: Lifetime
    /// The command that locks. For a locker that lasts for one lock, the command stays in the foreground. Nil if xlull
    /// never runs a command for this locker by itself.
    package var command: [String]?
    package var quirks: Set<Quirk> = []
    /// The name of another of the locker's programs, which shows a window only while the screen is locked.
    var helper: String?
    var prompting: Prompting = .none
    package var service: Service?
    package var desktop: Desktop?
}
