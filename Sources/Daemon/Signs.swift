import Control
import Desktop
import IdleCore
import Linux

/// Keeps a painter running while there is a caption, a banner or a message to show.
final class Signs {
    private let loop: EventLoop
    private var painter: Channel?
    private var hasBanner = false
    private var hasMessage = false
    /// The painter starts after the orders are carried out, so that it never comes before the locker.
    private var waiting = ""

    init(on loop: EventLoop) {
        self.loop = loop
    }

    func show(_ sign: Sign) {
        if case .banner(let end) = sign { hasBanner = end != nil }
        if case .message(let text) = sign { hasMessage = text != nil }
        waiting += sign.line
    }

    func flush(hasCovers: Bool) {
        defer { waiting = "" }
        guard hasBanner || hasMessage || hasCovers else { return painter?.close() ?? () }
        guard !waiting.isEmpty else { return }
        if painter == nil { start() }
        painter?.send(waiting)
    }

    private func start() {
        do {
            let (ours, theirs) = try Descriptor.socketPair()
            // This is the running binary, even after an upgrade has replaced the file.
            _ = try Children.start(
                "/proc/self/exe", arguments: [Painter.processName], environment: Process.environment, handing: theirs)
            let channel = Channel(ours, on: loop, lineLimit: 64, backlogLimit: 4 << 20)
            painter = channel
            // All that the painter ever says is that the message was clicked away.
            channel.start(onLine: { [self] _ in show(.message(nil)) }, onClose: { [self] in painter = nil })
        } catch {
            complain("no text can be shown: \(error.text)")
        }
    }
}
