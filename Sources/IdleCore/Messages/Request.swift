/// What a client asks of the daemon.
package enum Request: Equatable, Sendable {
    case enable
    case disable(for: Duration?)
    case toggle
    case lock
    /// End the lock screen, as logind's Unlock does.
    case unlock
    case reset
    case clear
    case restore
    /// Inhibit until the client's process ends.
    case inhibit(name: String, reason: String)
    case status
    case watch
    case reload
    case exit

    /// Its name as a flag, on the socket and in the audit log.
    package var word: String {
        switch self {
        case .enable: "enable"
        case .disable: "disable"
        case .toggle: "toggle"
        case .lock: "lock"
        case .unlock: "unlock"
        case .reset: "reset"
        case .clear: "clear"
        case .restore: "restore"
        case .inhibit: "inhibit"
        case .status: "status"
        case .watch: "watch"
        case .reload: "reload"
        case .exit: "exit"
        }
    }

    /// The request that a word is by itself.
    package init?(word: String) {
        let all: [Request] = [
            .enable, .disable(for: nil), .toggle, .lock, .unlock, .reset, .clear, .restore, .status, .watch, .reload,
            .exit,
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

    /// It called on the session bus. Ids on the control socket are positive.
    package var isOnBus: Bool { id < 0 }

    package init(id: Int, pid: Int, uid: Int, job: JobID? = nil) {
        self.id = id
        self.pid = pid
        self.uid = uid
        self.job = job
    }
}

/// The answer that every request gets.
package enum Reply: Equatable, Sendable {
    case done
    case switched(isEnabled: Bool)
    case status(Status)
    /// Events follow.
    case watching(Status)
    /// The daemon waits for the client's process to end.
    case inhibiting
    case error(ExitStatus, String)
}
