/// Every duration in the lock, with its reason.
enum LockTiming {
    /// How long a try waits for a lock to appear. Scripts that blur a large screen take several seconds.
    static let watch: Duration = .seconds(10)
    /// How long another program gets to lock after the command has ended.
    static let handover: Duration = .seconds(2)
    /// A command that has run this long, and has been refused nothing, is presumed to be a lock that X cannot see.
    static let presumption: Duration = .seconds(1)
    /// How long after a command's end a sleep may still be its doing. A command that suspends the machine returns at
    /// once, and logind announces the sleep within this time.
    static let suspendEcho: Duration = .seconds(1)

    /// How long a lock screen must stay on top to be proven, with RECORD. A locker that is refused its grabs asks again
    /// within this time, so the witness would have seen a refusal.
    static let adoptionWithWitness: Duration = .milliseconds(500)
    /// How long a lock screen must stay on top to be proven, without RECORD. Lockers show their window for up to four
    /// seconds while they are still failing to get the grabs.
    static let adoptionWithoutWitness: Duration = .seconds(5)

    /// How long the lock command waits for a shortcut's keys to be released. Some lockers try to grab only once.
    static let shortcut: Duration = .milliseconds(300)
    /// The longest wait in all for a shortcut's keys. A key that is down for longer may be stuck, while another program
    /// holds the keyboard.
    static let longShortcut: Duration = .seconds(2)
    /// How long a program takes to let go of its grab after an Escape, or after the pointer has moved.
    static let reaction: Duration = .milliseconds(250)
    /// Like `reaction`, on an overloaded machine.
    static let slowReaction: Duration = .seconds(5)
    /// How long the shield holds the grabs after a remap. A program may ask for its grab again when its window is
    /// mapped, and is refused during the hold. The locker has to wait just as long, so the first hold is short.
    static let afterFirstRemap: Duration = .milliseconds(20)
    static let afterRemap: Duration = .milliseconds(100)

    /// A desktop that has neither locked nor taken a grab after this long is asked again. This is also the longest that
    /// the request waits for the inquiry into the desktop's settings.
    static let desktopRetry: Duration = .milliseconds(500)
    /// How long a desktop's shell gets to draw its lock screen. The shell reports the lock before it has drawn it, and
    /// no shield hides the desk meanwhile.
    static let desktopsDrawing: Duration = .milliseconds(500)
    /// How long xlull waits at a sleep for a desktop that locks before sleep by itself.
    static let desktopsHeadStart: Duration = .seconds(1)
    /// The pause between two tries, in which the earlier try's processes can finish.
    static let retry: Duration = .milliseconds(200)
    /// After a crash, the longest that the next try waits behind the shield for the locker's script to finish.
    static let scriptsEnd: Duration = .seconds(2)
    /// A lock that has held this long is always put back: crashing the locker must not be a way in.
    static let provenGood: Duration = .seconds(2)
    /// After failing closed, input starts a new round of tries only this long after the last round failed.
    static let failedClosedRetry: Duration = .seconds(2)

    /// How long to wait for a locker's exit status after it has released its grabs. The X server and the kernel report
    /// a locker's end in either order, at most this far apart.
    static let exitNotice: Duration = .seconds(1)
    /// Like `exitNotice`, for a locker that normally keeps running after the unlock. It is shorter because the wait
    /// then only keeps the user from the desk.
    static let residentExitNotice: Duration = .milliseconds(250)
    /// If a log-off has ended the locker, it reaches the daemon or the X server within this time.
    static let sessionsEnd: Duration = .seconds(2)
    /// When a session ends without xlull's doing, its processes get their signals at most this far apart. An unlock by
    /// signal has to wait this long, so it is short.
    static let signalsSpread: Duration = .milliseconds(100)
    /// How long to wait for a locker's window. Some lockers map their window only once they have the grabs.
    static let windowAfterProof: Duration = .seconds(1)

    /// A locker that is still running this long after SIGTERM, as a setuid locker is, is ended by force.
    static let termination: Duration = .seconds(1)
    /// A request to unlock has failed if the screen is still locked after this long.
    static let unlockRequest: Duration = .seconds(3)
    /// If a desktop's lock screen ends this soon after being told to deactivate, xlull assumes no password was given.
    static let dismissal: Duration = .seconds(10)

    /// The interval between probes while the lock waits for something that causes no event.
    static let poll: Duration = .milliseconds(25)
    /// The interval between probes once a try has been quiet for `handover`. What matters by then also causes an event.
    static let slowPoll: Duration = .milliseconds(250)
    /// The shortest interval between probes during a burst of window events or input.
    static let shortestProbeGap: Duration = .milliseconds(5)
}
