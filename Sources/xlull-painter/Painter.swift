import CX11
import Control
import Desktop
import IdleCore
import Linux

/// Shows the overlays that come over a socket, and keeps them drawn.
final class Painter {
    private struct Countdown {
        let windows: BannerWindows
        let end: Instant
    }

    /// The longest line that the daemon sends is far shorter.
    private static let lineLimit = 65536

    private let connection: XConnection
    private let loop: EventLoop
    private let alarm: Alarm
    private let channel: Channel
    private let typesetter: Typesetter
    private let captions: Captions
    private let strips: WarningStrips
    private var countdown: Countdown?
    private var message: BannerWindows?
    private var isWanted = true

    init(_ connection: XConnection, serving socket: Descriptor) throws(SystemError) {
        self.connection = connection
        loop = try EventLoop()
        alarm = try Alarm(on: loop)
        channel = Channel(socket, on: loop, lineLimit: Self.lineLimit, backlogLimit: Self.lineLimit)
        typesetter = Typesetter(connection)
        captions = Captions(connection, typesetter)
        strips = WarningStrips(connection, typesetter)
    }

    func run() {
        let displayWatch = loop.watch(connection.descriptor)
        defer { withExtendedLifetime(displayWatch) {} }
        channel.start(
            onLine: { [unowned self] in if let overlay = Overlay(line: $0) { show(overlay) } },
            onClose: { [unowned self] in isWanted = false })
        while isWanted, !connection.isLost {
            let nextCount = Instant.earliest(countDown(), strips.deadline)
            // Drawing waits for replies, and that can queue more events.
            repeat {
                while let event = connection.nextEvent() { notice(event) }
            } while captions.drawStale() || strips.drawStale()
            alarm.set(to: Instant.earliest(nextCount, captions.deadline)?.sinceBoot)
            if !connection.isLost { loop.turn() }
        }
    }

    private func show(_ overlay: Overlay) {
        switch overlay {
        case .caption(let cover, let window, let text):
            captions.set(text, on: cover, over: window)
        case .windowWarning(let warning):
            strips.add(warning)
        case .banner(let end):
            countdown = Countdown(windows: BannerWindows(.warning, connection, typesetter), end: end)
        case .message(.alarm(let text)):
            message = BannerWindows(.alarm, connection, typesetter)
            message?.show(text + " Click to dismiss.")
        case .message(.failedClosed(let cause)):
            message = BannerWindows(.shieldNotice, connection, typesetter)
            message?.show(
                """
                The screen stays shut, because \(cause).

                Press a key to try again. Or go to a console with Ctrl+Alt+F3, log in, and run:
                DISPLAY=\(Process.variable("DISPLAY") ?? ":0") xlull --unlock
                """)
        }
    }

    /// Returns when the number next changes.
    private func countDown() -> Instant? {
        guard let countdown else { return nil }
        let left = SecondsLeft(until: countdown.end)
        countdown.windows.show("Locking in \(left.count) s. Move the mouse or press a key to stay.")
        return left.nextChange
    }

    private func notice(_ event: XEvent) {
        captions.notice(event)
        strips.notice(event)
        countdown?.windows.notice(event)
        message?.notice(event)
        // Only a message's windows take clicks.
        if event.type == ButtonRelease { channel.send(Overlay.dismissal + "\n") }
    }
}
