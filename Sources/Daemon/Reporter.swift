import Control
import IdleCore
import Linux

/// Passes the core's notices on to stderr, the audit log and the watchers.
struct Reporter {
    var audit: AuditLog
    private let isVerbose: Bool
    private let userNames: UserNames

    init(display: DisplayName, isVerbose: Bool) {
        // No other user's request is taken.
        userNames = UserNames(of: [Process.uid, 0])
        audit = AuditLog(display: display, userNames: userNames)
        self.isVerbose = isVerbose
    }

    /// So that the first lines of the log have names too. The wait is short, and comes before the loop starts.
    func awaitUserNames() {
        userNames.awaitLookUp()
    }

    mutating func report(_ notice: Notice, to server: ControlServer?) {
        if case .lockFailed(let text, let isRetrying) = notice {
            complain(text + (isRetrying ? "; trying again" : "; the screen is NOT locked"))
        }
        let isLogged = isVerbose || audit.isWanted
        guard isLogged || server?.hasWatchers == true else { return }
        let record = Record(notice, at: .now, describe: describe)
        if isVerbose { Output.error.offer(record.line(.text)) }
        audit.add(record)
        server?.broadcast(record)
    }

    private func describe(_ client: Client) -> JSONObject {
        var who = JSONObject()
        who.add("pid", client.pid)
        who.add("uid", client.uid)
        who.add("user", userNames[client.uid])
        // The client itself is always xlull. What ran it is the news.
        who.add("parent", Process(pid: client.pid).parent?.name)
        return who
    }
}
