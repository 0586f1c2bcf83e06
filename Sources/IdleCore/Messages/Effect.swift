/// An order from the core. Orders are carried out in sequence, each to its end.
package enum Effect: Equatable, Sendable {
    case desktop(DesktopEffect)
    case run(Job)
    /// This case and the next two send SIGTERM, SIGHUP and SIGKILL respectively to a job's process group.
    case end(JobID)
    case hangUp(JobID)
    case kill(JobID)
    /// Answered by `Event.followedProcessEnded`.
    case followProcess(pid: Int)
    /// Find this display's processes with these names, ignoring letter case. Answered by `Event.processesFound`.
    case findProcesses(named: [String])
    /// Find a job's processes, except its shells, whose exit status hides that of the programs that they run. Answered
    /// by `Event.processesFound`.
    case findPrograms(of: JobID)
    /// Look for the real xss-lock on this display. Answered by `Event.xssLockSought`.
    case findXSSLock
    /// Send SIGTERM to a followed process, or SIGKILL if `forcibly` is true.
    case endProcess(pid: Int, forcibly: Bool)

    /// Show the banner, or with nil remove it.
    case showBanner(LockCountdown?)
    /// Show these warnings in place of the current ones.
    case showWindowWarnings([WindowWarning])
    /// Show a line on the screen, or with nil take it away.
    case showMessage(ScreenMessage?)
    /// Show briefly that xlull has been enabled or disabled, and until when.
    case showSwitch(isEnabled: Bool, until: Instant?)
    /// Set the text of the `notice` setting, which is an extra line on everything that xlull shows.
    case setNotice(String)

    /// Answered by `Event.desktopHeardRequest`, if the lock screen answers.
    case lockDesktop(LockerProfile.Service)
    /// Have the lock screen show its password field.
    case wakeDesktop(LockerProfile.Service)
    case unlockDesktop(LockerProfile.Service)

    /// Start or stop following the power source. While it is followed, the adapter reports `Event.powerChanged`.
    case followPower(Bool)
    case holdSleep(Bool)
    /// Ask logind whether the sleep is over. Answered by `Event.resumed`, if it is.
    case askWhetherSleepIsOver
    case assumeSleepIsOver
    case setLockedHint(Bool)
    case setIdleHint(Bool)
    case endSession
    /// Ask for the name `org.freedesktop.ScreenSaver`, or give it up. `Event.serviceChanged` reports the result.
    case claimService(Bool)
    /// Set the active state that xlull's `org.freedesktop.ScreenSaver` service reports to other programs.
    case setSaverActive(Bool)

    case report(Notice, Idleness)
    case complain(String)
    case reply(to: Int, Reply)
    /// Carry out a request about the settings, and answer it.
    case consultSettings(Request, for: Client)
    /// Remove each `--protect` that names this window, which has closed. Answered by `Event.reconfigured`, if any was
    /// removed.
    case dropRules(naming: WindowID)
    case quit(ExitStatus)
}
