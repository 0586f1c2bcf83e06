import CX11
import IdleCore

/// Other clients' grabs: whether there are any, and how to end them.
extension XConnection {
    /// Nil if the server does not answer.
    func grabbedDevices() -> Devices? {
        guard !isStalled else { return nil }
        // On an unmapped window a grab can only fail, so it takes nothing, and how it fails tells. With no window to
        // confine the pointer to, even a failed grab would free the pointer from another client's confinement.
        let window = WindowID(helper)
        let async = UInt8(GrabModeAsync)
        let keyboardCookie = xcb_grab_keyboard(xcb, 0, window, 0, async, async)
        let pointerCookie = xcb_grab_pointer(xcb, 0, window, 0, async, async, window, 0, 0)
        let keyboard = reply(to: keyboardCookie.sequence) { $0.load(as: xcb_grab_keyboard_reply_t.self).status }
        let pointer = reply(to: pointerCookie.sequence) { $0.load(as: xcb_grab_pointer_reply_t.self).status }
        guard let keyboard, let pointer else { return nil }
        var devices: Devices = []
        if Int32(keyboard) == AlreadyGrabbed { devices.insert(.keyboard) }
        if Int32(pointer) == AlreadyGrabbed { devices.insert(.pointer) }
        return devices
    }

    /// A grab ends when its window stops being viewable. No other client runs meanwhile, so none sees a window gone.
    func breakGrabs(_ devices: Devices, trying windows: [WindowID], beforeOthersRun finish: () -> Void) {
        guard isAnswering() else { return }
        whileOthersWait {
            for window in windows {
                guard let grabbed = grabbedDevices(), !grabbed.isDisjoint(with: devices) else { break }
                remap(window)
            }
            finish()
        }
    }

    /// The server serves no other client meanwhile.
    func whileOthersWait(_ body: () -> Void) {
        xcb_grab_server(xcb)
        body()
        xcb_ungrab_server(xcb)
        xcb_flush(xcb)
    }

    private func remap(_ window: WindowID) {
        let cookie = getAttributes(of: window)
        let isClientWindow = property(.wmState, of: window) != nil
        guard let attributes = reply(to: cookie), attributes.isViewable else { return }
        // A frame is mapped behind the window manager's back, which keeps its layout. A manager with no frames, such
        // as dwm or bspwm, forgets a window that is unmapped, and has to be asked to map it again.
        xcb_unmap_window(xcb, window)
        if attributes.override_redirect == 0, !isClientWindow {
            mapBehindManager(window)
        } else {
            xcb_map_window(xcb, window)
        }
    }

    /// For a window that is not override-redirect.
    func mapBehindManager(_ window: WindowID) {
        setOverrideRedirect(true, of: window)
        xcb_map_window(xcb, window)
        setOverrideRedirect(false, of: window)
    }

    private func setOverrideRedirect(_ isSet: Bool, of window: WindowID) {
        let values: [UInt32] = [isSet ? 1 : 0]
        xcb_change_window_attributes(xcb, window, XCB_CW_OVERRIDE_REDIRECT.rawValue, values)
    }
}
