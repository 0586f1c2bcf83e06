import CX11
import IdleCore
import Linux

/// Makes GNOME's compositor read a window again, shortly after its cover has come or gone.
///
/// Mutter can miss the second of two changes to the same area that come within one frame, if the window's program is
/// drawing at that moment. It then shows the first until the area changes again, so a window whose cover has gone may
/// stay blank. Copying the window onto itself counts as a change, and alters no pixel.
final class Repaints {
    /// Long enough for the window's program to have drawn, and for the compositor to have shown a frame.
    private static let delay: Duration = .milliseconds(250)

    private let connection: XConnection
    private var dueTimes: [WindowID: Instant] = [:]

    init(_ connection: XConnection) {
        self.connection = connection
    }

    var deadline: Instant? { dueTimes.values.min() }

    func schedule(_ changed: [WindowID]) {
        guard connection.hasMetMutter else { return }
        let due = Instant.now + Self.delay
        for window in changed { dueTimes[window] = due }
    }

    func finishIfDue() {
        let now = Instant.now
        guard now.hasReached(deadline), !connection.isStalled else { return }
        let windows = dueTimes.filter { $0.value <= now }.map { $0.key }
        let parents = windows.map(connection.queryTree).map { connection.reply(to: $0)?.parent }
        // A window in a frame may lie under the outer cover, so the frame is copied.
        for case (let window, let parent?) in zip(windows, parents) {
            copyOntoItself(parent == connection.rootID ? window : parent)
        }
        _ = connection.isAnswering()
        for window in windows { dueTimes[window] = nil }
    }

    /// Waits for the repaints that are still to come, because the daemon is about to exit.
    func finish() {
        guard let last = dueTimes.values.max() else { return }
        Clocks.pause(for: last - .now)
        finishIfDue()
    }

    private func copyOntoItself(_ window: WindowID) {
        var values = XGCValues()
        values.subwindow_mode = IncludeInferiors
        let context = XCreateGC(
            connection.display, Window(window), UInt(GCSubwindowMode | GCGraphicsExposures), &values)
        let size = UInt32(XConnection.largestWindowSize)
        XCopyArea(connection.display, Window(window), Window(window), context, 0, 0, size, size, 0, 0)
        XFreeGC(connection.display, context)
    }
}
