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

    /// An address that cannot be watched, such as an abstract one, belongs to one run of a bus, and is given up.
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

    /// A bus greets each client with a signal.
    private func process() {
        guard let bus else { return }
        // sd-bus changes its descriptor once the socket is there.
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

    /// Those above the socket that exist. sd-bus watches them all, and each new file in `/tmp` or `/run` would wake it,
    /// though only the last can bring the socket nearer.
    private var foldersOnTheWay: [String] {
        guard let parts = address?.splitOnce(at: "="), parts.before == "unix:path",
            !parts.after.contains(where: "%;".contains)
        else { return [] }
        let names = parts.after.split(separator: "/")
        return names.indices.map { "/" + names[..<$0].joined(separator: "/") }.prefix(while: Files.exists)
    }

    /// A bus that is just ending accepts a connection and drops it. One that refuses xlull is asked ever more seldom.
    private func retryLater() {
        stop()
        alarm = try? Alarm(on: loop) { [weak self] in self?.start() }
        alarm?.set(to: Clocks.sinceBoot + retryDelay)
        retryDelay *= 2
    }
}
