import CX11
import IdleCore
import Linux

/// Whether anyone is using the display: raw input, and the server's idle counter and screensaver.
package final class Activity {
    package let rawInput: RawInput
    private let connection: XConnection
    /// The type of ScreenSaverNotify on this server.
    let saverEvent: Int32

    package init(_ connection: XConnection) throws(DisplayError) {
        // Xwayland sees only the input that goes to X windows.
        guard !connection.has(extension: "XWAYLAND") else { throw .wayland }
        var firstEvent: Int32 = 0
        var firstError: Int32 = 0
        guard connection.has(extension: "MIT-SCREEN-SAVER"),
            XScreenSaverQueryExtension(connection.display, &firstEvent, &firstError) != 0
        else { throw .missingExtension("MIT-SCREEN-SAVER") }
        rawInput = try RawInput(connection)
        self.connection = connection
        saverEvent = firstEvent + ScreenSaverNotify
    }

    /// Nil if the server does not answer.
    package func sample() -> IdleSample? {
        guard !connection.isStalled, !connection.isLost else { return nil }
        let pointerCookie = connection.queryPointer(over: connection.rootID)
        let screenCookie = connection.getGeometry(of: connection.rootID)
        let saverCookie = xcb_get_screen_saver(connection.xcb)
        let isKeyHeld = connection.isKeyDown
        let pointer = connection.reply(to: pointerCookie)
        let screen = connection.reply(to: screenCookie)
        let saver = connection.reply(to: saverCookie.sequence) { $0.load(as: xcb_get_screen_saver_reply_t.self) }
        guard let pointer, let screen, let isKeyHeld, let saver else { return nil }

        var info = XScreenSaverInfo()
        let askedAt = Clocks.sinceBoot
        guard XScreenSaverQueryInfo(connection.display, connection.root, &info) != 0 else { return nil }
        var sample = IdleSample(idle: .milliseconds(Int(info.idle)))
        sample.isInputWaiting = rawInput.isWaiting
        sample.isKeyHeld = isKeyHeld
        sample.pointer = Pointer(
            x: Int(pointer.root_x), y: Int(pointer.root_y), screenWidth: Int(screen.width),
            screenHeight: Int(screen.height))
        sample.saverTimes = SaverTimes(timeout: .seconds(Int(saver.timeout)), cycle: .seconds(Int(saver.interval)))
        sample.latency = Clocks.sinceBoot - askedAt
        return sample
    }
}
