import IdleCore
import Linux

/// Serves `org.freedesktop.ScreenSaver` on the session bus. Through it, browsers and players inhibit the lock, desktops
/// ask for a lock, and password managers learn of a lock. None of its methods unlocks.
package final class ScreenSaverService {
    private typealias Interface = ScreenSaverInterface

    private static let loss = "programs can neither inhibit nor hear of a lock through \(Interface.name)"
    private static let absence = "there is no session bus: \(loss)"
    /// The limit on calls that wait for the bus to identify their caller, and also on calls that wait for the core.
    private static let mostWaiting = 256
    /// The reply of `RequestName` if another connection owns the name and xlull has been queued.
    private static let inQueue = 2

    private let bus: BusConnection
    private let inhibitors: BusInhibitors
    private let jobOf: (Process) -> JobID?
    private let displayOf: (Process) -> String?
    private let emit: (Event) -> Void
    private let complain: (String) -> Void
    private var wantsName = false
    private var hasName = false
    /// When the screensaver became active, on a clock that includes sleep, or nil if it is not active.
    private var activeSince: Duration?
    /// The method calls that await the core's reply, by client id.
    private var unanswered: [Int: Message] = [:]
    private var lastClientID = 0
    private var unnamedCallers = 0

    /// `jobOf` and `displayOf` tell which job a process belongs to, and on which display it was started.
    package init?(
        on loop: EventLoop, jobOf: @escaping (Process) -> JobID?, displayOf: @escaping (Process) -> String?,
        isElsewhere: @escaping (Process) -> Bool, emit: @escaping (Event) -> Void,
        complain: @escaping (String) -> Void
    ) {
        do { bus = try BusConnection(.session, on: loop) } catch {
            complain("\(error.name) is not installed: \(Self.loss)")
            return nil
        }
        inhibitors = BusInhibitors(on: bus, isElsewhere: isElsewhere, emit: emit)
        self.jobOf = jobOf
        self.displayOf = displayOf
        self.emit = emit
        self.complain = complain
        bus.onMessage = { [unowned self] in $0.kind == .call ? serve($0) : notice($0) }
        if !bus.isOpen { complain(Self.absence) }
        bus.stayJoined { [unowned self] in
            if wantsName { claimName(true) }
        } onLost: { [unowned self] in
            unanswered = [:]
            unnamedCallers = 0
            setHasName(false)
            complain("the session bus has gone; until it is back, \(Self.loss)")
        }
    }

    /// Describes who owns the service's name, without claiming it. The caller must keep the returned connection alive
    /// until `say` has been called.
    package static func describe(on loop: EventLoop, then say: @escaping (String) -> Void) -> BusConnection? {
        do {
            let bus = try BusConnection(.session, on: loop)
            if !bus.isOpen { say(absence) }
            bus.findProcess(behind: Interface.name) { process in
                let owner = process.map { "\($0.name) (pid \($0.pid))" } ?? "nobody yet"
                say("yes; \(Interface.name) is served by \(owner)")
            }
            return bus
        } catch {
            say("\(error.name) is not installed: \(loss)")
            return nil
        }
    }

    package func write(to notes: inout Notes) {
        inhibitors.write(to: &notes)
    }

    package func resume(from notes: Notes) {
        inhibitors.resume(from: notes)
    }

    // MARK: Orders

    package func claimName(_ isWanted: Bool) {
        wantsName = isWanted
        guard isWanted else { return bus.callBus("ReleaseName", [.text(Interface.name)]) }
        // With no flags, the request is queued, and xlull gets the name if its owner leaves.
        bus.callBus("RequestName", [.text(Interface.name), .number(0)]) { [complain] reply in
            if reply.number("u") == Self.inQueue {
                complain("another program owns \(Interface.name): inhibitors sent to it do not reach xlull")
            }
        }
    }

    package func setActive(_ isActive: Bool) {
        activeSince = isActive ? Clocks.sinceBoot : nil
        announce()
    }

    package func reply(to client: Int, _ reply: Reply) {
        guard let call = unanswered.removeValue(forKey: client) else { return }
        switch reply {
        case .status(let status): bus.reply(to: call, [.seconds(status.idle)])
        case .error where call.member == "SetActive": bus.reply(to: call, [.flag(false)])
        case _ where call.member == "SetActive": bus.reply(to: call, [.flag(true)])
        case .error(_, let text): bus.refuse(call, as: "Failed", text)
        case .done, .remark, .settings, .feedingBar, .joined, .switched, .watching, .inhibiting: bus.reply(to: call, [])
        }
    }

    private func announce() {
        guard hasName else { return }
        for path in Interface.paths { bus.signal(path, Interface.name, "ActiveChanged", [.flag(activeSince != nil)]) }
    }

    // MARK: Signals

    private func notice(_ signal: Message) {
        guard signal.sender == BusConnection.busName else { return inhibitors.judgeRelay() }
        if let change = signal.ownerChange() {
            if change.newOwner.isEmpty { inhibitors.clientLeft(change.name) }
        } else if signal.text() == Interface.name {
            setHasName(signal.member == "NameAcquired")
        }
    }

    private func setHasName(_ hasName: Bool) {
        self.hasName = hasName
        // Without the name the inhibitors would never end, because clients send `UnInhibit` to the name's next owner.
        if !hasName { inhibitors.releaseAll() }
        if activeSince != nil { announce() }
        emit(.serviceChanged(isServing: hasName))
    }

    // MARK: Calls

    private func serve(_ call: Message) {
        if call.member == "Introspect", let description = Interface.introspection(of: call.path) {
            return bus.reply(to: call, [.text(description)])
        }
        guard Interface.paths.contains(call.path) else {
            return bus.refuse(call, as: "UnknownObject", "there is no such object")
        }
        switch call.member {
        case "Lock": ask(for: .lock, call)
        case "SetActive": serveSetActive(call)
        case "GetActive": bus.reply(to: call, [.flag(activeSince != nil)])
        case "GetActiveTime": bus.reply(to: call, [.seconds(activeSince.map { Clocks.sinceBoot - $0 } ?? .zero)])
        case "GetSessionIdleTime": ask(for: .status, call)
        case "SimulateUserActivity": serveHeartbeat(call)
        case "Inhibit": inhibitors.inhibit(call)
        case "UnInhibit": inhibitors.uninhibit(call)
        default: bus.refuse(call, as: "UnknownMethod", "xlull has no such method")
        }
    }

    private func serveSetActive(_ call: Message) {
        switch call.number("b") {
        case nil: bus.refuse(call, as: "InvalidArgs", "SetActive takes a boolean")
        case 0: bus.reply(to: call, [.flag(false)])
        default: ask(for: .lock, call)
        }
    }

    private func serveHeartbeat(_ call: Message) {
        // At the limit this call is answered but not reported, because the waiting calls will be reported anyway.
        guard unnamedCallers < Self.mostWaiting else { return bus.reply(to: call, []) }
        findCaller(of: call) { [unowned self] caller in
            emit(.heartbeat(from: caller.map { $0.name }.flatMap { $0.isEmpty ? nil : $0 }))
            bus.reply(to: call, [])
        }
    }

    private func ask(for request: Request, _ call: Message) {
        // The limit is counted for each method, so that a flood of other calls never makes a request to lock fail.
        guard unanswered.values.count(where: { $0.member == call.member }) < Self.mostWaiting else {
            return bus.refuse(call, as: "LimitsExceeded", "\(Self.mostWaiting) such calls are waiting already")
        }
        lastClientID -= 1
        let id = lastClientID
        unanswered[id] = call
        findCaller(of: call) { [unowned self] caller in
            let client = Client(id: id, pid: caller?.pid ?? 0, uid: Process.uid, job: caller.flatMap(jobOf))
            let display = caller.flatMap(displayOf)
            guard request == .lock, hasName, display != displayOf(.current) else {
                return emit(.requested(request, by: client))
            }
            passLockOn(from: client, on: display)
        }
    }

    /// Forwards a request to lock to the daemon of the caller's display. Two displays can share a bus, and the second
    /// display's daemon is then queued for the name. If the caller's display is unknown, all displays are locked.
    private func passLockOn(from client: Client, on display: String?) {
        bus.callBus("ListQueuedOwners", [.text(Interface.name)]) { [unowned self] reply in
            gather(Array(reply.texts(limit: Self.mostWaiting).dropFirst())) { peer, answer in
                bus.findProcess(behind: peer) { [displayOf] in
                    answer(display == nil || $0.flatMap(displayOf) == display ? [peer] : [])
                }
            } then: { [unowned self] (peers: [String]) in
                let isOursToo = display == nil || peers.isEmpty
                if isOursToo { emit(.requested(.lock, by: client)) }
                for peer in peers {
                    bus.call(peer, Interface.paths[0], Interface.name, "Lock") { [unowned self] answer in
                        guard !isOursToo else { return }
                        self.reply(to: client.id, answer.kind == .reply ? .done : .error(.failed, answer.text() ?? ""))
                    }
                }
            }
        }
    }

    /// Looks up the process that made a call. `handler` gets nil if the caller has left the bus, as a caller that wants
    /// no reply may have done.
    private func findCaller(of call: Message, then handler: @escaping (Process?) -> Void) {
        unnamedCallers += 1
        bus.findProcess(behind: call.sender) { [unowned self] caller in
            unnamedCallers -= 1
            handler(caller)
        }
    }
}

extension Argument {
    fileprivate static func seconds(_ duration: Duration) -> Argument {
        .number(UInt32(clamping: duration.components.seconds))
    }
}
