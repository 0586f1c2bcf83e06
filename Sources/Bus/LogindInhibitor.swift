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
        blocksIdle =
            what.split(separator: ":").contains("idle") && mode.hasPrefix("block") && (uid == Process.uid || uid == 0)
        inhibitor = Inhibitor(
            source: .logind, name: who.clipped(to: Inhibitor.textLimit), reason: why.clipped(to: Inhibitor.textLimit),
            key: pid)
    }
}
