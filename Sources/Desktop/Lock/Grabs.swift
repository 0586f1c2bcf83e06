import CX11
import IdleCore

/// Detects other clients' grabs, and has the building blocks for ending them without a visible effect.
extension XConnection {
    /// Returns the devices that other clients have grabbed, or nil if the server does not answer.
    func grabbedDevices() -> Devices? {
        // A grab on an unmapped window always fails, so it takes nothing, and its status tells whether another client
        // has the device. The request names a confine-to window, because without one even a failed grab would free the
        // pointer from another client's confinement.
        ask(for: .both, on: WindowID(helper), confining: true, answered: AlreadyGrabbed)
    }

    /// Tries to grab `devices`, and returns the devices that were granted.
    func grab(_ devices: Devices, on window: WindowID) -> Devices {
        ask(for: devices, on: window, confining: false, answered: GrabSuccess) ?? []
    }

    /// Requests grabs of `devices`, and returns the devices whose reply has `status`.
    private func ask(for devices: Devices, on window: WindowID, confining: Bool, answered status: Int32) -> Devices? {
        guard !isStalled else { return nil }
        let async = UInt8(GrabModeAsync)
        var requests: [(device: Devices, sequence: UInt32)] = []
        if devices.contains(.keyboard) {
            requests.append((.keyboard, xcb_grab_keyboard(xcb, 0, window, 0, async, async).sequence))
        }
        if devices.contains(.pointer) {
            let bounds = confining ? window : 0
            requests.append((.pointer, xcb_grab_pointer(xcb, 0, window, 0, async, async, bounds, 0, 0).sequence))
        }
        // Both replies have the same layout.
        let matching = requests.filter { request in
            reply(to: request.sequence) { Int32($0.load(as: xcb_grab_keyboard_reply_t.self).status) } == status
        }
        return isStalled || isLost ? nil : Devices(matching.map { $0.device })
    }

    /// Runs `body` with the server grabbed, so that the server serves no other client meanwhile.
    func whileOthersWait(_ body: () -> Void) {
        xcb_grab_server(xcb)
        body()
        xcb_ungrab_server(xcb)
        xcb_flush(xcb)
    }

    /// Runs `body` with a tiny window of xlull's under the pointer, to make mapping many windows fast. After each map,
    /// the server searches from the top down for the window under the pointer, and it finds the tiny window at once.
    /// The pointer is frozen meanwhile, so its events are queued and none is lost.
    func withPointerPinned(_ body: () -> Void) {
        let request = xcb_grab_pointer(xcb, 0, rootID, 0, UInt8(GrabModeSync), UInt8(GrabModeAsync), 0, 0, 0)
        xcb_discard_reply(xcb, request.sequence)
        let pointer = reply(to: queryPointer(over: rootID))
        let pin = Self.makeUnseenWindow(on: display)
        XMoveWindow(display, pin, Int32(pointer?.root_x ?? 0), Int32(pointer?.root_y ?? 0))
        XMapWindow(display, pin)
        body()
        XDestroyWindow(display, pin)
        xcb_ungrab_pointer(xcb, 0)
    }

    /// Maps a window that is not override-redirect, without the window manager getting a MapRequest.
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
