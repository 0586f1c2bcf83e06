import CX11
import IdleCore

/// Listens for the key presses that go to the focused program, on a server that has neither raw events nor an idle
/// counter. Polling would miss a key that is released at once, as the keys of an on-screen keyboard are. The listener
/// never reads which key was pressed.
final class KeyListener {
    /// A separate connection, because a connection has only one event mask on each window.
    private let connection: XConnection
    private var window: WindowID?

    init?(beside other: XConnection) {
        guard let connection = try? XConnection(to: String(cString: XDisplayString(other.display))) else { return nil }
        connection.ignoreServerGrabs()
        self.connection = connection
    }

    /// Returns whether a key has been pressed since the last call, and follows the focus.
    func takePress() -> Bool {
        guard !connection.isStalled || connection.hasRecovered() else { return false }
        var wasPressed = false
        while let event = connection.nextEvent() {
            if event.type == KeyPress, event.xany.send_event == 0 { wasPressed = true }
        }
        follow()
        return wasPressed
    }

    /// Selects KeyPress on the window that receives keys at present, which is the innermost window that has selected
    /// them. Selecting KeyPress on any other window would take the keys away from the program.
    private func follow() {
        let underPointer = Array(connection.windowsUnderPointer().reversed())
        let focus = connection.focusedWindow
        let chain = focus.flatMap { underPointer.contains($0) ? nil : connection.ancestry(of: $0) } ?? underPointer
        let target = chain.first { candidate in
            let masks = connection.reply(to: connection.getAttributes(of: candidate))?.all_event_masks ?? 0
            return masks & UInt32(KeyPressMask) != 0
        }
        guard target != window else { return }
        if let window { XSelectInput(connection.display, Window(window), NoEventMask) }
        if let target { XSelectInput(connection.display, Window(target), KeyPressMask) }
        XFlush(connection.display)
        window = target
    }
}
