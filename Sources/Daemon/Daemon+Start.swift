import Desktop
import IdleCore
import Linux
import Settings

/// The two ways in, and all that can stop a start.
extension Daemon {
    package static func serve(_ invocation: Invocation, on machine: SystemEnvironment) throws(Failure) -> ExitStatus {
        Output.offerInBackground()
        return try prepare(invocation, on: machine).serve()
    }

    /// What only the start needs is freed when this returns.
    private static func prepare(_ invocation: Invocation, on machine: SystemEnvironment) throws(Failure) -> Daemon {
        let (settings, resolved) = try settings(of: invocation)
        let configuration = resolved.configuration
        for problem in configuration.problems { complain(problem) }
        let display = try DisplayName()
        guard !DisplayName.isWaylandSession else { throw Failure(.wayland, on: display) }
        // Under a policy it runs regardless, to clear windows and to fail loudly.
        if let error = resolved.missingLocker, configuration.policy.timeout == nil {
            throw Failure(.badUsage, error.text)
        }
        let connection = try machine.connect(to: display)
        if let pid = connection.claimDisplay(pid: Process.current.pid) {
            throw Failure(daemon: pid, isRunningOn: display)
        }
        let daemon = try Daemon(configuration, settings, display, connection, isVerbose: invocation.isVerbose)
        for line in invocation.notices + resolved.warnings + invocation.notices(on: connection, configuration) {
            complain(line)
        }
        return daemon
    }

    /// `--lock` with no daemon: the same lock, with its tries and its fallback, and nothing else.
    package static func lockOnce(_ invocation: Invocation, on display: DisplayName) throws(Failure) -> ExitStatus {
        let (settings, resolved) = try settings(of: invocation)
        if let error = resolved.missingLocker { throw Failure(.badUsage, error.text) }
        guard !DisplayName.isWaylandSession else { throw Failure(.wayland, on: display) }
        // As its own lock command, it would start itself without end.
        guard Process.variable("XLULL_REASON") == nil else { throw Failure(noDaemonOn: display) }
        let configuration = resolved.configuration.lockOnly
        return try Daemon(configuration, settings, display, display.connect(), isVerbose: invocation.isVerbose).lock()
    }

    private static func settings(of invocation: Invocation) throws(Failure) -> (RunningSettings, Resolved) {
        let settings = RunningSettings(invocation.sources, on: SystemEnvironment())
        do { return (settings, try settings.load()) } catch { throw Failure(.badUsage, error.text) }
    }
}
