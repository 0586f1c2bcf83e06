import IdleCore
import Linux

/// Waits for a bus that is not there. sd-bus has the kernel watch for the bus's socket, so waiting costs no wake-up.
final class BusSocketWatch {
    private static let firstRetryDelay: Duration = .milliseconds(100)

    private let kind: BusConnection.Kind
    private let library: SDBus
    private let loop: EventLoop
    private let onArrival: () -> Void
    private var bus: OpaquePointer?
    private var watch: EventLoop.Watch?
    private var alarm: Alarm?
    private var retryDelay = BusSocketWatch.firstRetryDelay

    init(for kind: BusConnection.Kind, _ library: SDBus, on loop: EventLoop, onArrival: @escaping () -> Void) {
        self.kind = kind
        self.library = library
        self.loop = loop
        self.onArrival = onArrival
        start()
    }

    deinit {
        stop()
    }

    private var address: String? {
        switch kind {
        case .system: Process.variable("DBUS_SYSTEM_BUS_ADDRESS") ?? "unix:path=/run/dbus/system_bus_socket"
        case .session:
            Process.variable("DBUS_SESSION_BUS_ADDRESS")
                ?? Process.variable("XDG_RUNTIME_DIR").map { "unix:path=\($0)/bus" }
        }
    }

    /// Starts to watch for the socket. An address that cannot be watched, such as an abstract one, is valid for only
    /// one run of a bus, so the watch is abandoned.
    private func start() {
        guard let address, library.new(&bus) >= 0, let bus else { return }
        _ = library.setAddress(bus, address)
        _ = library.setBusClient(bus, 1)
        _ = library.setWatchBind(bus, 1)
        if library.start(bus) >= 0 { process() } else { stop() }
    }

    private func stop() {
        watch = nil
        if let bus = bus.take() { _ = library.close(bus) }
    }

    /// Lets sd-bus make progress. A bus greets each new client with a signal, so any message shows that the bus is up.
    private func process() {
        guard let bus else { return }
        // The watch is made anew each time, because sd-bus changes its descriptor once the socket exists.
        watch = nil
        var greeting: OpaquePointer?
        var result: Int32 = 1
        while result > 0, greeting == nil { result = library.process(bus, &greeting) }
        if let greeting {
            _ = library.release(greeting)
            stop()
            onArrival()
        } else if result < 0 {
            retryLater()
        } else {
            watch = loop.watch(library.descriptor(bus)) { [weak self] in self?.process() }
            watch?.setInterest(writing: library.wantsToWrite(bus))
            for folder in foldersOnTheWay.dropLast() {
                Files.ignoreEntries(of: folder, watchedBy: library.descriptor(bus))
            }
        }
    }

    /// The existing folders above the socket, outermost first. sd-bus watches them all, so each new file in `/tmp` or
    /// `/run` would wake the loop. Only a new entry in the last folder can lead to the socket.
    private var foldersOnTheWay: [String] {
        guard let parts = address?.splitOnce(at: "="), parts.before == "unix:path",
            !parts.after.contains(where: "%;".contains)
        else { return [] }
        let names = parts.after.split(separator: "/")
        return names.indices.map { "/" + names[..<$0].joined(separator: "/") }.prefix(while: Files.exists)
    }

    /// Tries again after a delay, because a bus that is shutting down accepts a connection and then drops it. The delay
    /// doubles each time, so that a bus that refuses xlull is tried less and less often.
    private func retryLater() {
        stop()
        alarm = try? Alarm(on: loop) { [weak self] in self?.start() }
        alarm?.set(to: Clocks.sinceBoot + retryDelay)
        retryDelay *= 2
    }
}
