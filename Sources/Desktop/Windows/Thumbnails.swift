import CX11
import IdleCore

/// A window manager that composites keeps the last picture of a window that is minimised or on another workspace, and
/// shows it in its switcher. To replace that picture, the covered frame is mapped for a moment behind its back.
final class Thumbnails {
    /// Time for a compositor to draw the frame, even in software. xfwm4 4.18 drops the old picture without that.
    private static let exposure: Duration = .milliseconds(250)

    private let connection: XConnection
    /// The frames that are mapped, by their windows.
    private var frames: [WindowID: WindowID] = [:]
    private(set) var endAt: Instant?

    init(_ connection: XConnection) {
        self.connection = connection
    }

    /// For windows that have just been covered.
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

    /// A frame whose window the manager has brought back meanwhile stays.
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
