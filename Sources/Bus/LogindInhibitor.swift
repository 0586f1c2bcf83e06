import IdleCore
import Linux

/// One entry of logind's ListInhibitors.
struct LogindInhibitor {
    /// Another user's film must not hold this user's lock. Root's inhibitors are meant for the whole machine.
    let blocksIdle: Bool
    let inhibitor: Inhibitor

    /// Reads its fields, which come in this order.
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

    /// A service that checks a disk or installs packages keeps the machine up, and nobody need be there. The names serve
    /// where its process cannot be seen.
    private static func isService(named name: String, _ process: Process) -> Bool {
        process.pid == 1 || process.parent?.pid == 1
            || ["disk manager", "packagekit", "fwupd"].contains(name.lowercased())
    }
}
