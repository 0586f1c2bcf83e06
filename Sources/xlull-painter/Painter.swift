import CX11
import Control
import Desktop
import IdleCore
import Linux

/// Shows the overlays that come over a socket, and keeps them drawn.
final class Painter {
    /// The limit on the length of a line, in bytes. The daemon's longest line is far shorter.
    private static let lineLimit = 65536

    private let connection: XConnection
    private let loop: EventLoop
    private let alarm: Alarm
    private let channel: Channel
    private let typesetter: Typesetter
    private let captions: Captions
    private let strips: WarningStrips
    private var banner: BannerWindows?
    /// The countdown that the banner shows, if there is one.
    private var countdown: LockCountdown?
    private var siteNotice = ""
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
        case .notice(let text):
            siteNotice = text
        case .caption(let cover, let window, let caption):
            captions.set(Sign(caption, notice: siteNotice), on: cover, over: window)
        case .windowWarning(let warning):
            strips.add(warning, notice: siteNotice)
        case .banner(let new):
            banner = BannerWindows(.warning, connection, typesetter)
            countdown = new
        case .message(let message):
            let kind: BannerWindows.Kind = if case .failedClosed = message { .shieldNotice } else { .alarm }
            banner = BannerWindows(kind, connection, typesetter)
            banner?.show(Sign(message, notice: siteNotice))
        case .switched(let isEnabled, let end):
            banner = BannerWindows(.switchWord, connection, typesetter)
            banner?.show(.switched(isEnabled: isEnabled, until: end))
        }
    }

    /// Updates the banner's countdown. Returns the time at which its text next changes, or nil if it does not change
    /// again.
    private func countDown() -> Instant? {
        guard let countdown else { return nil }
        if let hidingAt = countdown.hidingAt, .now < hidingAt {
            let left = SecondsLeft(until: hidingAt)
            banner?.show(.hidingWindows(in: left, closing: countdown.closes, notice: siteNotice))
            return left.nextChange ?? hidingAt
        }
        let left = SecondsLeft(until: countdown.endingAt)
        banner?.show(.ending(countdown, in: left, notice: siteNotice))
        return left.nextChange
    }

    private func notice(_ event: XEvent) {
        captions.notice(event)
        strips.notice(event)
        banner?.notice(event)
        // Only a message's windows take clicks.
        if event.type == ButtonRelease { channel.send(Overlay.dismissal + "\n") }
    }
}
