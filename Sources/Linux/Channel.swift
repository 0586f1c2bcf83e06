/// Reads lines from a socket and writes text to it, without ever blocking on the peer.
package final class Channel {
    private var socket: Descriptor?
    private let loop: EventLoop
    private var watch: EventLoop.Watch?
    private let lineLimit: Int
    private let backlogLimit: Int
    private var inbox: [UInt8] = []
    private var outbox: [UInt8] = []
    private var isReading = true
    private var closesWhenSent = false
    private var onLine: (String) -> Void = { _ in }
    private var onClose: () -> Void = {}

    /// A peer that sends a longer line, or lets more than `backlogLimit` bytes wait unread, is dropped.
    package init(_ socket: Descriptor, on loop: EventLoop, lineLimit: Int, backlogLimit: Int) {
        self.socket = socket
        self.loop = loop
        self.lineLimit = lineLimit
        self.backlogLimit = backlogLimit
    }

    package func start(onLine: @escaping (String) -> Void, onClose: @escaping () -> Void) {
        guard let socket else { return }
        self.onLine = onLine
        self.onClose = onClose
        watch = loop.watch(socket) { [weak self] in
            guard let self else { return }
            flush()
            if isReading { receive() } else if isHungUp { close() }
        }
        // The first line is usually there already.
        receive()
    }

    package func send(_ text: String) {
        guard outbox.count <= backlogLimit else { return close() }
        outbox += Array(text.utf8)
        flush()
    }

    /// Stops reading from the peer. A peer that has shut down only its sending side still receives what is sent.
    package func stopReading() {
        isReading = false
        inbox = []
        flush()
    }

    package func closeWhenSent() {
        closesWhenSent = true
        stopReading()
    }

    package func close() {
        guard socket != nil else { return }
        watch = nil
        socket = nil
        isReading = false
        withExtendedLifetime(self, onClose)
    }

    private var isHungUp: Bool { awaitHangUp(socket?.number ?? -1) }

    /// Reads what has arrived, without waiting for the loop's next turn.
    package func receive() {
        guard isReading, let socket else { return }
        do {
            let bytes = try socket.read()
            guard !bytes.isEmpty else { return close() }
            inbox += bytes
        } catch {
            return error.wouldBlock ? () : close()
        }
        while isReading, let end = inbox.firstIndex(of: UInt8(ascii: "\n")) {
            let line = String(decoding: inbox[..<end], as: UTF8.self)
            inbox.removeFirst(end + 1)
            onLine(line)
        }
        if inbox.count >= lineLimit { close() }
    }

    private func flush() {
        guard let socket else { return }
        if !outbox.isEmpty {
            do { outbox = Array(outbox.dropFirst(try socket.send(outbox))) } catch {
                if !error.wouldBlock { return close() }
            }
        }
        if outbox.isEmpty, closesWhenSent { return close() }
        watch?.setInterest(reading: isReading, writing: !outbox.isEmpty)
    }
}
