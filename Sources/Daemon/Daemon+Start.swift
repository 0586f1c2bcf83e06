import Desktop
import IdleCore
import Linux
import Settings

/// The two entry points, `serve` and `lockOnce`, and the checks that can make a start fail.
extension Daemon {
    /// How long the start waits for one file. The wait is short, because a successor has only a few seconds to take
    /// over and may have several files to read.
    static let filePatience: Duration = .milliseconds(250)

    package static func serve(
        _ invocation: Invocation, on machine: SystemEnvironment, keeper: KeeperLink?, takeover: Takeover?
    )
        throws(Failure) -> ExitStatus
    {
        Output.offerInBackground()
        return try prepare(invocation, on: machine, keeper: keeper)?.serve(after: takeover) ?? .done
    }

    /// Loads the settings, claims the display and creates the daemon. Returns nil if the keeper should exit instead.
    /// This is a separate function so that whatever only the start needs is freed when it returns.
    private static func prepare(_ invocation: Invocation, on machine: SystemEnvironment, keeper: KeeperLink?)
        throws(Failure) -> Daemon?
    {
        let (settings, resolved) = try settings(of: invocation, inheriting: keeper?.notes(on: .settings) ?? Notes())
        let configuration = resolved.configuration
        for problem in configuration.problems { complain(problem) }
        let display = try DisplayName()
        guard !DisplayName.isWaylandSession else { throw Failure(.wayland, on: display) }
        if let error = resolved.missingLocker {
            // Under a policy's timeout or a keeper, the daemon runs even without a locker. A lock screen may still
            // start later, and a failed lock is shown on the screen.
            guard configuration.policy.timeout != nil || keeper != nil else { throw Failure(.badUsage, error.text) }
            complain(error.text)
        }
        let connection = try machine.connect(to: display)
        let holder = connection.claimDisplay(pid: Process.current.pid, keeper: keeper?.name)
        if holder != nil { keeper?.dropNotes() }
        if let keeper, keeper.isDismissed(by: connection.exitMark), !keeper.hasNotes { return nil }
        if let holder { throw Failure(daemon: holder, isRunningOn: display) }
        let daemon = try Daemon(
            configuration, settings, display, connection, keeper: keeper, isVerbose: invocation.isVerbose)
        for line in invocation.notices + resolved.warnings + invocation.notices(on: connection, configuration) {
            complain(line)
        }
        return daemon
    }

    /// Serves `--lock` when no daemon is running. It locks as the daemon would, with the same tries and fallback, and
    /// does nothing else.
    package static func lockOnce(_ invocation: Invocation, on display: DisplayName) throws(Failure) -> ExitStatus {
        let (settings, resolved) = try settings(of: invocation, inheriting: Notes())
        if let error = resolved.missingLocker { throw Failure(.badUsage, error.text) }
        guard !DisplayName.isWaylandSession else { throw Failure(.wayland, on: display) }
        guard !resolved.configuration.neverLocks else { throw Failure(.failed, Configuration.noLockerText) }
        let configuration = resolved.configuration.lockOnly
        return try Daemon(
            configuration, settings, display, display.connect(), keeper: nil, isVerbose: invocation.isVerbose
        ).lock()
    }

    private static func settings(of invocation: Invocation, inheriting notes: Notes) throws(Failure) -> (
        RunningSettings, Resolved
    ) {
        var settings = RunningSettings(invocation.sources, on: SystemEnvironment())
        do {
            let resolved = try settings.load(inheriting: notes, at: .now) { path, limit in
                (try? BackgroundTask { SystemEnvironment().file(at: path, limit: limit) })?.result(within: filePatience)
            }
            return (settings, resolved)
        } catch {
            throw Failure(.badUsage, error.text)
        }
    }
}
