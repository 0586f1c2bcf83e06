import IdleCore
import Linux

/// `org.freedesktop.ScreenSaver` on the session bus, through which browsers and players ask not to be locked.
package final class ScreenSaverService {
    private static let name = "org.freedesktop.ScreenSaver"
    private static let loss = "programs cannot hold the lock off through \(name)"
    private static let limitPerClient = 32
    private static let limitInAll = 256

    private let bus: BusConnection
    private let emit: (Event) -> Void
    /// An inhibitor's key is its cookie.
    private var held: [(client: String, inhibitor: Inhibitor)] = []
    private var lastCookie: UInt32 = 0

    package init?(on loop: EventLoop, emit: @escaping (Event) -> Void, complain: @escaping (String) -> Void) {
        do { bus = try BusConnection(.session, on: loop) } catch {
            complain("\(error.text): \(Self.loss)")
            return nil
        }
        self.emit = emit
        bus.onMessage = { [unowned self] in receive($0) }
        bus.onLost = { [unowned self] in
            release { _ in true }
            complain("the session bus has gone: \(Self.loss)")
        }
        // With no flags we wait in line, and get the name if its owner goes.
        bus.callBus("RequestName", [.text(Self.name), .number(0)]) { reply in
            if reply.number("u") != 1 {
                complain("another program owns \(Self.name): inhibitors sent to it do not reach xlull")
            }
        }
    }

    /// Says who has the name, without taking it. The answer comes only while the result is kept.
    package static func describe(on loop: EventLoop, then say: @escaping (String) -> Void) -> BusConnection? {
        do {
            let bus = try BusConnection(.session, on: loop)
            bus.callBus("GetConnectionUnixProcessID", [.text(name)]) { reply in
                let owner = reply.number("u").map { "\(Process(pid: $0).name) (pid \($0))" } ?? "nobody yet"
                say("yes; \(name) is served by \(owner)")
            }
            return bus
        } catch {
            say("\(error.text): \(loss)")
            return nil
        }
    }

    private func receive(_ message: Message) {
        guard message.kind == .call else {
            if let change = message.ownerChange(), change.newOwner.isEmpty { release { $0.client == change.name } }
            return
        }
        // Firefox and VLC use the first path, Chromium the second.
        guard message.path == "/ScreenSaver" || message.path == "/org/freedesktop/ScreenSaver" else {
            return bus.refuse(message, as: "UnknownObject", "there is no such object")
        }
        switch message.member {
        case "Inhibit": inhibit(message)
        case "UnInhibit": uninhibit(message)
        case "Introspect": bus.reply(to: message, [.text(Self.introspection)])
        default: bus.refuse(message, as: "UnknownMethod", "xlull serves only Inhibit and UnInhibit")
        }
    }

    private func inhibit(_ call: Message) {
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
        if count == 0 {
            bus.subscribeToOwner(of: client)
            // It may have left before the subscription began.
            bus.callBus("NameHasOwner", [.text(client)]) { [unowned self] in
                if $0.number("b") == 0 { release { $0.client == client } }
            }
        }
        lastCookie = lastCookie == .max ? 1 : lastCookie + 1
        held.append((client, Inhibitor(source: .dbus, name: name, reason: reason, key: Int(lastCookie))))
        emit(.inhibitorsChanged(.dbus, held.map { $0.inhibitor }))
        bus.reply(to: call, [.number(lastCookie)])
    }

    private func uninhibit(_ call: Message) {
        guard let cookie = call.number("u") else {
            return bus.refuse(call, as: "InvalidArgs", "UnInhibit takes a cookie")
        }
        release { $0.inhibitor.key == cookie }
        bus.reply(to: call, [])
    }

    private func release(where isOver: ((client: String, inhibitor: Inhibitor)) -> Bool) {
        while let index = held.firstIndex(where: isOver) {
            let client = held.remove(at: index).client
            if !held.contains(where: { $0.client == client }) { bus.subscribeToOwner(of: client, false) }
        }
        emit(.inhibitorsChanged(.dbus, held.map { $0.inhibitor }))
    }

    private static var introspection: String {
        """
        <node><interface name="\(name)">
        <method name="Inhibit"><arg name="application" type="s" direction="in"/><arg name="reason" type="s" direction="in"/>
        <arg name="cookie" type="u" direction="out"/></method>
        <method name="UnInhibit"><arg name="cookie" type="u" direction="in"/></method>
        </interface></node>
        """
    }
}
