import Linux

/// Reports whether the machine is on battery, according to UPower.
package final class Power {
    private static let service = "org.freedesktop.UPower"

    private let bus: BusConnection
    private let tell: (_ isOnBattery: Bool?) -> Void

    /// `tell` is called with each reading, and with nil if UPower is not available.
    package init?(on loop: EventLoop, tell: @escaping (_ isOnBattery: Bool?) -> Void) {
        guard let bus = try? BusConnection(.system, on: loop) else {
            tell(nil)
            return nil
        }
        self.bus = bus
        self.tell = tell
        // Any client can forge a signal, so a signal only causes the property to be read. It is not read when UPower
        // has left the bus, because the call would start UPower again.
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
