import Control
import Desktop
import IdleCore
import Linux

/// The control socket: takes requests from the same user and root, and carries replies and events back.
final class ControlServer {
    private struct Peer {
        let client: Client
        let channel: Channel
        /// The peer's request, or nil if the peer has not sent a valid one yet.
        var line: RequestLine?
        var isWatching = false
        /// The text that was last sent to a status bar, or nil if the peer is not a status bar.
        var barText: String?

        /// True if the peer is the daemon's partner: the other process of an xautolock and xss-lock pair.
        var isPartner = false
        var knownPause = Enablement.enabled

        var staysConnected: Bool { isWatching || barText != nil || isPartner }
        var format: OutputFormat { line?.format ?? .text }
    }

    private static let inhibitorLimit = 64
    private static let mostPeers = 800
    private static let mostRecent = 10
    /// The number of descriptors that clients may not use up. They are kept for inhibitors, and above all for starting
    /// the locker.
    private static let descriptorReserve = inhibitorLimit + 32
    /// The number of bytes that a watcher may leave unread before it is disconnected.
    private static let backlogLimit = 65536

    /// The wait before a failed `accept` is retried. A timer is needed, because no event says that descriptors are
    /// available again.
    private static let acceptRetryDelay: Duration = .milliseconds(500)

    /// When to retry a failed `accept`, or nil if no retry is due.
    private(set) var deadline: Instant?
    private let loop: EventLoop
    private let listener: Descriptor
    private let jobs: Jobs
    private let inbox: Inbox
    private let peerLimit: Int
    private var listenerWatch: EventLoop.Watch?
    /// The connected clients, from the oldest to the newest.
    private var peers: [Peer] = []
    /// The processes that hold an inhibitor through `--inhibit`, by client id.
    private var inhibitingProcesses: [Int: (pid: Int, request: Request?, watch: EventLoop.Watch)] = [:]
    private var lastID = 0
    /// The most recent notices, for `--status`.
    private var recent: [Record] = []

    init(for display: DisplayName, on loop: EventLoop, jobs: Jobs, inbox: Inbox) throws(SystemError) {
        // Any user can bind a name in the abstract namespace. If the usual name is taken, the daemon listens on a
        // unique one, so that another user cannot keep it from running.
        if let usual = try? Descriptor.listening(on: display.socket) {
            listener = usual
        } else {
            listener = try .listening(on: "\(display.socket)/\(Process.current.pid)-\(Clocks.sinceBoot.nanoseconds)")
        }
        self.loop = loop
        self.jobs = jobs
        self.inbox = inbox
        // A new descriptor gets the lowest free number, so the listener's number shows how many descriptors are in use.
        let free = Process.descriptorLimit - Int(listener.number) - 1
        peerLimit = max(min(free - min(Self.descriptorReserve, free / 2), Self.mostPeers), 1)
        listenerWatch = loop.watch(listener, trigger: .edge) { [weak self] in self?.acceptWaiting() }
    }

    var hasBars: Bool { peers.contains { $0.barText != nil } }

    func reply(to id: Int, _ reply: Reply, isExiting: Bool = false) {
        guard let index = peers.firstIndex(where: { $0.client.id == id }) else {
            let isOver = reply == .joined || (reply == .inhibiting && inhibitingProcesses[id] == nil)
            if isOver { inbox.post(.clientEnded(id: id)) }
            return
        }
        if case .watching = reply { peers[index].isWatching = true }
        if reply == .feedingBar { peers[index].barText = "" }
        if reply == .joined { peers[index].isPartner = true }
        let peer = peers[index]
        let reply = reply == .inhibiting ? follow(peer.client, asking: peer.line?.request) : reply
        // The socket of an `--exit` client is left open. That client returns when the socket closes, and so only once
        // the daemon has exited.
        let awaitsExit = reply == .done && isExiting
        if awaitsExit, peer.line?.request == .exit { dismissPartner() }
        peer.channel.send(reply.wireText(peer.format, pid: Process.current.pid, time: .now, recent: recent))
        if !peer.staysConnected, !awaitsExit { peer.channel.closeWhenSent() }
    }

    func broadcast(_ record: Record) {
        guard peers.contains(where: { $0.isWatching }) else { return }
        let text = record.line(.text)
        let json = record.line(.json)
        for peer in peers where peer.isWatching { peer.channel.send(peer.format == .json ? json : text) }
    }

    func remember(_ record: Record) {
        if recent.count == Self.mostRecent { recent.removeFirst() }
        recent.append(record)
    }

    func tellPartner(of pause: Enablement) {
        guard let index = peers.firstIndex(where: { $0.isPartner }), peers[index].knownPause != pause else { return }
        peers[index].knownPause = pause
        peers[index].channel.send(pause.line)
    }

    func dismissPartner() {
        guard let channel = peers.first(where: { $0.isPartner })?.channel else { return }
        channel.send(RequestLine.dismissal)
        channel.closeWhenSent()
    }

    func showOnBars(_ text: String) {
        let stale = peers.indices.filter { peers[$0].barText != nil && peers[$0].barText != text }
        for index in stale { peers[index].barText = text }
        // The channels are collected first, because sending can remove a peer from `peers`.
        for channel in stale.map({ peers[$0].channel }) { channel.send(text + "\n") }
    }

