import Daemon
import IdleCore
import Settings

/// The settings that `--check` and `--windows` report on. They are the running daemon's, unless the command line gives
/// settings or no daemon answers.
struct Subject {
    let configuration: Configuration
    let report: SettingsReport
    /// The daemon's pid if the settings came from the running daemon, or else nil.
    let daemonPid: Int?

    init(of invocation: Invocation) throws(Failure) {
        let daemon = invocation.hasSettings ? nil : (try? DisplayName()).flatMap(ControlClient.init)
        let status = try? daemon?.send(.check)
        let hasAnswered = status != nil
        if let daemon, let running = daemon.settings(answeredWith: status) {
            configuration = Resolved(listing: running.listing, on: SystemEnvironment()).configuration
            report = running
            daemonPid = daemon.pid
        } else {
            let resolved = try invocation.sources.resolve()
            configuration = resolved.configuration
            var own = resolved.report
            if let daemon, !hasAnswered {
                own.warnings.append(Finding(.daemonSilent, "the daemon (pid \(daemon.pid)) does not answer"))
            }
            report = own
            daemonPid = nil
        }
    }

    /// The problems in the files that these settings were read from. Empty for a daemon's settings, since the daemon
    /// has reported its own problems.
    var fileProblems: [String] { daemonPid == nil ? configuration.problems : [] }
}
