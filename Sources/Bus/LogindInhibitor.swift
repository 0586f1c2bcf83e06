import IdleCore
import Linux

/// One entry of logind's ListInhibitors.
struct LogindInhibitor {
    /// True if the entry inhibits this user's idle lock. Another user's film must not do so, but root's inhibitors are
    /// meant for the whole machine.
    let blocksIdle: Bool
    let inhibitor: Inhibitor

    /// Reads the entry's fields from the message, in the order in which logind sends them.
    init?(_ message: Message) {
        guard let what = message.text(), let who = message.text(), let why = message.text(), let mode = message.text(),
            let uid = message.number("u"), let pid = message.number("u")
        else { return nil }
        let blocked = what.split(separator: ":")
        let isJob = uid == 0 && blocked.contains("shutdown") && Self.isService(named: who, Process(pid: pid))
        blocksIdle = blocked.contains("idle") && mode.hasPrefix("block") && (uid == Process.uid || uid == 0) && !isJob
        inhibitor = Inhibitor(
            source: .logind, name: who.clipped(to: Inhibitor.textLimit), reason: why.clipped(to: Inhibitor.textLimit),
            key: pid)
    }

    /// True if the inhibitor belongs to a system service. A service that checks a disk or installs packages keeps the
    /// machine up, which does not mean that a user is present. The list of names is for when the process cannot be
    /// seen.
    private static func isService(named name: String, _ process: Process) -> Bool {
        process.pid == 1 || process.parent?.pid == 1
            || ["disk manager", "packagekit", "fwupd"].contains(name.lowercased())
    }
}
