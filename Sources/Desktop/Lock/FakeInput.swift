import CX11
import IdleCore
import Linux

/// Moves the pointer by a pixel, and back a moment later. The delay is needed because a program that hides the pointer
/// grabs it again at once if it finds the pointer where it was.
struct PointerNudge {
    private static let length: Duration = .milliseconds(250)

    private let connection: XConnection
    private let origin: xcb_query_pointer_reply_t
    let endAt: Instant = .now + length

    /// Moves the pointer. Returns nil if the server does not answer.
    init?(_ connection: XConnection) {
        guard let origin = connection.reply(to: connection.queryPointer(over: connection.rootID)) else { return nil }
        self.connection = connection
        self.origin = origin
        warp(toX: nudgedX)
    }

    /// The x coordinate to move to. The step goes right at the screen's left edge, where a step left would
    /// be no motion.
    private var nudgedX: Int16 { origin.root_x + (origin.root_x > 0 ? -1 : 1) }

    /// Moves the pointer back, unless something else has moved it meanwhile.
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
    /// Fakes a press of Escape if the keyboard is grabbed. The grab is checked again here, because it may have ended
    /// since the core last saw it.
    func sendEscape() {
        guard hasXTest, isAnswering() else { return }
        let key = XKeysymToKeycode(display, KeySym(XK_Escape))
        whileOthersWait {
            guard grabbedDevices()?.contains(.keyboard) == true else { return }
            for type in [KeyPress, KeyRelease] { xcb_test_fake_input(xcb, UInt8(type), key, 0, 0, 0, 0, 0) }
        }
        _ = isAnswering()
    }

    /// Sends Escape to the window manager, to end its move, resize or window switcher. An event that is sent with an
    /// empty mask goes only to the client that created the window. This Escape also carries no modifiers.
    func interruptManager(through frame: WindowID) {
        guard managerClient == owner(of: frame) else { return }
        var event = XEvent()
        event.xkey.type = KeyPress
        event.xkey.window = Window(frame)
        event.xkey.root = root
        event.xkey.keycode = UInt32(XKeysymToKeycode(display, KeySym(XK_Escape)))
        event.xkey.same_screen = 1
        // After one Escape has cancelled a drag, xfwm4 waits for the button's release or for a second Escape.
        for _ in 0..<2 { XSendEvent(display, Window(frame), 0, 0, &event) }
        // If xfwm4's window switcher closes under the pointer, xfwm4 keeps its keyboard grab until the pointer
        // enters a frame.
        announcePointer(in: frame)
    }
}
