/// An order from the core. Orders are carried out in sequence, each to its end.
package enum Effect: Equatable, Sendable {
    case desktop(DesktopEffect)
    case run(Job)
    /// Send SIGTERM to a job's process group.
    case end(JobID)
    case kill(JobID)
    /// Answered by `Event.followedProcessEnded`.
    case followProcess(pid: Int)
    /// Look among this display's processes, whatever their letter case. Answered by `Event.processesFound`.
    case findProcesses(named: [String])
    /// Send SIGTERM, or by force SIGKILL, to a process that is followed.
    case endProcess(pid: Int, forcibly: Bool)

    /// Count down to the lock, or with nil take the banner away.
    case showBanner(until: Instant?)
    /// These take the place of those that are shown.
    case showWindowWarnings([WindowWarning])
    /// Show a line on the screen, or with nil take it away.
    case showMessage(ScreenMessage?)

    case holdSleep(Bool)
    case setLockedHint(Bool)
    case setIdleHint(Bool)
    case endSession
    /// Ask for the name `org.freedesktop.ScreenSaver`, or give it up. `Event.serviceChanged` tells what came of it.
    case claimService(Bool)
    /// What the service tells other programs.
    case setSaverActive(Bool)

    case report(Notice)
    case complain(String)
    case reply(to: Int, Reply)
    /// Read the settings again, and answer this client.
    case reload(for: Int)
    case quit(ExitStatus)
}

/// A countdown on a window that is about to be cleared.
package struct WindowWarning: Equatable, Sendable {
    package let window: WindowID
    package let end: Instant

    package init(window: WindowID, end: Instant) {
        self.window = window
        self.end = end
    }
}

package enum ScreenMessage: Equatable, Sendable {
    /// A click takes it away.
    case alarm(String)
    /// Why the lock failed, on a shield that keeps the screen shut.
    case failedClosed(String)
}
