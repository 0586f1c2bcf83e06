import IdleCore
import Linux

/// The desktop's own services on the session bus: its lock screen, and the services that keep its inhibitors.
///
/// Calls are addressed to the connection that owns a name, and not to the name. That way only a request to lock can
/// make the bus start a service.
package final class DesktopServices {
    private struct Owner {
        let connection: String
        let pid: Int
    }

    private let bus: BusConnection
    private let loop: EventLoop
    private let isElsewhere: (Process) -> Bool
    private let emit: (Event) -> Void
    /// The services that serve this display, by the well-known name that each owns.
    private var owners: [String: Owner] = [:]
    /// The number of the latest reading of the inhibitors. Readings can finish out of order, and only the latest
    /// counts.
    private var lastReading = 0
    private var overheard: OverheardInhibitors?
    /// A monitor that sees the method calls which dismiss a lock screen. It is needed because the lock screen reports
    /// such a dismissal exactly as it reports an unlock by password.
    private var monitor: BusConnection?
    private var holdsTimer = false
    /// The cookie of the inhibitor with which xlull holds the idle timer of Xfce's screensaver.
    private var cookie: UInt32?

    /// `isElsewhere` tells whether a process is known to serve another display, which may share the bus.
    package init?(on loop: EventLoop, isElsewhere: @escaping (Process) -> Bool, emit: @escaping (Event) -> Void) {
        guard let bus = try? BusConnection(.session, on: loop) else { return nil }
        self.bus = bus
        self.loop = loop
        self.isElsewhere = isElsewhere
        self.emit = emit
        bus.onMessage = { [unowned self] in receive($0) }
        bus.stayJoined { [unowned self] in
            // Every old owner is reported as gone first, so that the core also learns of lock screens that have not
            // come back.
            for name in owners.keys { ownerChanged(of: name, to: "") }
            subscribe()
        } onLost: { [unowned self] in
            // A lock screen stays locked without its bus, so only the inhibitors are dropped.
            readInhibitors()
            monitor = nil
            cookie = nil
        }
    }

    private func subscribe() {
        let lockScreens = LockerCatalog.desktops.compactMap { $0.service?.name }
        for name in lockScreens { bus.subscribe(to: "sender='\(name)',member='ActiveChanged'") }
        for keeper in InhibitorService.allCases {
            for signal in keeper.signals { bus.subscribe(to: "sender='\(keeper.name)',member='\(signal)'") }
        }
        for name in Set(lockScreens + InhibitorService.allCases.map { $0.name }) {
            bus.subscribeToOwner(of: name)
            bus.callBus("GetNameOwner", [.text(name)]) { [unowned self] reply in
                if reply.kind == .reply, let connection = reply.text() { ownerChanged(of: name, to: connection) }
            }
        }
    }

    package var awaitsReplies: Bool { bus.awaitsReplies }
    /// The bus names of the running services whose inhibitors xlull reads.
    package var inhibitorSources: [String] { keepers.map { $0.name } }

    private var keepers: [InhibitorService] {
        InhibitorService.allCases.filter { bus.isOpen && owners[$0.name] != nil }
    }

    // MARK: Orders

    /// Asks the lock screen to lock. MATE never answers `Lock`, so `GetActive` is sent after it. A service reads its
    /// calls in order, so that reply shows that the request has been read.
    package func lock(_ service: LockerProfile.Service) {
        call(service, at: service.name, "Lock", service.takesMessage ? [.text("")] : [])
        call(service, at: service.name, "GetActive") { [unowned self] reply in
            guard reply.kind == .reply else { return }
            afterLookUps { [unowned self] in
                tell(reply)
                emit(.desktopHeardRequest)
            }
        }
    }

    /// Asks the lock screen to show its password field. GNOME lacks this method, but does not need it, because GNOME
    /// does not drop the first key.
    package func wake(_ service: LockerProfile.Service) {
        call(service, at: service.name, "SimulateUserActivity")
    }

    package func unlock(_ service: LockerProfile.Service) {
        if let owner = owners[service.name] { call(service, at: owner.connection, "SetActive", [.flag(false)]) }
    }

    /// Inhibits or releases the idle timer of Xfce's screensaver. A player that finds xlull's service first does not
    /// tell Xfce of its film, so xlull passes the inhibitor on.
    package func holdTimer(_ isHeld: Bool) {
        holdsTimer = isHeld
        let name = InhibitorService.xfce.name
        guard let owner = owners[name]?.connection else { return }
        if let cookie = cookie.take() { bus.call(owner, name.asObjectPath, name, "UnInhibit", [.number(cookie)]) }
        guard isHeld else { return }
        let words: [Argument] = [.text(InhibitorService.ownName), .text("A program inhibits the screensaver")]
        bus.call(owner, name.asObjectPath, name, "Inhibit", words) { [unowned self] reply in
            guard let new = reply.number("u").map(UInt32.init) else { return }
            // `holdTimer` may have been called again while this reply was pending.
            if holdsTimer, cookie == nil {
                cookie = new
                return
            }
            bus.call(owner, name.asObjectPath, name, "UnInhibit", [.number(new)])
        }
    }

    /// Tells the core of the desktop's inhibitors, and then calls `finish`.
    package func readInhibitors(then finish: @escaping () -> Void = {}) {
        lastReading += 1
        let reading = lastReading
        gather(keepers) { keeper, answer in
            keeper.read(from: owners[keeper.name]?.connection ?? "", on: bus, overheard: overheard, then: answer)
        } then: { [unowned self] (inhibitors: [Inhibitor]) in
            if reading == lastReading { emit(.inhibitorsChanged(.desktop, inhibitors)) }
            finish()
        }
    }

    // MARK: Incoming messages

    private func receive(_ message: Message) {
        guard message.kind == .signal else {
            return bus.refuse(message, as: "UnknownMethod", "xlull serves nothing here")
        }
        if let change = message.ownerChange() {
            ownerChanged(of: change.name, to: change.newOwner)
        } else if message.member == "ActiveChanged" {
            afterLookUps { [unowned self] in tell(message) }
        } else if keepers.contains(where: { owners[$0.name]?.connection == message.sender }) {
            readInhibitors()
        }
    }

    private func ownerChanged(of name: String, to connection: String) {
        let profile = LockerCatalog.desktops.first { $0.service?.name == name }
        if owners.removeValue(forKey: name) != nil {
            if let profile { emit(.desktopLockerChanged(DesktopLocker(profile))) }
            keeperChanged(named: name)
        }
        guard !connection.isEmpty else { return }
        bus.findProcess(behind: connection) { [unowned self] process in
            guard let process, !isElsewhere(process) else { return }
            // Another locker may have taken a lock screen's name, and need not keep to that lock screen's protocol.
            if profile != nil, let actual = LockerCatalog.resident(named: process.name), actual.service == nil {
                return
            }
            owners[name] = Owner(connection: connection, pid: process.pid)
            keeperChanged(named: name)
            // A proxy service with no lock screen behind it answers `GetActive` with an error, and so is not reported
            // as a lock screen.
            if let service = profile?.service {
                if monitor == nil { overhearDismissals() }
                call(service, at: connection, "GetActive") { [unowned self] reply in
                    afterLookUps { [unowned self] in tell(reply) }
                }
            }
        }
    }

    private func overhearDismissals() {
        monitor = try? BusConnection(.session, on: loop)
        monitor?.onMessage = { [unowned self] call in
            // The call's destination is not checked, because a lock screen answers under any bus name of its process.
            guard call.kind == .call, call.interface?.hasSuffix(".ScreenSaver") != false else { return }
            if call.member == "Unlock" || call.number("b") == 0 { emit(.desktopDismissed) }
        }
        monitor?.becomeMonitor(of: ["SetActive", "Unlock"].map { "type='method_call',member='\($0)'" })
    }

    private func keeperChanged(named name: String) {
        guard let keeper = InhibitorService(rawValue: name) else { return }
        if keeper == .xscreensaver {
            overheard = owners[name].flatMap { owner in
                OverheardInhibitors(of: owner.connection, on: loop) { [unowned self] in readInhibitors() }
            }
        }
        emit(.desktopInhibitorsChanged(areHeard: keepers.contains { $0.hearsOfFilms }))
        readInhibitors()
        if holdsTimer { holdTimer(true) }
    }

    /// Runs `act` after the bus has answered all earlier look-ups. A service that has just started may send a message
    /// before the bus has said which process it is.
    private func afterLookUps(_ act: @escaping () -> Void) {
        bus.callBus("GetId", []) { _ in act() }
    }

    /// Tells the core whether a lock screen is active, given its `ActiveChanged` signal or its reply to `GetActive`.
    private func tell(_ message: Message) {
        guard let isActive = message.number("b") else { return }
        for profile in LockerCatalog.desktops {
            guard let owner = profile.service.flatMap({ owners[$0.name] }), owner.connection == message.sender else {
                continue
            }
            emit(.desktopLockerChanged(DesktopLocker(profile, pid: owner.pid, isActive: isActive != 0)))
        }
    }

    private func call(
        _ service: LockerProfile.Service, at destination: String, _ member: String, _ arguments: [Argument] = [],
        then handler: ((Message) -> Void)? = nil
    ) {
        bus.call(destination, service.interface.asObjectPath, service.interface, member, arguments, then: handler)
    }
}

extension String {
    /// The object path that by convention goes with an interface of this name.
    var asObjectPath: String { "/" + split(separator: ".").joined(separator: "/") }
}
