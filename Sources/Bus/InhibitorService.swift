import IdleCore

/// The services to which programs send their inhibitors on a desktop, and how each lists them.
enum InhibitorService: String, CaseIterable {
    /// The session manager of Cinnamon, GNOME and MATE.
    case sessionManager = "org.gnome.SessionManager"
    case plasma = "org.kde.Solid.PowerManagement.PolicyAgent"
    case xfce = "org.xfce.ScreenSaver"
    /// xscreensaver's helper has no method that lists its inhibitors, so `OverheardInhibitors` monitors the calls to
    /// it.
    case xscreensaver = "org.jwz.XScreenSaver"

    /// The application name of the inhibitor that xlull itself passes on.
    static let ownName = "xlull"
    static let limit = 256
    /// The session manager's flag for an inhibitor that keeps the screen on. `screenPolicy` is Plasma's equivalent.
    /// Music players set other flags.
    private static let idleFlag = 8
    private static let screenPolicy: UInt32 = 4

    var name: String { rawValue }
    /// True if Chromium sends this service an inhibitor when it plays a film.
    var hearsOfFilms: Bool { self != .xfce }

    /// The signals by which the service announces that its list of inhibitors has changed.
    var signals: [String] {
        switch self {
        case .sessionManager: ["InhibitorAdded", "InhibitorRemoved"]
        case .plasma: ["InhibitionsChanged"]
        case .xfce, .xscreensaver: []
        }
    }

    func read(
        from owner: String, on bus: BusConnection, overheard: OverheardInhibitors?,
        then finish: @escaping ([Inhibitor]) -> Void
    ) {
        func call(_ member: String, _ arguments: [Argument] = [], then handler: @escaping (Message) -> Void) {
            bus.call(owner, name.asObjectPath, name, member, arguments, then: handler)
        }
        switch self {
        case .sessionManager:
            call("GetInhibitors") { reply in
                gather(
                    reply.texts("o", limit: Self.limit), ask: { readInhibitor(at: $0, of: owner, on: bus, then: $1) },
                    then: finish)
            }
        case .plasma:
            call("HasInhibition", [.number(Self.screenPolicy)]) { reply in
                guard reply.number("b") == 1 else { return finish([]) }
                call("ListInhibitions") { finish(Self.plasmas(in: $0)) }
            }
        case .xscreensaver:
            guard let overheard else { return finish([]) }
            overheard.read(on: bus, then: finish)
        case .xfce:
            call("GetInhibitors") { reply in
                Self.dropRelayed(
                    from: reply.texts(limit: Self.limit).map(Self.xfces).filter { $0.name != Self.ownName }, on: bus,
                    then: finish)
            }
        }
    }

    private func readInhibitor(
        at path: String, of owner: String, on bus: BusConnection, then finish: @escaping ([Inhibitor]) -> Void
    ) {
        gather(["GetFlags", "GetAppId", "GetReason"]) { member, answer in
            bus.call(owner, path, name + ".Inhibitor", member) { answer([$0]) }
        } then: { (replies: [Message]) in
            guard let flags = replies[0].number("u"), flags & Self.idleFlag != 0 else { return finish([]) }
            finish([Self.inhibitor(replies[1].text(), replies[2].text())])
        }
    }

    /// Parses Plasma's list of inhibitors. Each name and reason is a structure in Plasma 5, and an array in Plasma 6.
    private static func plasmas(in reply: Message) -> [Inhibitor] {
        func list(of element: Unicode.Scalar, holding contents: String, signature: String) -> [Inhibitor]? {
            reply.inside("a", of: signature) {
                Array(
                    AnyIterator { reply.inside(element, of: contents) { inhibitor(reply.text(), reply.text()) } }
                        .prefix(limit))
            }
        }
        return list(of: "r", holding: "ss", signature: "(ss)") ?? list(of: "a", holding: "s", signature: "as") ?? [
            inhibitor(nil, nil)
        ]
    }

    /// Parses one entry of Xfce's list, which has the form `Application="…"; Since="…"; Reason="…";`.
    private static func xfces(in entry: String) -> Inhibitor {
        let parts = entry.split(separator: "\"", omittingEmptySubsequences: false).map(String.init)
        return inhibitor(parts.dropFirst().first, parts.dropLast().last)
    }

    private static func dropRelayed(
        from all: [Inhibitor], on bus: BusConnection, then finish: @escaping ([Inhibitor]) -> Void
    ) {
        let own = all.filter { $0.name != XfceRelay.name }
        guard own.count < all.count else { return finish(all) }
        XfceRelay.isForSound(on: bus) { finish($0 ? own : all) }
    }

    static func inhibitor(_ name: String?, _ reason: String?) -> Inhibitor {
        Inhibitor(
            source: .desktop, name: (name ?? Inhibitor.unknownName).clipped(to: Inhibitor.textLimit),
            reason: (reason ?? "keeps the screen on").clipped(to: Inhibitor.textLimit))
    }
}
