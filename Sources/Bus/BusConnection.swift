import IdleCore
import Linux

/// A connection to one bus. No call waits for its reply, so a stopped bus or service delays nothing.
final class BusConnection {
    enum Kind {
        case system, session
    }

    /// Why there is no connection, as the start of a sentence.
    struct Unavailable: Error {
        let text: String
    }

    /// Signals, and calls to our own service.
    var onMessage: (Message) -> Void = { _ in }
    var onLost: () -> Void = {}

    private let library: SDBus
    private let loop: EventLoop
    private let socket: Int32
    private var bus: OpaquePointer?
    private var pending: [(cookie: UInt64, handler: (Message) -> Void)] = []

    init(_ kind: Kind, on loop: EventLoop) throws(Unavailable) {
        let absent = Unavailable(text: "there is no \(kind == .system ? "system" : "session") bus")
        // The library costs more memory than the rest of the daemon, so it is loaded only where it can be used.
        guard Self.mayExist(kind) else { throw absent }
        do { library = try SDBus() } catch { throw Unavailable(text: "\(error.name) is not installed") }
        var opened: OpaquePointer?
        guard (kind == .system ? library.openSystem : library.openUser)(&opened) >= 0, let opened else { throw absent }
        self.loop = loop
        bus = opened
        socket = library.descriptor(opened)
        loop.watch(socket) { [self] in process() }
    }

    private static func mayExist(_ kind: Kind) -> Bool {
        guard let address = Process.variable(kind == .system ? "DBUS_SYSTEM_BUS_ADDRESS" : "DBUS_SESSION_BUS_ADDRESS")
        else {
            let path =
                kind == .system
                ? "/run/dbus/system_bus_socket" : Process.variable("XDG_RUNTIME_DIR").map { $0 + "/bus" }
            return path.map(Files.exists) ?? false
        }
        let isOnePlainPath =
            address.starts("unix:path=") && address.splitOnce(at: "%") == nil && address.splitOnce(at: ";") == nil
        return isOnePlainPath ? Files.exists(address.dropping(10).parts(by: ",")[0]) : address != "disabled:"
    }

    func call(
        _ service: String, _ path: String, _ interface: String, _ member: String, _ arguments: [Argument] = [],
        then handler: ((Message) -> Void)? = nil
    ) {
        var handle: OpaquePointer?
        guard let bus, library.newCall(bus, &handle, service, path, interface, member) >= 0 else { return }
        send(handle, arguments, then: handler)
    }

    /// A call to the bus itself.
    func callBus(_ member: String, _ arguments: [Argument], then handler: ((Message) -> Void)? = nil) {
        call(Self.busName, "/org/freedesktop/DBus", Self.busName, member, arguments, then: handler)
    }

    static var busName: String { "org.freedesktop.DBus" }

    func subscribe(to rule: String, _ isOn: Bool = true) {
        callBus(isOn ? "AddMatch" : "RemoveMatch", [.text("type='signal',\(rule)")])
    }

    func subscribeToOwner(of name: String, _ isOn: Bool = true) {
        subscribe(to: "sender='\(Self.busName)',member='NameOwnerChanged',arg0='\(name)'", isOn)
    }

    func reply(to call: Message, _ arguments: [Argument]) {
        var handle: OpaquePointer?
        if library.newReturn(call.handle, &handle) >= 0 { send(handle, arguments) }
    }

    func refuse(_ call: Message, as name: String, _ text: String) {
        var handle: OpaquePointer?
        "org.freedesktop.DBus.Error.\(name)".withCString { name in
            text.withCString { text in
                // The layout of sd_bus_error.
                var error = (name, text, Int32(0))
                _ = library.newError(call.handle, &handle, &error)
            }
        }
        send(handle, [])
    }

    private func send(_ handle: OpaquePointer?, _ arguments: [Argument], then handler: ((Message) -> Void)? = nil) {
        guard let handle else { return }
        let message = Message(handle, library)
        message.append(arguments)
        var cookie: UInt64 = 0
        guard let bus, (handler == nil ? library.send(bus, handle, nil) : library.send(bus, handle, &cookie)) >= 0
        else { return }
        if let handler { pending.append((cookie, handler)) }
        updateInterest()
    }

    private func process() {
        while let bus {
            var handle: OpaquePointer?
            let result = library.process(bus, &handle)
            if result < 0 { return lose(bus) }
            if let handle { dispatch(Message(handle, library)) }
            if result == 0 { break }
        }
        updateInterest()
    }

    private func dispatch(_ message: Message) {
        if message.kind == .call || message.kind == .signal { return onMessage(message) }
        guard let index = pending.firstIndex(where: { $0.cookie == message.replyCookie }) else { return }
        pending.remove(at: index).handler(message)
    }

    private func updateInterest() {
        guard let bus else { return }
        // POLLOUT
        loop.setInterest(in: socket, writing: library.events(bus) & 4 != 0)
    }

    private func lose(_ lost: OpaquePointer) {
        loop.forget(socket)
        (bus, pending) = (nil, [])
        _ = library.close(lost)
        onLost()
    }
}
