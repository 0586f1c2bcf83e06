import Control
import IdleCore
import Linux

/// The control socket: takes requests from the same user and root, and carries replies and events back.
final class ControlServer {
    private struct Peer {
        let client: Client
        let channel: Channel
        /// Nil until it has asked for something.
        var line: RequestLine?
        var isWatching = false
    }

    private static var inhibitorLimit: Int { 64 }

    private let loop: EventLoop
    private let listener: Descriptor
    private let emit: (Event) -> Void
    private let jobOf: (Process) -> JobID?
    /// Leaves descriptors for everything else, above all for starting the locker.
    private let peerLimit = max(min(Process.descriptorLimit - ControlServer.inhibitorLimit - 32, 800), 8)
    private var peers: [Peer] = []
    private var inhibitorCount = 0
    private var lastID = 0

    init(
        for display: DisplayName, on loop: EventLoop, jobOf: @escaping (Process) -> JobID?,
        emit: @escaping (Event) -> Void
    ) throws(SystemError) {
        // Any user can take an abstract name, and that must not keep the daemon from running.
        if let usual = try? Descriptor.listening(on: display.socket) {
            listener = usual
        } else {
            listener = try .listening(on: "\(display.socket)/\(Process.current.pid)-\(Clocks.sinceBoot.nanoseconds)")
        }
        self.loop = loop
        self.emit = emit
        self.jobOf = jobOf
        loop.watch(listener.number) { [self] in accept() }
    }

    func reply(to id: Int, _ reply: Reply) {
        guard let index = peers.firstIndex(where: { $0.client.id == id }) else {
            if reply == .inhibiting { emit(.clientEnded(id: id)) }
            return
        }
        let peer = peers[index]
        let reply = reply == .inhibiting ? follow(peer.client) : reply
        if case .watching = reply { peers[index].isWatching = true }
        let staysOpen = peers[index].isWatching || (peer.line?.request == .exit && reply == .done)
        peer.channel.send(reply.wireText(peer.line?.format ?? .text, pid: Process.current.pid, time: .now))
        // `--exit` returns when the socket closes, which is when the daemon has gone.
        if !staysOpen { peer.channel.closeWhenSent() }
    }

    var hasWatchers: Bool { peers.contains { $0.isWatching } }

    func broadcast(_ record: Record) {
        let (text, json) = (record.line(.text), record.line(.json))
        for peer in peers where peer.isWatching { peer.channel.send(peer.line?.format == .json ? json : text) }
    }

    private func accept() {
        guard let socket = listener.accept(), let (pid, uid) = socket.peer else { return }
        guard uid == Process.uid || uid == 0 else {
            let refusal = Reply.error(.failed, "the daemon on this display is another user's")
            _ = try? socket.send(Array(refusal.wireText(.text, pid: 0, time: .now).utf8))
            return
        }
        if peers.count >= peerLimit { (peers.first { $0.line == nil } ?? peers[0]).channel.close() }
        lastID += 1
        let client = Client(id: lastID, pid: pid, uid: uid, job: jobOf(Process(pid: pid)))
        let channel = Channel(socket, on: loop, lineLimit: RequestLine.limit, backlogLimit: 65536)
        peers.append(Peer(client: client, channel: channel))
        channel.start(
            onLine: { [self] in receive($0, from: client) },
            onClose: { [self] in peers.removeAll { $0.client.id == client.id } })
    }

    private func receive(_ text: String, from client: Client) {
        guard let index = peers.firstIndex(where: { $0.client.id == client.id }) else { return }
        let line = RequestLine(parsing: text)
        peers[index].line = line
        peers[index].channel.stopReading()
        guard let line else {
            return reply(to: client.id, .error(.badUsage, "the daemon does not understand this request"))
        }
        if line.request == .watch, peers.count(where: { $0.isWatching }) >= peerLimit * 3 / 4 {
            return reply(to: client.id, .error(.failed, "the daemon has as many watchers as it can take"))
        }
        emit(.requested(line.request, by: client))
    }

    /// The client becomes the program that it inhibits for, so it is the process that is followed, not the socket.
    private func follow(_ client: Client) -> Reply {
        guard inhibitorCount < Self.inhibitorLimit, let process = try? Descriptor(process: client.pid) else {
            emit(.clientEnded(id: client.id))
            return .error(.failed, "the daemon cannot follow this program (it follows \(Self.inhibitorLimit) at most)")
        }
        inhibitorCount += 1
        loop.watch(process.number) { [self] in
            guard awaitReady(process.number, within: .zero) else { return }
            loop.forget(process.number)
            inhibitorCount -= 1
            emit(.clientEnded(id: client.id))
        }
        return .inhibiting
    }
}

extension Timestamp {
    static var now: Timestamp { Timestamp(millisecondsSince1970: Clocks.since1970.wholeMilliseconds) }
}
