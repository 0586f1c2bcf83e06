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
    /// The window's cover was clicked, or Enter or Space was pressed on it.
    case coverClicked(WindowID)
    /// The answer to `DesktopEffect.sync`.
    case serverSynced(didAnswer: Bool)

    /// The answer to `DesktopEffect.probeDisplay`. The probe is nil if the server does not answer.
    case displayProbed(DisplayProbe?)
    /// Something that matters to the shield has changed: a window, the screen's size, or the keyboard grab.
    case displayChanged
    /// A program other than the window manager has been granted the keyboard, while `DesktopEffect.witnessGrabs` was
    /// off.
    case keyboardGranted
    /// xscreensaver's status has changed since a probe found that it had only blanked the screen.
    case xscreensaverChanged
    case grabsWitnessed([GrabReport])
    /// A followed process has ended. The exit is nil if the kernel does not tell how it ended.
    case followedProcessEnded(pid: Int, ProcessExit?)
    /// A followed process has ended, and its exit status cannot be read until its parent reaps it.
    case followedProcessIsZombie(pid: Int)
    case processesFound([NamedProcess])
    case xssLockSought(isRunning: Bool)
    /// One process of a job has ended.
    case processEnded(JobID, ProcessExit)
    /// Everything that a job with `capturesOutput` has printed. This event comes just before the job's `processEnded`.
    case outputCaptured(JobID, String)
    /// The locker closed `XSS_SLEEP_LOCK_FD`, which it does when it is ready, and also when it fails.
    case lockerSignalled
    case lockDemanded(LockReason)
    case unlockDemanded
    /// Another program set or cleared logind's LockedHint.
    case lockedHintChanged(Bool)
    /// LockedHint was set already when xlull first read it, so xlull cannot tell who set it.
    case lockedHintFound
    /// The logind session names no display, so it may have several. An example is a session from which VNC servers were
    /// started.
    case sessionMayBeShared
    case desktopLockerChanged(DesktopLocker)
    /// The desktop's lock screen has read the request to lock.
    case desktopHeardRequest
    /// A program has told the desktop's lock screen to deactivate, which needs no password.
    case desktopDismissed
    /// A console or another user's session has taken this one's place on the screen, or has given it back.
    case sessionSwitched(isInFront: Bool)

    case desktopInspected(InhibitorFacts)
    case resetSuspectsFound(ResetSuspects)
    case inhibitorsChanged(Inhibitor.Source, [Inhibitor])
    /// xlull has acquired or lost the name `org.freedesktop.ScreenSaver`.
    case serviceChanged(isServing: Bool)
    /// A desktop service that receives Chromium's inhibitors for films has appeared or disappeared.
    case desktopInhibitorsChanged(areHeard: Bool)
    /// The program of this name has called `SimulateUserActivity`.
    case heartbeat(from: String?)

    case powerChanged(isOnBattery: Bool)
    /// The machine will sleep once xlull releases its delay, or after `limit` at the latest.
    case sleepAnnounced(limit: Duration)
    /// The clocks show that the machine slept this long, or logind says that it is awake again.
    case resumed(slept: Duration, sample: IdleSample? = nil)

    case requested(Request, by: Client)
    case clientEnded(id: Int)
    /// The settings have changed. A nil `SettingsChange` means that the files were read again.
    case reconfigured(Configuration, SettingsChange? = nil)
    case terminated(StopReason)

    /// True if the event must be handled before any deadline that is due. Such an event reports what happened before
    /// the deadline, or decides what to do about it.
    var bearsOnPastDeadlines: Bool {
        switch self {
        case .idleSampled, .resumed, .timePassed, .displayProbed, .processEnded: true
        case .grabsWitnessed, .followedProcessEnded, .followedProcessIsZombie, .processesFound, .outputCaptured,
            .resetSuspectsFound, .xssLockSought:
            true
        default: false
        }
    }

    /// True for the events with which the adapter answers `DesktopEffect.probeDisplay`.
    var answersProbe: Bool {
        switch self {
        case .grabsWitnessed, .displayProbed: true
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
    /// A program forced the screensaver on, as `xset s activate` does.
    case request
    /// The monitor was turned off. A program's request may also be reported as this cause.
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
