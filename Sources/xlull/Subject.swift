import Daemon
import IdleCore
import Settings

/// The settings that `--check` and `--windows` speak of: the running daemon's, unless others are given.
struct Subject {
    let configuration: Configuration
    let report: SettingsReport
    /// Nil unless they are the daemon's.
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

    /// Those that bear on these settings. A daemon has told of its own.
    var fileProblems: [String] { daemonPid == nil ? configuration.problems : [] }
}
