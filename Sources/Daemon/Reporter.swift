import Control
import IdleCore
import Linux

/// Passes the core's notices on to stderr, the audit log and the watchers.
struct Reporter {
    private let display: DisplayName
    private let isVerbose: Bool
    // No other user's request is taken.
    private let userNames = UserNames(of: [Process.uid, 0])
    private var audit: AuditLog?
    /// The log that has just been left. The lines that tell of the change go to both.
    private var formerAudit: AuditLog?
    private var unwritten: [Record] = []

    init(display: DisplayName, isVerbose: Bool) {
        self.display = display
        self.isVerbose = isVerbose
    }

    var problem: String? { audit?.problem }

    mutating func moveLog(to destination: AuditDestination?) {
        guard destination != audit?.destination else { return }
        flush()
        formerAudit = audit
        audit = destination.map(AuditLog.init)
    }

    /// Called once the orders are carried out, so that the writing does not compete with the locker's start.
    mutating func flush() {
        for log in [formerAudit, audit] { log?.add(unwritten) }
        unwritten = []
        formerAudit = nil
    }

    /// Waits for the lines that are being written.
    func finish(within limit: Duration) {
        audit?.finish(within: limit)
        Output.finishOffering(within: limit)
    }

    /// So that the first lines of the log have names too. The wait is short, and comes before the loop starts.
    func awaitUserNames() {
        userNames.awaitLookUp()
    }

    mutating func report(_ notice: Notice, to server: ControlServer?, idleness: () -> Idleness) {
        if case .lockFailed(let text, let isRetrying) = notice {
            complain(text + (isRetrying ? "; trying again" : "; the screen is NOT locked"))
        }
        var record = Record(notice, at: .now, idleness: idleness, describe: describe)
        if isVerbose { Output.error.offer(record.line(.text)) }
        if !notice.isForLogOnly { server?.broadcast(record) }
        // Signs of life would push all else out overnight.
        if case .alive = notice {} else { server?.remember(record) }
        guard audit != nil || formerAudit != nil else { return }
        record.sign(host: Process.hostName, user: userNames[Process.uid], display: display.text)
        unwritten.append(record)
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
