import CX11
import IdleCore

/// Hears the keys that go to the focused program, on a server that has neither raw events nor an idle counter. A poll
/// would miss a key that is released at once, as those of a keyboard on a screen are. Which key it was is never read.
final class KeyListener {
    /// One of its own, since a connection has only one selection on each window.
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

    /// A key goes to the innermost window that asks for keys. To ask on any other would take them from the program.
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
