import CX11
import IdleCore

/// Passive key grabs. They would clash with the window manager's grabs if both used the same protocol, so xlull
/// uses the other protocol. That is normally XInput2. It is the core protocol under Mutter, and on a server that
/// lacks XInput2.
extension XConnection {
    /// The server gives its first master keyboard this id.
    static let coreKeyboard: Int32 = 3
    private static let keyEvents: UInt32 = 1 << XI_KeyPress | 1 << XI_KeyRelease

    private static var anyModifiers: XIGrabModifiers {
        XIGrabModifiers(modifiers: Int32(bitPattern: XIAnyModifier), status: 0)
    }

    private var usesCoreKeyGrabs: Bool { inputOpcode == nil || hasMetMutter }

    func chooseProtocolOfKeyGrabs() {
        if isManagerMutter { hasMetMutter = true }
    }

    func grabEveryKey(on window: WindowID) {
        guard !usesCoreKeyGrabs else { return grabEveryCoreKey(on: window) }
        var any = Self.anyModifiers
        RawInput.withMask(Self.keyEvents, device: XIAllMasterDevices) { mask in
            _ = XIGrabKeycode(
                display, XIAllMasterDevices, XIAnyKeycode, Window(window), GrabModeAsync, GrabModeAsync, 0, mask, 1,
                &any)
        }
    }

    /// Grabs every key through the core protocol. One clash with another client's grab fails a whole request, so each
    /// key gets its own request. Further requests cover the modifier combinations with which the key types text.
    private func grabEveryCoreKey(on window: WindowID) {
        let setup = xcb_get_setup(xcb).pointee
        for key in setup.min_keycode...setup.max_keycode {
            for modifiers in [AnyModifier, 0, ShiftMask, LockMask, Mod2Mask, Mod2Mask | ShiftMask] {
                XGrabKey(display, Int32(key), UInt32(modifiers), Window(window), 0, GrabModeAsync, GrabModeAsync)
            }
        }
    }

    /// Removes the passive grab of a key. In both protocols, a `key` of zero means every key.
    func ungrab(key: Int32, on window: WindowID) {
        var any = Self.anyModifiers
        if usesCoreKeyGrabs { XUngrabKey(display, key, UInt32(AnyModifier), Window(window)) }
        // Even under Mutter there may be an XInput2 grab, from before Mutter started.
        if inputOpcode != nil { XIUngrabKeycode(display, XIAllMasterDevices, key, Window(window), 1, &any) }
    }

    /// Tries to grab the keyboard, and returns the server's status. The request uses the same protocol as the key
    /// grabs, because a core request would also be refused during one of xlull's own XInput2 grabs.
    func askForKeyboard(on window: Window) -> Int32? {
        guard isAnswering() else { return nil }
        guard !usesCoreKeyGrabs else { return XGrabKeyboard(display, window, 0, GrabModeAsync, GrabModeAsync, 0) }
        var status: Int32?
        RawInput.withMask(Self.keyEvents, device: Self.coreKeyboard) { mask in
            status = XIGrabDevice(display, Self.coreKeyboard, window, 0, 0, GrabModeAsync, GrabModeAsync, 0, mask)
        }
        return status
    }

    func ungrab(keyboard device: Int32) {
        if usesCoreKeyGrabs { XUngrabKeyboard(display, 0) } else { XIUngrabDevice(display, device, 0) }
    }
}

/// A key event that one of xlull's key grabs has delivered, converted to the core protocol's form.
struct GrabbedKey {
    private(set) var event = XKeyEvent()
    private(set) var device = XConnection.coreKeyboard
    /// True if the event is an auto-repeat. Always false for a core event, because the core protocol does not
    /// mark repeats.
    private(set) var isRepeat = false

    var isPress: Bool { event.type == KeyPress }

    init?(_ raw: XEvent, on connection: XConnection) {
        if raw.type == KeyPress || raw.type == KeyRelease {
            guard raw.xkey.send_event == 0 else { return nil }
            event = raw.xkey
            return
        }
        var cookie = raw.xcookie
        guard cookie.type == GenericEvent, cookie.evtype == XI_KeyPress || cookie.evtype == XI_KeyRelease,
            XGetEventData(connection.display, &cookie) != 0
        else { return nil }
        defer { XFreeEventData(connection.display, &cookie) }
        let key = cookie.data.load(as: XIDeviceEvent.self)
        device = key.deviceid
        isRepeat = key.flags & XIKeyRepeat != 0
        event.type = cookie.evtype == XI_KeyPress ? KeyPress : KeyRelease
        event.window = key.event
        event.root = key.root
        event.time = key.time
        event.state = UInt32(key.mods.effective)
        event.keycode = UInt32(key.detail)
        event.same_screen = 1
    }
}
