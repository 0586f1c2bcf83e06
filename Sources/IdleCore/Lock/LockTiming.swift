/// Every duration in the lock, with its reason.
enum LockTiming {
    /// How long a lock has to show itself. Scripts that blur a large screen take several seconds.
    static let watch: Duration = .seconds(10)
    /// How long another program gets to lock after the command has ended.
    static let handover: Duration = .seconds(2)
    /// A command that has run this long, and has been refused nothing, is presumed to be a lock that X cannot see.
    static let presumption: Duration = .seconds(1)
    /// A command that suspends the machine returns at once, and logind has announced the sleep by this long after.
    static let suspendEcho: Duration = .seconds(1)

    /// A locker that is kept from its grabs asks again within this, so RECORD would have shown it.
    static let adoptionWithWitness: Duration = .milliseconds(500)
    /// Lockers show their window while they are still failing to get the grabs, for up to four seconds.
    static let adoptionWithoutWitness: Duration = .seconds(5)

    /// The lock command waits this long for a shortcut's keys to be let go, since some lockers ask only once.
    static let shortcut: Duration = .milliseconds(300)
    /// A key that is down for longer may be stuck, while another program holds the keyboard.
    static let longShortcut: Duration = .seconds(2)
    /// How long a program takes to let go of its grab after an Escape, or after the pointer has moved.
    static let reaction: Duration = .milliseconds(250)
    /// A program may ask for its grab again when its window is back, and is refused while the shield holds the grabs.
    /// The locker waits as long, so the first hold is short.
    static let afterFirstRemap: Duration = .milliseconds(20)
    static let afterRemap: Duration = .milliseconds(100)

    /// A desktop that has neither locked nor taken a grab by then is asked again. Its settings get as long.
    static let desktopRetry: Duration = .milliseconds(500)
    /// A desktop's shell says that it has locked before it has drawn that, and no shield hides the desk meanwhile.
    static let desktopsDrawing: Duration = .milliseconds(500)
    /// A desktop that locks before sleep by itself has done so by then.
    static let desktopsHeadStart: Duration = .seconds(1)
    /// Between two tries, for the last one's processes to finish.
    static let retry: Duration = .milliseconds(200)
    /// After a crash, the longest that the next try waits for the locker's script to finish, behind the shield.
    static let scriptsEnd: Duration = .seconds(2)
    /// A lock that has held this long is always put back: crashing the locker must not be a way in.
    static let provenGood: Duration = .seconds(2)
    /// With the screen shut, input starts no new round of tries sooner than this after the last one failed.
    static let failedClosedRetry: Duration = .seconds(2)

    /// The server can tell of a locker's end before the kernel tells how it ended, or after. The two are this close.
    static let exitNotice: Duration = .seconds(1)
    /// The same wait for a locker that normally lives on after the unlock, where it only delays the desk.
    static let residentExitNotice: Duration = .milliseconds(250)
    /// A log-off that has ended the locker has reached the daemon or the X server by then.
    static let sessionsEnd: Duration = .seconds(2)
    /// Some lockers map their window only once they have the grabs.
    static let windowAfterProof: Duration = .seconds(1)

    /// A locker that has outlived its SIGTERM by this, as a setuid one does, is ended by force.
    static let termination: Duration = .seconds(1)
    /// After this, a request to unlock has failed.
    static let unlockRequest: Duration = .seconds(3)
    /// A desktop's lock screen that ends this soon after it was told to go is not taken to have had a password.
    static let dismissal: Duration = .seconds(10)

    /// Between probes while the lock waits for something that gives no event.
    static let poll: Duration = .milliseconds(25)
    /// The same, once a try has been quiet for the length of a handover. What matters then gives an event too.
    static let slowPoll: Duration = .milliseconds(250)
    /// Between probes in a storm of windows or of input.
    static let shortestProbeGap: Duration = .milliseconds(5)
}
