import Control
import IdleCore
import Linux

/// Passes the core's notices on to stderr, the audit log and the watchers.
struct Reporter {
    private let display: DisplayName
    private let isVerbose: Bool
    // Only these two names are needed, because the daemon accepts requests from no other user.
    private let userNames = UserNames(of: [Process.uid, 0])
    private var audit: AuditLog?
    /// The previous log, just after the destination has changed. The lines that report the change go to both logs.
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

    /// Passes the waiting records to the audit log. It is called after the orders have been carried out, so that
    /// writing does not compete with the locker's start.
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

    /// Waits briefly for the users' names, so that the first lines of the log have names too. It is called before the
    /// loop starts.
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
        // The hourly `alive` notices are not remembered, because overnight they would displace all other recent
        // notices.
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
        // The client is always xlull itself, so the useful fact is which program ran it.
        who.add("parent", Process(pid: client.pid).parent?.name)
        return who
    }
}
