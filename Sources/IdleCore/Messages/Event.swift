/// Something that has happened.
package enum Event: Sendable {
    case timePassed
    case inputHeard(Input)
    case idleSampled(IdleSample)
    case saverActivated(SaverCause)
    /// A program has asked the server to reset its screensaver, and with it the idle counter.
    case saverReset
    /// `DesktopEffect.wakeScreen` has found the screen blank, and has reset the idle counter.
    case screenWoken

    /// Windows that are new or have changed. Also the answer to `WindowEffect.watch(true)`.
    case windowsSeen([WindowInfo])
    case windowsClosed([WindowID])
    case windowUsed(WindowID)
    /// The answer to `DesktopEffect.findWindowsUnderPointer`.
    case pointerFound(over: [WindowID])
    /// Or Enter or Space was pressed on it.
    case coverClicked(WindowID)
    /// The answer to `DesktopEffect.sync`.
    case serverSynced(didAnswer: Bool)

    /// Nil if the server does not answer.
    case displayProbed(DisplayProbe?)
    /// Something has happened round the shield: to a window, to the screen's size, or to the keyboard's grab.
    case displayChanged
    /// Some program other than the window manager has been granted the keyboard, while nothing was witnessed.
    case keyboardGranted
    case grabsWitnessed([GrabReport])
    /// With no exit, the kernel does not tell how it ended.
    case followedProcessEnded(pid: Int, ProcessExit?)
    case processesFound([NamedProcess])
    case xssLockSought(isRunning: Bool)
    /// One process of a job has ended.
    case processEnded(JobID, ProcessExit)
    /// All that a job has printed, if it was asked for. It comes just before the job's end.
    case outputCaptured(JobID, String)
    /// The locker closed `XSS_SLEEP_LOCK_FD`, which it does when it is ready, and also when it fails.
    case lockerSignalled
    case lockDemanded(LockReason)
    case unlockDemanded
    /// Another program set or cleared logind's LockedHint.
    case lockedHintChanged(Bool)
    /// It was set before xlull could see by whom.
    case lockedHintFound
    /// The session names no display, so it may have several, as one from which VNC servers were started does.
    case sessionMayBeShared
    case desktopLockerChanged(DesktopLocker)
    /// The desktop's lock screen has read the request to lock.
    case desktopHeardRequest
    /// Some program has told the desktop's lock screen to go, which takes no password.
    case desktopDismissed
    /// A console or another user's session has taken this one's place on the screen, or has given it back.
    case sessionSwitched(isInFront: Bool)

    case desktopInspected(InhibitorFacts)
    case resetSuspectsFound(ResetSuspects)
    case inhibitorsChanged(Inhibitor.Source, [Inhibitor])
    /// xlull has got the name `org.freedesktop.ScreenSaver`, or has it no longer.
    case serviceChanged(isServing: Bool)
    /// A service of the desktop's, which Chromium tells of a film, has come or gone.
    case desktopInhibitorsChanged(areHeard: Bool)
    /// The program of this name has called `SimulateUserActivity`.
    case heartbeat(from: String?)

    case powerChanged(isOnBattery: Bool)
    /// The machine will sleep once xlull lets it, or after `limit`.
    case sleepAnnounced(limit: Duration)
    /// The clocks show that the machine slept this long, or logind says that it is awake again.
    case resumed(slept: Duration, sample: IdleSample? = nil)

    case requested(Request, by: Client)
    case clientEnded(id: Int)
    /// With no change named, the files were read again.
    case reconfigured(Configuration, SettingsChange? = nil)
    case terminated(StopReason)

    /// It tells of what happened before a deadline, or settles what to do about one, and so comes before it.
    var bearsOnPastDeadlines: Bool {
        switch self {
        case .idleSampled, .resumed, .timePassed, .displayProbed, .processEnded: true
        case .grabsWitnessed, .followedProcessEnded, .processesFound, .outputCaptured, .resetSuspectsFound,
            .xssLockSought:
            true
        default: false
        }
    }
}

package enum Input: Equatable, Sendable {
    /// A key, button, wheel step or touch.
    case press
    case release
    case motion
}

/// Why the X server's own screensaver has come on.
package enum SaverCause: Equatable, Sendable {
    case timeout
    /// As by `xset s activate`.
    case request
    /// The monitor was turned off. A request may be told as this too.
    case powerSaving
}

package enum LockReason: String, NoteValue, Sendable {
    case timeout, request, sleep, logind, screensaver, corner, reveal, adopted
    case sessionSwitch = "switch"
}

/// How a lock ended.
package enum UnlockCause: String, NoteValue, Sendable {
    case exit, signal, request, logind, unknown
}

package enum StopReason: String, NoteValue, Sendable {
    case request, signal
    case displayClosed = "display-closed"
}
