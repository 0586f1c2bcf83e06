import IdleCore
import Linux

/// The inhibitors of a screensaver service that has no method to list them. They are tracked by monitoring the bus for
/// `Inhibit` and `UnInhibit` calls.
final class OverheardInhibitors {
    private struct Entry {
        let client: String
        /// The serial number of the `Inhibit` call, which identifies the reply that carries the cookie.
        let serial: UInt64?
        let inhibitor: Inhibitor
        var cookie: Int?
    }

    private let monitor: BusConnection
    private var entries: [Entry] = []

    /// `owner` is the service's connection.
    init?(of owner: String, on loop: EventLoop, onChange: @escaping () -> Void) {
        guard let monitor = try? BusConnection(.session, on: loop) else { return nil }
        self.monitor = monitor
        monitor.onMessage = { [unowned self] call in
            guard call.kind == .call else { return }
            if call.member == "Inhibit" { add(call) } else { remove(call) }
            onChange()
        }
        monitor.onOthersReply = { [unowned self] reply in
            let index = entries.firstIndex { $0.client == reply.destination && $0.serial == reply.replyCookie }
            if let index { entries[index].cookie = reply.number("u") }
        }
        let calls = ["Inhibit", "UnInhibit"].map { "interface='\(ScreenSaverInterface.name)',member='\($0)'" }
        monitor.becomeMonitor(of: calls + ["type='method_return',sender='\(owner)'"])
    }

    /// Passes `finish` the inhibitors of the clients that are still on the bus. That is asked through `bus`, because a
    /// monitor may not send messages.
    func read(on bus: BusConnection, then finish: @escaping ([Inhibitor]) -> Void) {
        gather(entries) { entry, answer in
            bus.callBus("NameHasOwner", [.text(entry.client)]) { [weak self] reply in
                guard reply.number("b") == 0 else { return answer([entry.inhibitor]) }
                self?.entries.removeAll { $0.client == entry.client }
                answer([])
            }
        } then: {
            finish($0)
        }
    }

    private func add(_ call: Message) {
        guard entries.count < InhibitorService.limit else { return }
        let inhibitor = InhibitorService.inhibitor(call.text(), call.text())
        entries.append(Entry(client: call.sender, serial: call.serial, inhibitor: inhibitor))
    }

    private func remove(_ call: Message) {
        guard let cookie = call.number("u") else { return }
        entries.removeAll { $0.cookie == cookie }
    }
}
