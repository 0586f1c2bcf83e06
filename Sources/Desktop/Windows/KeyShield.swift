import CX11
import IdleCore

/// Keeps keys from covered windows, by passive grabs on every key that is not a modifier. A grab on a modifier would
/// take the window manager's bindings too. They are XInput2 grabs, because core ones can clash with the manager's.
final class KeyShield {
    /// The server gives its first master keyboard this id.
    private static let coreKeyboard: Int32 = 3
    private static let keyEvents: UInt32 = 1 << XI_KeyPress | 1 << XI_KeyRelease

    private let connection: XConnection
    /// The keyboard on which one of the grabs may be active.
    private var grabbedDevice: Int32?
    /// The keys that have gone down during the grab, and are still down. The first has made it active.
    private var keysDown: [Int32] = []

    init(_ connection: XConnection) {
        self.connection = connection
    }

    func raise(on windows: [WindowID]) {
        guard !windows.isEmpty, connection.isAnswering(), let map = XGetModifierMapping(connection.display) else {
            return
        }
        defer { XFreeModifiermap(map) }
        let modifiers = UnsafeBufferPointer(start: map.pointee.modifiermap, count: 8 * Int(map.pointee.max_keypermod))
        for window in windows {
            grabEveryKey(on: window)
            for key in modifiers where key != 0 { ungrab(Int32(key), on: window) }
        }
    }

    /// For the shield, which takes the modifiers and the manager's bindings too.
    func raise(onRoots roots: [WindowID]) {
        guard connection.isAnswering() else { return }
        for root in roots { grabEveryKey(on: root) }
    }

    private func grabEveryKey(on window: WindowID) {
        var any = Self.anyModifiers
        RawInput.withMask(Self.keyEvents, device: XIAllMasterDevices) { mask in
            _ = XIGrabKeycode(
                connection.display, XIAllMasterDevices, XIAnyKeycode, Window(window), GrabModeAsync, GrabModeAsync, 0,
                mask, 1, &any)
        }
    }

    func lower(on window: WindowID) {
        ungrab(XIAnyKeycode, on: window)
    }

    /// Returns the window on which Enter or Space has been pressed and let go.
    func notice(_ event: XEvent) -> WindowID? {
        var cookie = event.xcookie
        guard cookie.type == GenericEvent, cookie.evtype == XI_KeyPress || cookie.evtype == XI_KeyRelease,
            XGetEventData(connection.display, &cookie) != 0
        else { return nil }
        defer { XFreeEventData(connection.display, &cookie) }
        let key = cookie.data.load(as: XIDeviceEvent.self)
        guard cookie.evtype == XI_KeyPress else { return released(key) }
        grabbedDevice = key.deviceid
        if key.flags & XIKeyRepeat == 0 {
            keysDown.append(key.detail)
        } else if keysDown.isEmpty {
            // It was down before the cover came, so the application waits for its release, which a grab would take.
            XIUngrabDevice(connection.display, key.deviceid, 0)
        }
        return nil
    }

    private func released(_ key: XIDeviceEvent) -> WindowID? {
        guard let index = keysDown.firstIndex(of: key.detail) else {
            if key.event != key.root { passOn(key) }
            return nil
        }
        // The grab ends with its first key.
        keysDown = index == 0 ? [] : keysDown.filter { $0 != key.detail }
        return isEnterOrSpace(key.detail) ? WindowID(key.event) : nil
    }

    /// The application got this key's press, and would think that it is still down.
    private func passOn(_ release: XIDeviceEvent) {
        var event = XEvent()
        event.xkey.type = KeyRelease
        event.xkey.window = connection.focusedWindow.map { Window($0) } ?? release.event
        event.xkey.root = release.root
        event.xkey.time = release.time
        event.xkey.state = UInt32(release.mods.effective)
        event.xkey.keycode = UInt32(release.detail)
        event.xkey.same_screen = 1
        XSendEvent(connection.display, event.xkey.window, 0, 0, &event)
    }

    private func isEnterOrSpace(_ key: Int32) -> Bool {
        guard connection.isAnswering() else { return false }
        return [XK_Return, XK_KP_Enter, XK_space].contains {
            Int32(XKeysymToKeycode(connection.display, KeySym($0))) == key
        }
    }

    var mayHoldKeyboard: Bool { grabbedDevice != nil }

    /// A core request would be refused during one of xlull's own XInput2 grabs too.
    var isKeyboardAnothers: Bool { askForKeyboard(on: connection.helper) == AlreadyGrabbed }

    /// Returns whether the grab was granted.
    func takeKeyboard(on window: WindowID) -> Bool {
        guard askForKeyboard(on: Window(window)) == GrabSuccess else { return false }
        grabbedDevice = Self.coreKeyboard
        return true
    }

    private func askForKeyboard(on window: Window) -> Int32? {
        guard connection.isAnswering() else { return nil }
        var status: Int32?
        RawInput.withMask(Self.keyEvents, device: Self.coreKeyboard) { mask in
            status = XIGrabDevice(
                connection.display, Self.coreKeyboard, window, 0, 0, GrabModeAsync, GrabModeAsync, 0, mask)
        }
        return status
    }

    /// A key that is held down on a covered window keeps the keyboard grabbed, and would keep the locker from it.
    func releaseKeyboard() {
        if let grabbedDevice { XIUngrabDevice(connection.display, grabbedDevice, 0) }
        grabbedDevice = nil
        keysDown = []
    }

    private static var anyModifiers: XIGrabModifiers {
        XIGrabModifiers(modifiers: Int32(bitPattern: XIAnyModifier), status: 0)
    }

    private func ungrab(_ key: Int32, on window: WindowID) {
        var any = Self.anyModifiers
        XIUngrabKeycode(connection.display, XIAllMasterDevices, key, Window(window), 1, &any)
    }
}
