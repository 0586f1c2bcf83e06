/// An order from the core. Orders are carried out in sequence, each to its end.
package enum Effect: Equatable, Sendable {
    case desktop(DesktopEffect)
    case run(Job)
    /// Send SIGTERM, SIGHUP or SIGKILL to a job's process group.
    case end(JobID)
    case hangUp(JobID)
    case kill(JobID)
    /// Answered by `Event.followedProcessEnded`.
    case followProcess(pid: Int)
    /// Look among this display's processes, whatever their letter case. Answered by `Event.processesFound`.
    case findProcesses(named: [String])
    /// The same for a job's processes, without its shells, whose endings hide those of the programs that they run.
    case findPrograms(of: JobID)
    /// Look for the real xss-lock on this display. Answered by `Event.xssLockSought`.
    case findXSSLock
    /// Send SIGTERM, or by force SIGKILL, to a process that is followed.
    case endProcess(pid: Int, forcibly: Bool)

    /// With nil the banner goes.
    case showBanner(LockCountdown?)
    /// These take the place of those that are shown.
    case showWindowWarnings([WindowWarning])
    /// Show a line on the screen, or with nil take it away.
    case showMessage(ScreenMessage?)
    /// Say for a moment that xlull is on now, or off, and until when.
    case showSwitch(isEnabled: Bool, until: Instant?)
    /// The site's own line, on all that is shown.
    case setNotice(String)

    /// Answered by `Event.desktopHeardRequest`, if the lock screen answers.
    case lockDesktop(LockerProfile.Service)
    /// Have the lock screen show its password field.
    case wakeDesktop(LockerProfile.Service)
    case unlockDesktop(LockerProfile.Service)

    /// While it is on, `Event.powerChanged` comes.
    case followPower(Bool)
    case holdSleep(Bool)
    /// Answered by `Event.resumed`, if logind says so.
    case askWhetherSleepIsOver
    case assumeSleepIsOver
    case setLockedHint(Bool)
    case setIdleHint(Bool)
    case endSession
    /// Ask for the name `org.freedesktop.ScreenSaver`, or give it up. `Event.serviceChanged` tells what came of it.
    case claimService(Bool)
    /// What the service tells other programs.
    case setSaverActive(Bool)

    case report(Notice, Idleness)
    case complain(String)
    case reply(to: Int, Reply)
    /// Carry out a request about the settings, and answer it.
    case consultSettings(Request, for: Client)
    /// Take back each `--protect` that names this window, which has closed. Answered by `Event.reconfigured`, if any does.
    case dropRules(naming: WindowID)
    case quit(ExitStatus)
}
