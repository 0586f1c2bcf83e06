import CX11
import IdleCore
import Linux

/// Makes GNOME's compositor read a window again, shortly after its cover has come or gone.
///
/// Mutter can miss the second of two changes to the same area that come within one frame, if the window's program is
/// drawing at that moment. It then shows the first until the area changes again, so a window whose cover has gone may
/// stay blank. Copying the window onto itself counts as a change, and alters no pixel.
final class Repaints {
    /// Mutter can miss a repaint too, if the window's program has not finished its frame by then. The first delay is
    /// normally long enough for that, and the others are for an overloaded machine.
    private static let delays: [Duration] = [.milliseconds(250), .seconds(1), .seconds(4)]
    /// The longest that repaints may hold up the daemon's exit.
    private static let patienceAtExit: Duration = .seconds(1)

    private let connection: XConnection
    private var batches: [(windows: [WindowID], dueAt: Instant)] = []

    init(_ connection: XConnection) {
        self.connection = connection
    }

    var deadline: Instant? { batches.map { $0.dueAt }.min() }

    func schedule(_ changed: [WindowID]) {
        guard connection.hasMetMutter, !changed.isEmpty else { return }
        batches += Self.delays.map { (changed, .now + $0) }
    }

    func finishIfDue() {
        let now = Instant.now
        guard now.hasReached(deadline), !connection.isStalled else { return }
        let windows = Set(batches.filter { $0.dueAt <= now }.flatMap { $0.windows })
        batches.removeAll { $0.dueAt <= now }
        let parents = windows.map(connection.queryTree).map { connection.reply(to: $0)?.parent }
        // A window in a frame may lie under the outer cover, so the frame is copied.
        for case (let window, let parent?) in zip(windows, parents) {
            copyOntoItself(parent == connection.rootID ? window : parent)
        }
        _ = connection.isAnswering()
    }

    /// Waits for the repaints that are due soon, because the daemon is about to exit.
    func finish() {
        let limit = Instant.now + Self.patienceAtExit
        while let deadline, deadline <= limit, connection.isAnswering() {
            Clocks.pause(for: deadline - .now)
            finishIfDue()
        }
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
