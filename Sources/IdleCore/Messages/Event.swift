/// Something that has happened.
package enum Event: Sendable {
    case timePassed
    case inputHeard(Input)
    case idleSampled(IdleSample)

    /// Windows that are new or have changed. Also the answer to `Effect.watchWindows(true)`.
    case windowsSeen([WindowInfo])
    case windowsClosed([WindowID])
    case windowUsed(WindowID)
    case coverClicked(WindowID)

    case keyboardProbed(Grab)
    /// One process of a job has ended.
    case processEnded(JobID, ProcessExit)
    /// The locker closed `XSS_SLEEP_LOCK_FD`, which it does when it is ready, and also when it fails.
    case lockerSignalled
    case lockDemanded(LockReason)
    case unlockDemanded
    /// Another program set or cleared logind's LockedHint.
    case lockedHintChanged(Bool)

    case inhibitorsFound([Inhibitor])
    case inhibitorsChanged(Inhibitor.Source, [Inhibitor])

    /// The machine will sleep once xlull lets it, or after `limit`.
    case sleepAnnounced(limit: Duration)
    /// The clocks show that the machine slept this long, or logind says that it is awake again.
    case resumed(slept: Duration, sample: IdleSample? = nil)

    case requested(Request, by: Client)
    case clientEnded(id: Int)
    case reconfigured(Configuration)
    case terminated(StopReason)
}

package enum Input: Equatable, Sendable {
    /// A key, button, wheel step or touch.
    case press
    case release
    case motion
}

/// The X server's idle counter, and what else it takes to judge it.
package struct IdleSample: Equatable, Sendable {
    package var idle: Duration
    /// How long the question took. The counter was read at some moment in it.
    package var latency: Duration = .zero
    /// Raw input is queued behind this reading.
    package var isInputWaiting: Bool = false
    package var isKeyHeld: Bool = false
    package var pointer: Pointer?
    /// The two times of `xset s`.
    package var saverTimeout: Duration = .zero
    package var saverCycle: Duration = .zero

    package init(idle: Duration) {
        self.idle = idle
    }
}

/// Who has the keyboard.
package enum Grab: Equatable, Sendable {
    case free
    /// Grabbed, with no lock screen in sight: a menu, or a locker that xlull cannot recognise.
    case held
    /// Grabbed, and a locker's window covers the screen. `job` is the job that the window belongs to, if any.
    case lockScreen(job: JobID?)
    /// The X server does not answer.
    case unknown

    var isLockScreen: Bool {
        if case .lockScreen = self { true } else { false }
    }
}

package enum LockReason: String, Sendable {
    case timeout, request, sleep, logind, screensaver, corner, reveal, adopted
}

package enum StopReason: String, Sendable {
    case request, signal
    case displayClosed = "display-closed"
}
