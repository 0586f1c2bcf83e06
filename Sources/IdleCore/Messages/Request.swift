/// What a client asks of the daemon.
package enum Request: Equatable, Sendable {
    case enable
    case disable(for: Duration?)
    case toggle
    case lock
    /// End the lock screen, as logind's Unlock does.
    case unlock
    case reset
    /// Act as if the user had long been away.
    case idle
    case clear
    case restore
    /// Inhibit until the client's process ends.
    case inhibit(name: String, reason: String)
    case status
    case watch
    /// Subscribe to the line for a status bar, which is sent whenever it changes.
    case bar
    case reload
    /// Override the other settings with the settings that these flags give.
    case set([String], for: Duration?)
    case unset
    /// Describe the settings in force.
    case check
    /// Add the partner's command line to the daemon's own settings, for as long as the client stays connected. The two
    /// are a pair of xautolock and xss-lock lines.
    case join([String])
    case exit
    /// xautolock's `-exit`. If the daemon serves a pair, only xautolock's line ends.
    case exitXAutolock

    /// True for the requests that must not be lost. A client repeats them if the daemon hangs up without an answer, and
    /// continues a daemon that is stopped.
    package var hidesDesk: Bool { self == .lock || self == .clear || self == .idle }

    /// The request's name as a flag, on the socket and in the audit log.
    package var word: String {
        switch self {
        case .enable: "enable"
        case .disable: "disable"
        case .toggle: "toggle"
        case .lock: "lock"
        case .unlock: "unlock"
        case .reset: "reset"
        case .idle: "idle"
        case .clear: "clear"
        case .restore: "restore"
        case .inhibit: "inhibit"
        case .status: "status"
        case .watch: "watch"
        case .bar: "bar"
        case .reload: "reload"
        case .set: "set"
        case .unset: "unset"
        case .check: "check"
        case .join: "join"
        case .exit, .exitXAutolock: "exit"
        }
    }

    /// Creates the request that `word` names with no arguments, or fails if there is no such request.
    package init?(word: String) {
        let all: [Request] = [
            .enable, .disable(for: nil), .toggle, .lock, .unlock, .reset, .idle, .clear, .restore, .status, .watch,
            .bar,
            .reload, .unset, .check, .exit,
        ]
        guard let request = all.first(where: { $0.word == word }) else { return nil }
        self = request
    }
}

package enum OutputFormat: String, Sendable {
    case text, json
}

/// The statuses that xlull exits with.
package enum ExitStatus: Int32, Sendable {
    case done = 0
    case failed = 1
    case badUsage = 2
    case noDaemon = 3
    case refused = 4
}

/// Who sent a request.
package struct Client: Equatable, Sendable {
    package var id: Int
    package var pid: Int
    package var uid: Int
    /// The job whose process group the client is in, if xlull itself started it.
    package var job: JobID?

    /// True if the client prints to a terminal, where someone reads the answer.
    package var hasTerminal: Bool

    /// True if the client called on the session bus. Clients on the control socket have positive ids.
    package var isOnBus: Bool { id < 0 }

    package init(id: Int, pid: Int, uid: Int, job: JobID? = nil, hasTerminal: Bool = false) {
        self.id = id
        self.pid = pid
        self.uid = uid
        self.job = job
        self.hasTerminal = hasTerminal
    }
}

/// The answer that every request gets.
package enum Reply: Equatable, Sendable {
    case done
    /// The request is done, and the client prints this text on stderr.
    case remark(String)
    case settings(SettingsReport)
    /// Lines for a status bar follow.
    case feedingBar
    /// The answer to `Request.join`. The client stays connected until the daemon hangs up.
    case joined
    case switched(isEnabled: Bool)
    case status(Status)
    /// Events follow.
    case watching(Status)
    /// The daemon waits for the client's process to end.
    case inhibiting
    case error(ExitStatus, String)

    /// Returns the error for a request that the policy forbids. `what` completes the sentence "the policy does not
    /// allow ...".
    package static func refusal(of what: String, by policy: String) -> Reply {
        .error(.refused, "the policy (\(policy)) does not allow \(what)")
    }
}
