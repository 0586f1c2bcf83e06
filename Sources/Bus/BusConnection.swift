import Linux

/// A connection to one bus. No call waits for its reply, so a stopped bus or service delays nothing.
package final class BusConnection {
    enum Kind {
        case system, session
    }

    /// Called for each signal and each incoming method call.
    var onMessage: (Message) -> Void = { _ in }
    /// Called for replies to other connections' calls, which only a monitor receives.
    var onOthersReply: (Message) -> Void = { _ in }

    private let kind: Kind
    private let loop: EventLoop
    private let library: SDBus
    private var watch: EventLoop.Watch?
    private var bus: OpaquePointer?
    /// The handlers of the calls that await a reply, by the call's cookie (its serial number).
    private var replyHandlers: [UInt64: (Message) -> Void] = [:]
    private var onJoined: (() -> Void)?
    private var onLost: () -> Void = {}
    private var socketWatch: BusSocketWatch?

    /// Connects to the bus if it is there. While there is no bus, calls are dropped and their handlers never run.
    init(_ kind: Kind, on loop: EventLoop) throws(Library.Missing) {
        library = try SDBus()
        self.kind = kind
        self.loop = loop
        open()
    }

    deinit {
        close()
    }

    var isOpen: Bool { bus != nil }
    var awaitsReplies: Bool { !replyHandlers.isEmpty }

    /// Reconnects whenever the bus comes back. `onJoined` is called after each connection, and at once if the bus is
    /// already connected.
    func stayJoined(onJoined: @escaping () -> Void, onLost: @escaping () -> Void) {
        self.onJoined = onJoined
        self.onLost = onLost
        if isOpen { onJoined() } else { awaitBus() }
    }

    private func open() {
        guard (kind == .system ? library.openSystem : library.openUser)(&bus) >= 0, let bus else { return }
        watch = loop.watch(library.descriptor(bus)) { [weak self] in self?.process() }
    }

    private func awaitBus() {
        guard let onJoined else { return }
        socketWatch = BusSocketWatch(for: kind, library, on: loop) { [unowned self] in
            open()
            if isOpen { onJoined() } else { awaitBus() }
        }
    }

    func call(
        _ service: String, _ path: String, _ interface: String, _ member: String, _ arguments: [Argument] = [],
        then handler: ((Message) -> Void)? = nil
    ) {
        var handle: OpaquePointer?
        guard let bus, library.newCall(bus, &handle, service, path, interface, member) >= 0 else { return }
        send(handle, arguments, then: handler)
    }

    func signal(_ path: String, _ interface: String, _ member: String, _ arguments: [Argument]) {
        var handle: OpaquePointer?
        guard let bus, library.newSignal(bus, &handle, path, interface, member) >= 0 else { return }
        send(handle, arguments)
    }

    /// Calls a method of the bus daemon itself.
    func callBus(_ member: String, _ arguments: [Argument], then handler: ((Message) -> Void)? = nil) {
        call(Self.busName, Self.busName.asObjectPath, Self.busName, member, arguments, then: handler)
    }

    /// Looks up the process that owns a bus name. `handler` gets nil if that connection has left the bus.
    func findProcess(behind name: String, then handler: @escaping (Process?) -> Void) {
        callBus("GetConnectionUnixProcessID", [.text(name)]) { handler($0.number("u").map(Process.init)) }
    }

    static let busName = "org.freedesktop.DBus"

    func subscribe(to rule: String, _ isOn: Bool = true) {
        callBus(isOn ? "AddMatch" : "RemoveMatch", [.text("type='signal',\(rule)")])
    }

    func subscribeToOwner(of name: String, _ isOn: Bool = true) {
        subscribe(to: "sender='\(Self.busName)',member='NameOwnerChanged',arg0='\(name)'", isOn)
    }

    /// Turns the connection into a monitor. It then receives all messages that match the rules, whatever their
    /// destination, and must not send any.
    func becomeMonitor(of rules: [String]) {
        let interface = Self.busName + ".Monitoring"
        call(Self.busName, Self.busName.asObjectPath, interface, "BecomeMonitor", [.texts(rules), .number(0)])
    }

    func reply(to call: Message, _ arguments: [Argument]) {
        var handle: OpaquePointer?
        if library.newReturn(call.handle, &handle) >= 0 { send(handle, arguments) }
    }

    func refuse(_ call: Message, as name: String, _ text: String) {
        var handle: OpaquePointer?
        "org.freedesktop.DBus.Error.\(name)".withCString { name in
            text.withCString { text in
                // This tuple has the layout of sd_bus_error.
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
        guard let bus else { return }
        // If sd-bus gets no pointer for the cookie, it marks the call as expecting no reply.
        let result = handler == nil ? library.send(bus, handle, nil) : library.send(bus, handle, &cookie)
        guard result >= 0 else { return }
        if let handler { replyHandlers[cookie] = handler }
        updateInterest()
    }

    private func process() {
        while let bus {
            var handle: OpaquePointer?
            let result = library.process(bus, &handle)
            guard result >= 0 else {
                close()
                onLost()
                return awaitBus()
            }
            if let handle { dispatch(Message(handle, library)) }
            if result == 0 { break }
        }
        updateInterest()
    }

    private func dispatch(_ message: Message) {
        if message.kind == .call || message.kind == .signal { return onMessage(message) }
        let handler = message.replyCookie.flatMap { replyHandlers.removeValue(forKey: $0) }
        (handler ?? onOthersReply)(message)
    }

    private func updateInterest() {
        guard let bus else { return }
        watch?.setInterest(writing: library.wantsToWrite(bus))
    }

    private func close() {
        watch = nil
        replyHandlers = [:]
        if let bus { _ = library.close(bus) }
        bus = nil
    }
}
