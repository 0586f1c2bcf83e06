/// logind's D-Bus names, and shorthands for calls to logind.
extension BusConnection {
    static let logind = "org.freedesktop.login1"
    static let managerPath = "/org/freedesktop/login1"

    func callManager(_ member: String, _ arguments: [Argument] = [], then handler: @escaping (Message) -> Void) {
        call(Self.logind, Self.managerPath, Self.logind + ".Manager", member, arguments, then: handler)
    }

    /// Reads one of logind's properties. `interface` is `Manager` or `Session`.
    func getProperty(_ name: String, of interface: String, at path: String, then handler: @escaping (Message) -> Void) {
        let arguments: [Argument] = [.text("\(Self.logind).\(interface)"), .text(name)]
        call(Self.logind, path, "org.freedesktop.DBus.Properties", "Get", arguments, then: handler)
    }
}
