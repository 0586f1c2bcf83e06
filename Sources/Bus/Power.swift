import Linux

/// Whether the machine is on battery, as UPower tells it.
package final class Power {
    private static let service = "org.freedesktop.UPower"

    private let bus: BusConnection
    private let tell: (_ isOnBattery: Bool?) -> Void

    /// `tell` gets nil where there is no UPower.
    package init?(on loop: EventLoop, tell: @escaping (_ isOnBattery: Bool?) -> Void) {
        guard let bus = try? BusConnection(.system, on: loop) else {
            tell(nil)
            return nil
        }
        self.bus = bus
        self.tell = tell
        // Anybody can send a signal, so one only leads to a question. That would start a UPower which has gone.
        bus.onMessage = { [unowned self, unowned bus] message in
            guard message.kind == .signal else {
                return bus.refuse(message, as: "UnknownMethod", "xlull serves nothing here")
            }
            if message.ownerChange()?.newOwner == "" { tell(nil) } else { ask() }
        }
        if !bus.isOpen { tell(nil) }
        bus.stayJoined { [unowned self, unowned bus] in
            bus.subscribeToOwner(of: Self.service)
            bus.subscribe(to: "sender='\(Self.service)',path='\(Self.service.asObjectPath)',member='PropertiesChanged'")
            ask()
        } onLost: {
            tell(nil)
        }
    }

    private func ask() {
        let property: [Argument] = [.text(Self.service), .text("OnBattery")]
        bus.call(Self.service, Self.service.asObjectPath, "org.freedesktop.DBus.Properties", "Get", property) {
            [tell] reply in tell(reply.variantNumber("b").map { $0 != 0 })
        }
    }
}
