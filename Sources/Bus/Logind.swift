import IdleCore
import Linux

/// systemd-logind or elogind: sleep, the session's lock signals and hints, and idle inhibitors.
package final class Logind {
    private static let service = "org.freedesktop.login1"
    private static let managerPath = "/org/freedesktop/login1"
    private static let loss = "no lock before sleep (it comes on waking), and no loginctl lock-session"
    /// logind's own default, until it has said what its limit is.
    private static let usualDelayLimit: Duration = .seconds(5)
    /// A limit of "infinity" must not keep a closed laptop awake.
    private static let longestDelayLimit: Duration = .seconds(60)

    private let bus: BusConnection
    private let sessionID: String
    private let emit: (Event) -> Void
    private let complain: (String) -> Void
    /// Anyone on the bus can send us a signal with logind's names in it, but not from its connection.
    private var owner: String?
    private var sessionPath: String?
    private var delayLimit = Logind.usualDelayLimit
    private var sleepDelay: Descriptor?
    private var wantsSleepDelay = false
    private var isLocked = false
    private var isIdle = false
    /// LockedHint as it was last read.
    private var lastHint: Bool?

    package var hasSession: Bool { sessionPath != nil }

    package init?(
        session: String?, on loop: EventLoop, emit: @escaping (Event) -> Void, complain: @escaping (String) -> Void
    ) {
        do { bus = try BusConnection(.system, on: loop) } catch {
            complain("\(error.text): \(Self.loss)")
            return nil
        }
        // A user unit has no session of its own; "auto" then gives the user's graphical one.
        sessionID = session ?? "auto"
        self.emit = emit
        self.complain = complain
        bus.onMessage = { [unowned self] in receive($0) }
        bus.onLost = { [unowned self] in
            forget()
            complain("the system bus has gone: \(Self.loss)")
        }
        bus.subscribeToOwner(of: Self.service)
        bus.subscribe(to: "sender='\(Self.service)',path='\(Self.managerPath)',member='PrepareForSleep'")
        bus.subscribe(to: "sender='\(Self.service)',path='\(Self.managerPath)',member='PropertiesChanged'")
        findSession()
    }

    package func holdSleep(_ isWanted: Bool) {
        wantsSleepDelay = isWanted
        guard isWanted else {
            sleepDelay = nil
            return
        }
        guard owner != nil, sleepDelay == nil else { return }
        callManager("Inhibit", [.text("sleep"), .text("xlull"), .text("Lock the screen first"), .text("delay")]) {
            [unowned self] reply in
            guard let number = reply.number("h") else {
                guard reply.errorName != Self.service + ".OperationInProgress" else { return }
                return complain(
                    "logind will not delay sleep (\(reply.errorName ?? "no reply")): the lock may come only on waking")
            }
            // The descriptor belongs to the message.
            if wantsSleepDelay { sleepDelay = try? Descriptor(copying: Int32(number)) }
        }
    }

    package func setLockedHint(_ isSet: Bool) {
        isLocked = isSet
        callSession("SetLockedHint", [.flag(isSet)])
    }

    package func setIdleHint(_ isSet: Bool) {
        isIdle = isSet
        callSession("SetIdleHint", [.flag(isSet)])
    }

    /// Returns whether there is a session to end.
    package func endSession() -> Bool {
        callSession("Terminate", []) { [unowned self] reply in
            if let error = reply.errorName { complain("logind did not end the session: \(error)") }
        }
        return hasSession
    }

    private func findSession() {
        callManager("GetSession", [.text(sessionID)]) { [unowned self] reply in
            guard reply.sender != BusConnection.busName else {
                return complain("logind is not running: \(Self.loss)")
            }
            owner = reply.sender
            // Signals come on the session's real path, never on the one for "auto".
            sessionPath = reply.text("o")
            if let sessionPath {
                bus.subscribe(to: "sender='\(Self.service)',path='\(sessionPath)'")
                readLockedHint(at: sessionPath)
                if isLocked { setLockedHint(true) }
                if isIdle { setIdleHint(true) }
            } else {
                complain("logind has no session for xlull (see --session): no loginctl lock-session, hints or log-off")
            }
            read("InhibitDelayMaxUSec", of: "Manager", at: Self.managerPath, as: "t") { [unowned self] in
                delayLimit = min(.microseconds($0), Self.longestDelayLimit)
            }
            holdSleep(wantsSleepDelay)
            listInhibitors()
        }
    }

    private func forget() {
        if let sessionPath { bus.subscribe(to: "sender='\(Self.service)',path='\(sessionPath)'", false) }
        owner = nil
        sessionPath = nil
        sleepDelay = nil
        lastHint = nil
        emit(.inhibitorsChanged(.logind, []))
        // No word will come that a sleep it announced is over.
        emit(.resumed(slept: .zero))
    }

    private func receive(_ message: Message) {
        guard message.kind == .signal else {
            return bus.refuse(message, as: "UnknownMethod", "xlull serves nothing here")
        }
        if let new = message.ownerChange()?.newOwner {
            guard new != owner else { return }
            forget()
            if new != "" { findSession() }
        } else if message.sender == owner, message.path == Self.managerPath {
            if message.member == "PropertiesChanged" { listInhibitors() }
            guard message.member == "PrepareForSleep", let isStarting = message.number("b") else { return }
            // The clocks tell of the wake first, and logind refuses a new delay until it has sent this.
            defer { if isStarting == 0 { holdSleep(wantsSleepDelay) } }
            emit(isStarting != 0 ? .sleepAnnounced(limit: delayLimit) : .resumed(slept: .zero))
        } else if message.sender == owner, message.path == sessionPath {
            if message.member == "Lock" { emit(.lockDemanded(.logind)) }
            if message.member == "Unlock" { emit(.unlockDemanded) }
            if message.member == "PropertiesChanged" { readLockedHint(at: message.path) }
        }
    }

    /// The signal may echo a value of our own that is already out of date. The answer to a question comes after
    /// every value that we set before asking.
    private func readLockedHint(at path: String) {
        let wasOurs = isLocked
        read("LockedHint", of: "Session", at: path, as: "b") { [unowned self] in
            // Only a change counts: a daemon that was killed while locked leaves its hint set.
            let isChange = lastHint == ($0 == 0)
            lastHint = $0 != 0
            let isOurs = wasOurs || isLocked
            if isChange, !isOurs { emit(.lockedHintChanged($0 != 0)) }
        }
    }

    private func listInhibitors() {
        callManager("ListInhibitors", []) { [unowned self] reply in
            var found: [Inhibitor] = []
            _ = reply.inside("a", of: "(ssssuu)") {
                while let entry = reply.inside("r", of: "ssssuu", { LogindInhibitor(reply) }) {
                    if entry.blocksIdle { found.append(entry.inhibitor) }
                }
            }
            emit(.inhibitorsChanged(.logind, found))
        }
    }

    private func read(
        _ property: String, of interface: String, at path: String, as type: Unicode.Scalar,
        then use: @escaping (Int) -> Void
    ) {
        let arguments: [Argument] = [.text("\(Self.service).\(interface)"), .text(property)]
        bus.call(Self.service, path, "org.freedesktop.DBus.Properties", "Get", arguments) { reply in
            if let value = reply.inside("v", of: String(type), { reply.number(type) }) { use(value) }
        }
    }

    private func callManager(_ member: String, _ arguments: [Argument], then handler: @escaping (Message) -> Void) {
        bus.call(Self.service, Self.managerPath, Self.service + ".Manager", member, arguments, then: handler)
    }

    private func callSession(_ member: String, _ arguments: [Argument], then handler: ((Message) -> Void)? = nil) {
        if let sessionPath {
            bus.call(Self.service, sessionPath, Self.service + ".Session", member, arguments, then: handler)
        }
    }
}
