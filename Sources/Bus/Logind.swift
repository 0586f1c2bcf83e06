import IdleCore
import Linux

/// systemd-logind or elogind: sleep, the session's lock signals and hints, and idle inhibitors.
package final class Logind {
    private static let service = BusConnection.logind
    private static let managerPath = BusConnection.managerPath
    private static let loss = "no lock before sleep (it comes on waking), and no loginctl lock-session"
    private static let sessionsLoss = "no loginctl lock-session, lock-on-switch, hints or log-off"
    /// logind's default limit on delaying sleep, which is assumed until logind has reported its actual limit.
    private static let usualDelayLimit: Duration = .seconds(5)
    /// A cap on logind's limit, because a limit of "infinity" must not keep a closed laptop awake.
    private static let longestDelayLimit: Duration = .seconds(60)

    private let bus: BusConnection
    private let choice: SessionChoice
    private let emit: (Event) -> Void
    private let complain: (String) -> Void
    /// The unique name of logind's connection. Signals are checked against it, because any client can send a signal
    /// with logind's path and member, but cannot forge the sender.
    private var owner: String?
    private var sessionPath: String?
    private var delayLimit = Logind.usualDelayLimit
    private var sleepDelay: Descriptor? {
        didSet { onSleepDelay(sleepDelay) }
    }
    private var wantsSleepDelay = false
    private var isLocked = false
    /// The value that xlull wants for IdleHint, or nil if this process only observes the session.
    private var isIdle: Bool?
    /// The value of LockedHint when it was last read.
    private var lastHint: Bool?
    private var isInFront = true
    /// True between logind's `PrepareForSleep(true)` and `PrepareForSleep(false)`.
    private var isSleeping = false

    /// Called with the descriptor that delays sleep, and with nil when sleep may go ahead.
    package var onSleepDelay: (Descriptor?) -> Void = { _ in }

    package var hasSession: Bool { sessionPath != nil }
    /// True while a call is unanswered. The process should not exit until then, because logind asks the bus who the
    /// caller is, and refuses a caller that has exited meanwhile.
    package var awaitsReplies: Bool { bus.awaitsReplies }

    package init?(
        session choice: SessionChoice, on loop: EventLoop, emit: @escaping (Event) -> Void,
        complain: @escaping (String) -> Void
    ) {
        do { bus = try BusConnection(.system, on: loop) } catch {
            complain("\(error.name) is not installed: \(Self.loss)")
            return nil
        }
        self.choice = choice
        self.emit = emit
        self.complain = complain
        bus.onMessage = { [unowned self] in receive($0) }
        if !bus.isOpen { complain("there is no system bus: \(Self.loss)") }
        bus.stayJoined { [unowned self] in
            subscribe()
        } onLost: { [unowned self] in
            forget()
            complain("the system bus has gone; until it is back, \(Self.loss)")
        }
    }

    private func subscribe() {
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
        bus.callManager("Inhibit", [.text("sleep"), .text("xlull"), .text("Lock the screen first"), .text("delay")]) {
            [unowned self] reply in
            guard let number = reply.number("h") else {
                guard reply.errorName != Self.service + ".OperationInProgress" else { return }
                return complain(
                    "logind will not delay sleep (\(reply.errorName ?? "no reply")): the lock may come only on waking")
            }
            // The descriptor is copied, because the message owns it and will close it.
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

    /// Asks logind whether the sleep has ended, because logind does not always announce the end of a hibernation.
    package func askWhetherSleepIsOver() {
        bus.getProperty("PreparingForSleep", of: "Manager", at: Self.managerPath) { [unowned self] reply in
            if reply.variantNumber("b") != 1 { assumeSleepIsOver() }
        }
    }

    package func assumeSleepIsOver() {
        if isSleeping { prepareForSleep(false) }
    }

    /// Asks logind to terminate the session. Returns false if there is no session to end.
    package func endSession() -> Bool {
        callSession("Terminate", []) { [unowned self] reply in
            if let error = reply.errorName { complain("logind did not end the session: \(error)") }
        }
        return hasSession
    }

    private func findSession() {
        SessionSearch(choice: choice, bus: bus) { [unowned self] in connect(to: $0, sessionPath: $1) }.start()
    }

    private func connect(to sender: String, sessionPath: String?) {
        guard sender != BusConnection.busName else { return complain("logind is not running: \(Self.loss)") }
        owner = sender
        self.sessionPath = sessionPath
        if let sessionPath {
            bus.subscribe(to: "sender='\(Self.service)',path='\(sessionPath)'")
            bus.getProperty("Display", of: "Session", at: sessionPath) { [emit] reply in
                if reply.variantText() == "" { emit(.sessionMayBeShared) }
            }
            readSession()
            if isLocked { setLockedHint(true) }
            if let isIdle { setIdleHint(isIdle) }
        } else {
            complain("logind has no session for this display (see --session): \(Self.sessionsLoss)")
        }
        bus.getProperty("InhibitDelayMaxUSec", of: "Manager", at: Self.managerPath) { [unowned self] reply in
            if let limit = reply.variantNumber("t") { delayLimit = min(.microseconds(limit), Self.longestDelayLimit) }
        }
        // A sleep may have been announced after one daemon died and before its successor subscribed.
        bus.getProperty("PreparingForSleep", of: "Manager", at: Self.managerPath) { [unowned self] reply in
            if reply.variantNumber("b") == 1, !isSleeping { prepareForSleep(true) }
        }
        holdSleep(wantsSleepDelay)
        listInhibitors()
    }

    private func forget() {
        if let sessionPath { bus.subscribe(to: "sender='\(Self.service)',path='\(sessionPath)'", false) }
        owner = nil
        sessionPath = nil
        sleepDelay = nil
        lastHint = nil
        isSleeping = false
        emit(.inhibitorsChanged(.logind, []))
        // A logind that has gone will never announce the end of a sleep that it began.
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
            if message.member == "PrepareForSleep", let isStarting = message.number("b") {
                prepareForSleep(isStarting != 0)
            }
        } else if message.sender == owner, message.path == sessionPath {
            if message.member == "Lock" { emit(.lockDemanded(.logind)) }
            if message.member == "Unlock" { emit(.unlockDemanded) }
            if message.member == "PropertiesChanged" { readSession() }
        }
    }

    private func prepareForSleep(_ isStarting: Bool) {
        isSleeping = isStarting
        guard !isStarting else { return emit(.sleepAnnounced(limit: delayLimit)) }
        emit(.resumed(slept: .zero))
        // The delay is requested again here. The clocks show the wake earlier, but logind refuses a new delay until it
        // has announced the end of the sleep.
        holdSleep(wantsSleepDelay)
        readSession()
    }

    /// Reads the session's Active and LockedHint properties. The values in `PropertiesChanged` are not used, because
    /// the signal may echo an outdated value that xlull set itself. A reply reflects every value that xlull set before
    /// asking.
    private func readSession() {
        guard let sessionPath else { return }
        // The kernel changes to a console of its own during a sleep, which must not count as a switch of session.
        let wasSleeping = isSleeping
        bus.getProperty("Active", of: "Session", at: sessionPath) { [unowned self] reply in
            guard let isActive = reply.variantNumber("b").map({ $0 != 0 }), !wasSleeping, !isSleeping else { return }
            if isActive != isInFront { emit(.sessionSwitched(isInFront: isActive)) }
            isInFront = isActive
        }
        let wasOurs = isLocked
        bus.getProperty("LockedHint", of: "Session", at: sessionPath) { [unowned self] reply in
            guard let isSet = reply.variantNumber("b").map({ $0 != 0 }) else { return }
            defer { lastHint = isSet }
            guard !wasOurs, !isLocked, isSet != (lastHint ?? false) else { return }
            emit(lastHint == nil ? .lockedHintFound : .lockedHintChanged(isSet))
        }
    }

    private func listInhibitors() {
        bus.callManager("ListInhibitors") { [unowned self] reply in
            var found: [Inhibitor] = []
            _ = reply.inside("a", of: "(ssssuu)") {
                while let entry = reply.inside("r", of: "ssssuu", { LogindInhibitor(reply) }) {
                    if entry.blocksIdle { found.append(entry.inhibitor) }
                }
            }
            emit(.inhibitorsChanged(.logind, found))
        }
    }

    private func callSession(
        _ member: String, _ arguments: [Argument], then handler: @escaping (Message) -> Void = { _ in }
    ) {
        if let sessionPath {
            bus.call(Self.service, sessionPath, Self.service + ".Session", member, arguments, then: handler)
        }
    }
}
