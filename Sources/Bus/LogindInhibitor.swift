import IdleCore

/// One entry of logind's ListInhibitors.
struct LogindInhibitor {
    let blocksIdle: Bool
    let inhibitor: Inhibitor

    /// Reads its fields, which come in this order.
    init?(_ message: Message) {
        guard let what = message.text(), let who = message.text(), let why = message.text(), let mode = message.text(),
            message.number("u") != nil, let pid = message.number("u")
        else { return nil }
        blocksIdle = what.split(separator: ":").contains("idle") && mode.hasPrefix("block")
        inhibitor = Inhibitor(
            source: .logind, name: who.clipped(to: Inhibitor.textLimit), reason: why.clipped(to: Inhibitor.textLimit),
            key: pid)
    }
}
