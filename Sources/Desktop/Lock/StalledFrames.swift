import CX11
import IdleCore

/// Keeps Cinnamon's lock screen from stalling before it has hidden the desk.
///
/// GTK draws no further frame until the compositor has acknowledged a window's first one. On a busy machine the
/// compositor can miss the end of that frame: it reads the window's frame counter first, and starts to watch the
/// counter only afterwards. Each then waits for the other, and the lock screen stays undrawn until the unlock.
///
/// Another frame ends the stall, but only once the compositor is watching. The compositor is the window manager too, and
/// handles events in order, so its answer to any later request shows that it is.
struct StalledFrames {
    private let connection: XConnection
    private var windows: [WindowID] = []

    init(_ connection: XConnection) {
        self.connection = connection
    }

    /// Makes the windows draw again, as soon as the compositor has caught up.
    mutating func redraw(_ windows: [WindowID]) {
        self.windows = windows
        XSelectInput(connection.display, connection.helper, PropertyChangeMask)
        connection.askForFrameExtents(of: WindowID(connection.helper))
    }

    func notice(_ event: XEvent) {
        guard event.type == PropertyNotify, event.xproperty.window == connection.helper,
            event.xproperty.atom == connection.atoms[.frameExtents]
        else { return }
        for window in windows { connection.askToDraw(window) }
    }
}
