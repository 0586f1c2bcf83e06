import CX11
import IdleCore

/// The only input that xlull ever fakes, for grabs on the root window, which no remapping ends.
extension XConnection {
    /// The grab or the keys may have changed since the core last saw them, so they are looked at again.
    func sendEscape() {
        guard hasXTest, isAnswering() else { return }
        let key = XKeysymToKeycode(display, KeySym(XK_Escape))
        whileOthersWait {
            guard grabbedDevices()?.contains(.keyboard) == true, isKeyDown == false else { return }
            for type in [KeyPress, KeyRelease] { xcb_test_fake_input(xcb, UInt8(type), key, 0, 0, 0, 0, 0) }
        }
        _ = isAnswering()
    }

    func nudgePointer() {
        guard let pointer = reply(to: queryPointer(over: rootID)) else { return }
        // At the screen's edge, a step outwards would be no motion.
        for x in [pointer.root_x + (pointer.root_x > 0 ? -1 : 1), pointer.root_x] {
            xcb_warp_pointer(xcb, 0, pointer.root, 0, 0, 0, 0, x, pointer.root_y)
        }
        _ = isAnswering()
    }
}
