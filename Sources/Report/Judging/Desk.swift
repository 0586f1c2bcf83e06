import Control

/// What the logs show of one user on one host.
package struct Desk {
    package struct Finding: Equatable {
        package enum Kind: String, CaseIterable {
            case late, unproven, failed, disabled, killed
            case lostLines = "lost-lines"
            case noPolicy = "no-policy"
        }

        package let kind: Kind
        /// In milliseconds since 1970.
        package let time: Int
        package let text: String
    }

    /// The host's name, or nil if no line names the host.
    package let host: String?
    package let user: String
    package internal(set) var locks: Int = 0
    package internal(set) var provenLocks: Int = 0
    /// The longest time, in milliseconds, for which the desk was unlocked and idle, or nil if no line gives an idle
    /// time.
    package internal(set) var longestOpenIdle: Int?
    package internal(set) var findings: [Finding] = []
    package internal(set) var blindSpots: Set<BlindSpot> = []
    /// The time line, which is kept only for an HTML report.
    var days: Days?

    var name: String { "\(user)@\(host ?? "?")".printable }

    mutating func note(_ kind: Finding.Kind, at time: Int, _ text: String) {
        findings.append(Finding(kind: kind, time: time, text: text))
    }
}

/// Something that a desk's lines cannot show.
package enum BlindSpot: CaseIterable {
    case oldRelease, noHost, limitBelowTimeout, silence, stopped, openEnd, outOfOrder

    var text: String {
        switch self {
        case .oldRelease:
            "Lines from before xlull 0.3.0 have no idle times and no hourly sign of life. They cannot show that a lock "
                + "was late, or that the daemon was still running."
        case .noHost: "Some lines name no host, so one user's machines cannot be told apart."
        case .limitBelowTimeout:
            "The limit is shorter than both the timeout and 5m. An absence that ended before either left no line."
        case .silence:
            "A daemon wrote nothing for over an hour, and then went on. Lines are missing, or it was held up, or the "
                + "clock was set forward."
        case .stopped: "A daemon has stopped. The log does not tell whether the session went on without it."
        case .openEnd:
            "A log ends long ago or in the middle of a lock, with no stopped line. Either it was copied then, or the "
                + "daemon was killed."
        case .outOfOrder:
            "Some lines are out of order, and a kill just before such a line is not seen. Name each file as an "
                + "argument, unless it was the clock that was set back."
        }
    }
}
