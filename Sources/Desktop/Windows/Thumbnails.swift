import CX11
import IdleCore

/// Replaces the thumbnails of covered windows. A compositing window manager keeps the last picture of a window that is
/// minimised or on another workspace, and shows that picture in its switcher. To replace the picture, the covered
/// window's frame is mapped for a moment, bypassing the window manager.
final class Thumbnails {
    /// How long a frame stays mapped. It is enough for a compositor to draw the frame, even with software rendering.
    /// xfwm4 4.18 drops the old picture even without drawing the frame.
    private static let exposure: Duration = .milliseconds(250)

    private let connection: XConnection
    /// The frames that this class has mapped, keyed by the window that each contains.
    private var frames: [WindowID: WindowID] = [:]
    private(set) var endAt: Instant?

    init(_ connection: XConnection) {
        self.connection = connection
    }

    /// Starts to replace the thumbnails of windows that have just been covered.
    func replace(of windows: [WindowID]) {
        guard !windows.isEmpty, let compositor = connection.compositor(onScreen: connection.defaultScreen) else {
            return
        }
        for window in unseen(among: windows) where connection.property(.wmState, of: window) != nil {
            guard let frame = connection.ancestry(of: window).last else { continue }
            guard connection.owner(of: frame) == connection.owner(of: compositor), !unseen(among: [frame]).isEmpty
            else {
                continue
            }
            connection.mapBehindManager(frame)
            frames[window] = frame
        }
        if !frames.isEmpty { endAt = .now + Self.exposure }
    }

    func finishIfDue() {
        if Instant.now.hasReached(endAt) { finish() }
    }

    /// Unmaps the frames again. A frame stays mapped if the window manager has shown its window meanwhile.
    func finish() {
        guard endAt != nil, !connection.isStalled else { return }
        connection.whileOthersWait {
            for window in unseen(among: Array(frames.keys)) {
                if let frame = frames[window] { xcb_unmap_window(connection.xcb, frame) }
            }
        }
        frames = [:]
        endAt = nil
    }

    private func unseen(among windows: [WindowID]) -> [WindowID] {
        let states = windows.map(connection.getAttributes).map { connection.reply(to: $0)?.map_state }
        return zip(windows, states).filter { $1.map(Int32.init) == IsUnmapped }.map { $0.0 }
    }
}
