import CX11
import IdleCore
import Linux

/// Whether anyone is using the display: raw input, and the server's idle counter.
package final class Activity {
    package let rawInput: RawInput
    private let connection: Connection
    /// The type of ScreenSaverNotify on this server.
    let saverEvent: Int32

    package init(_ connection: Connection) throws(DisplayError) {
        // Xwayland sees only the input that goes to X windows.
        guard !connection.has(extension: "XWAYLAND") else { throw .wayland }
        var (event, error): (Int32, Int32) = (0, 0)
        guard connection.has(extension: "MIT-SCREEN-SAVER"),
            XScreenSaverQueryExtension(connection.display, &event, &error) != 0
        else { throw .missingExtension("MIT-SCREEN-SAVER") }
        rawInput = try RawInput(connection)
        self.connection = connection
        saverEvent = event + ScreenSaverNotify
    }

    /// Nil if the server does not answer.
    package func read() -> IdleSample? {
        guard !connection.isStalled, !connection.isLost else { return nil }
        let questions = (
            pointer: connection.askPointer(over: connection.rootID),
            screen: connection.askGeometry(of: connection.rootID),
            keys: xcb_query_keymap(connection.xcb), saver: xcb_get_screen_saver(connection.xcb)
        )
        let (pointer, screen) = (connection.answer(questions.pointer), connection.answer(questions.screen))
        // Only whether any key is down leaves this closure.
        let isKeyHeld = connection.answer(questions.keys.sequence) { reply in
            withUnsafeBytes(of: reply.load(as: xcb_query_keymap_reply_t.self).keys) { $0.contains { $0 != 0 } }
        }
        let saver = connection.answer(questions.saver.sequence) { $0.load(as: xcb_get_screen_saver_reply_t.self) }
        guard let pointer, let screen, let isKeyHeld, let saver else { return nil }

        var info = XScreenSaverInfo()
        let askedAt = Clocks.sinceBoot
        guard XScreenSaverQueryInfo(connection.display, connection.root, &info) != 0 else { return nil }
        var reading = IdleSample(idle: .milliseconds(Int(info.idle)))
        reading.isInputWaiting = rawInput.isWaiting
        reading.isKeyHeld = isKeyHeld
        reading.pointer = Pointer(
            x: Int(pointer.root_x), y: Int(pointer.root_y), screenWidth: Int(screen.width),
            screenHeight: Int(screen.height))
        (reading.saverTimeout, reading.saverCycle) = (.seconds(Int(saver.timeout)), .seconds(Int(saver.interval)))
        reading.latency = Clocks.sinceBoot - askedAt
        return reading
    }
}