    /// Accepts the pending connections. A peer that has sent a request is never dropped to make room, so at the limit a
    /// new client waits in the listener's queue.
    func acceptWaiting() {
        deadline = nil
        for _ in 0..<Self.mostPeers {
            guard awaitReady(listener.number, within: .zero) else { return }
            guard peers.count < peerLimit || dropSilentPeer() else { return }
            do {
                if let socket = try listener.accept() { admit(socket) }
            } catch {
                if dropSilentPeer() { continue }
                deadline = .now + Self.acceptRetryDelay
                return
            }
        }
        // A flood of connections must not starve the event loop, so the rest are accepted in a later turn.
        listenerWatch?.rearm()
    }

    /// Drops peers that have sent no request, oldest first, until there is room for a new peer. Returns false if there
    /// are not enough of them.
    private func dropSilentPeer() -> Bool {
        guard let silent = peers.first(where: { $0.line == nil }) else { return false }
        // The peer's request may have just arrived, in which case the peer is kept.
        silent.channel.receive()
        peers.first { $0.client == silent.client && $0.line == nil }?.channel.close()
        return peers.count < peerLimit || dropSilentPeer()
    }

    private func admit(_ socket: Descriptor) {
        guard let (pid, uid) = socket.peer else { return }
        guard uid == Process.uid || uid == 0 else {
            let refusal = Reply.error(.failed, Failure.anotherUsersDaemon.text)
            _ = try? socket.send(Array(refusal.wireText(.text, pid: 0, time: .now).utf8))
            return
        }
        lastID += 1
        let process = Process(pid: pid)
        let client = Client(
            id: lastID, pid: pid, uid: uid, job: jobs.job(of: process), hasTerminal: process.printsToTerminal)
        let channel = Channel(socket, on: loop, lineLimit: RequestLine.limit, backlogLimit: Self.backlogLimit)
        peers.append(Peer(client: client, channel: channel))
        channel.start(
            onLine: { [weak self] in self?.receive($0, from: client) },
            onClose: { [weak self] in self?.forget(client) })
    }

    private func forget(_ client: Client) {
        if peers.contains(where: { $0.client == client && $0.isPartner }) { inbox.post(.clientEnded(id: client.id)) }
        peers.removeAll { $0.client.id == client.id }
        // A client may be waiting in the listener's queue for the place that has become free.
        listenerWatch?.rearm()
    }

    private func receive(_ text: String, from client: Client) {
        guard let index = peers.firstIndex(where: { $0.client.id == client.id }) else { return }
        let line = RequestLine(parsing: text)
        peers[index].line = line
        let channel = peers[index].channel
        channel.stopReading()
        guard let line else {
            return reply(to: client.id, .error(.badUsage, "the daemon does not understand this request"))
        }
        // Watchers and status bars stay connected, so a quarter of the places are reserved for short requests.
        if line.request.isEndless, peers.count(where: { $0.line?.request.isEndless == true }) > peerLimit * 3 / 4 {
            return reply(to: client.id, .error(.failed, "the daemon has as many watchers as it can take"))
        }
        inbox.post(.requested(line.request, by: client))
    }

    /// Watches an inhibiting client's process until it exits. The client replaces itself (exec) with the program that
    /// it inhibits for, so the inhibitor lasts as long as the process, not the socket.
    private func follow(_ client: Client, asking request: Request?) -> Reply {
        let limit = min(Self.inhibitorLimit, peerLimit / 2)
        guard inhibitingProcesses.count < limit, let process = try? ProcessHandle(pid: client.pid) else {
            inbox.post(.clientEnded(id: client.id))
            return .error(.failed, "the daemon cannot follow this program (it follows \(limit) at most)")
        }
        let watch = process.watch(on: loop) { [weak self] in
            self?.inhibitingProcesses[client.id] = nil
            self?.inbox.post(.clientEnded(id: client.id))
        }
        inhibitingProcesses[client.id] = (client.pid, request, watch)
        return .inhibiting
    }

    func write(to notes: inout Notes) {
        for case (let pid, .inhibit(let name, let reason), _) in inhibitingProcesses.values {
            notes.add("inhibit", pid, name, reason)
        }
    }

    /// Restores a dead daemon's inhibitors. Each is posted as a new request, so that the policy is applied to it again.
    func resume(from notes: Notes) {
        for var row in notes.all("inhibit") {
            guard let pid: Int32 = row.take(), let name: String = row.take() else { continue }
            lastID += 1
            let client = Client(id: lastID, pid: Int(pid), uid: Process.uid)
            let request = Request.inhibit(name: name, reason: row.take() ?? "")
            if follow(client, asking: request) == .inhibiting { inbox.post(.requested(request, by: client)) }
        }
    }
}

extension Request {
    fileprivate var isEndless: Bool { self == .watch || self == .bar }
}

extension Timestamp {
    static var now: Timestamp { Timestamp(millisecondsSince1970: Clocks.since1970.wholeMilliseconds) }
}
