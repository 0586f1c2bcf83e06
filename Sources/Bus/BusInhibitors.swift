import IdleCore
import Linux

/// The inhibitors that programs hold through the screensaver service's `Inhibit`, each identified by a cookie. A client
/// that leaves the bus loses its inhibitors.
final class BusInhibitors {
    private static let limitPerClient = 32
    private static let limitInAll = 256

    private let bus: BusConnection
    private let isElsewhere: (Process) -> Bool
    private let emit: (Event) -> Void
    /// The inhibitors, each with its client's bus name. An inhibitor's `key` is its cookie.
    private var held: [(client: String, inhibitor: Inhibitor)] = []
    private var lastCookie: UInt32 = 0

    /// `isElsewhere` tells whether a process is known to be on another display, which shares the bus.
    init(on bus: BusConnection, isElsewhere: @escaping (Process) -> Bool, emit: @escaping (Event) -> Void) {
        self.bus = bus
        self.isElsewhere = isElsewhere
        self.emit = emit
    }

    func clientLeft(_ client: String) {
        release { $0.client == client }
    }

    func releaseAll() {
        release { _ in true }
    }

    func inhibit(_ call: Message) {
        guard let name = call.text(), let reason = call.text() else {
            return bus.refuse(call, as: "InvalidArgs", "Inhibit takes a name and a reason")
        }
        guard max(name.utf8.count, reason.utf8.count) <= Inhibitor.textLimit else {
            return bus.refuse(
                call, as: "LimitsExceeded", "a name or a reason is at most \(Inhibitor.textLimit) bytes long")
        }
        let client = call.sender
        let count = held.count { $0.client == client }
        guard count < Self.limitPerClient, held.count < Self.limitInAll else {
            return bus.refuse(
                call, as: "LimitsExceeded",
                "at most \(Self.limitPerClient) inhibitors a client, and \(Self.limitInAll) in all")
        }
        lastCookie = lastCookie == .max ? 1 : lastCookie + 1
        hold(Inhibitor(source: .dbus, name: name, reason: reason, key: Int(lastCookie)), for: client)
        bus.reply(to: call, [.number(lastCookie)])
    }

    func write(to notes: inout Notes) {
        for (client, inhibitor) in held { notes.add("cookie", inhibitor.key, client, inhibitor.name, inhibitor.reason) }
    }

    /// Restores a dead daemon's inhibitors with their cookies. A browser calls `Inhibit` only once for a film, and
    /// later returns the cookie to whichever process then owns the service's name.
    func resume(from notes: Notes) {
        for var row in notes.all("cookie").prefix(Self.limitInAll) where bus.isOpen {
            guard let cookie: UInt32 = row.take(), let client: String = row.take() else { continue }
            lastCookie = max(lastCookie, cookie)
            hold(
                Inhibitor(source: .dbus, name: row.take() ?? "", reason: row.take() ?? "", key: Int(cookie)),
                for: client)
        }
    }

    private func hold(_ inhibitor: Inhibitor, for client: String) {
        if !held.contains(where: { $0.client == client }) { bus.subscribeToOwner(of: client) }
        var inhibitor = inhibitor
        if inhibitor.name == XfceRelay.name {
            // An inhibitor that Xfce relays counts as mere sound until `judgeRelay` finds that it is more than that.
            inhibitor.isForSound = true
            for rule in XfceRelay.rules where !hasRelay { bus.subscribe(to: rule) }
        }
        // The client may have left before the subscription began. It may also be on another display, where a film must
        // not inhibit this display's lock.
        bus.findProcess(behind: client) { [unowned self] process in
            if process.map(isElsewhere) ?? true { clientLeft(client) }
        }
        held.append((client, inhibitor))
        emit(.inhibitorsChanged(.dbus, held.map { $0.inhibitor }))
        judgeRelay()
    }

    private var hasRelay: Bool { held.contains { $0.inhibitor.name == XfceRelay.name } }

    func judgeRelay() {
        guard hasRelay else { return }
        XfceRelay.isForSound(on: bus) { [unowned self] isForSound in
            for index in held.indices where held[index].inhibitor.name == XfceRelay.name {
                held[index].inhibitor.isForSound = isForSound
            }
            emit(.inhibitorsChanged(.dbus, held.map { $0.inhibitor }))
        }
    }

    func uninhibit(_ call: Message) {
        guard let cookie = call.number("u") else {
            return bus.refuse(call, as: "InvalidArgs", "UnInhibit takes a cookie")
        }
        release { $0.inhibitor.key == cookie }
        bus.reply(to: call, [])
    }

    private func release(where isOver: ((client: String, inhibitor: Inhibitor)) -> Bool) {
        let hadRelay = hasRelay
        defer { for rule in XfceRelay.rules where hadRelay && !hasRelay { bus.subscribe(to: rule, false) } }
        while let index = held.firstIndex(where: isOver) {
            let client = held.remove(at: index).client
            if !held.contains(where: { $0.client == client }) { bus.subscribeToOwner(of: client, false) }
        }
        emit(.inhibitorsChanged(.dbus, held.map { $0.inhibitor }))
    }
}
