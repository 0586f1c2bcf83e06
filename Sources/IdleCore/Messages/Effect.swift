/// An order from the core. Orders are carried out in sequence, each to its end.
package enum Effect: Equatable, Sendable {
    case desktop(DesktopEffect)
    case run(Job)
    /// Send SIGTERM to a job's process group.
    case end(JobID)
    case kill(JobID)
    /// Send SIGTERM to one process.
    case endProcess(pid: Int)

    /// Count down to the lock, or with nil take the banner away.
    case showBanner(until: Instant?)
    /// Show a line on the screen, or with nil take it away.
    case showMessage(String?)

    case holdSleep(Bool)
    case setLockedHint(Bool)
    case setIdleHint(Bool)
    case endSession

    case report(Notice)
    case complain(String)
    case reply(to: Int, Reply)
    /// Read the settings again, and answer this client.
    case reload(for: Int)
    case quit(ExitStatus)
}
