import CX11
import IdleCore
import Linux

/// Moves the pointer by a pixel, and back a moment later. A pointer hider that finds the pointer where it was grabs
/// again at once.
struct PointerNudge {
    private static let length: Duration = .milliseconds(250)

    private let connection: XConnection
    private let origin: xcb_query_pointer_reply_t
    let endAt: Instant = .now + length

    /// Nil if the server does not answer.
    init?(_ connection: XConnection) {
        guard let origin = connection.reply(to: connection.queryPointer(over: connection.rootID)) else { return nil }
        self.connection = connection
        self.origin = origin
        warp(toX: nudgedX)
    }

    /// At the screen's edge, a step outwards would be no motion.
    private var nudgedX: Int16 { origin.root_x + (origin.root_x > 0 ? -1 : 1) }

    /// A pointer that somebody has moved meanwhile stays.
    func finish() {
        let pointer = connection.reply(to: connection.queryPointer(over: connection.rootID))
        if pointer?.root_x == nudgedX, pointer?.root_y == origin.root_y { warp(toX: origin.root_x) }
    }

    private func warp(toX x: Int16) {
        xcb_warp_pointer(connection.xcb, 0, origin.root, 0, 0, 0, 0, x, origin.root_y)
        _ = connection.isAnswering()
    }
}

extension XConnection {
    /// The grab may have ended since the core last saw it, so it is looked at again.
    func sendEscape() {
        guard hasXTest, isAnswering() else { return }
        let key = XKeysymToKeycode(display, KeySym(XK_Escape))
        whileOthersWait {
            guard grabbedDevices()?.contains(.keyboard) == true else { return }
            for type in [KeyPress, KeyRelease] { xcb_test_fake_input(xcb, UInt8(type), key, 0, 0, 0, 0, 0) }
        }
        _ = isAnswering()
    }

    /// An event with no mask goes only to the client that made the window, and this Escape has no modifiers.
    func interruptManager(through frame: WindowID) {
        guard managerClient == owner(of: frame) else { return }
        var event = XEvent()
        event.xkey.type = KeyPress
        event.xkey.window = Window(frame)
        event.xkey.root = root
        event.xkey.keycode = UInt32(XKeysymToKeycode(display, KeySym(XK_Escape)))
        event.xkey.same_screen = 1
        // After one Escape has cancelled a drag, xfwm4 waits for the button's release, or for another.
        for _ in 0..<2 { XSendEvent(display, Window(frame), 0, 0, &event) }
        // If its switcher closes under the pointer, xfwm4 keeps the keyboard until the pointer enters a frame.
        announcePointer(in: frame)
    }
}
