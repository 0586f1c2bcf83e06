import CX11
import IdleCore

/// Keeps keys from covered windows, by passive grabs on every key that is not a modifier. A grab on a modifier would
/// take the window manager's bindings too. They are XInput2 grabs, because core ones can clash with the manager's.
final class KeyShield {
    private let connection: XConnection
    /// The keyboard on which one of the grabs may be active.
    private var grabbedDevice: Int32?
    /// The key that has made the grab active, until it is let go.
    private var grabbingKey: Int32?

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
        RawInput.withMask(1 << XI_KeyPress | 1 << XI_KeyRelease, device: XIAllMasterDevices) { mask in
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
        if cookie.evtype == XI_KeyPress {
            pressed(key)
        } else if key.detail == grabbingKey {
            grabbingKey = nil
            if isEnterOrSpace(key.detail) { return WindowID(key.event) }
        }
        return nil
    }

    private func pressed(_ key: XIDeviceEvent) {
        grabbedDevice = key.deviceid
        guard grabbingKey == nil else { return }
        if key.flags & XIKeyRepeat == 0 {
            grabbingKey = key.detail
        } else {
            // It was down before the cover came, so the application waits for its release, which a grab would take.
            XIUngrabDevice(connection.display, key.deviceid, 0)
        }
    }

    private func isEnterOrSpace(_ key: Int32) -> Bool {
        guard connection.isAnswering() else { return false }
        return [XK_Return, XK_KP_Enter, XK_space].contains {
            Int32(XKeysymToKeycode(connection.display, KeySym($0))) == key
        }
    }

    var mayHoldKeyboard: Bool { grabbedDevice != nil }

    /// A key that is held down on a covered window keeps the keyboard grabbed, and would keep the locker from it.
    func releaseKeyboard() {
        if let grabbedDevice { XIUngrabDevice(connection.display, grabbedDevice, 0) }
        grabbedDevice = nil
        grabbingKey = nil
    }

    private static var anyModifiers: XIGrabModifiers {
        XIGrabModifiers(modifiers: Int32(bitPattern: XIAnyModifier), status: 0)
    }

    private func ungrab(_ key: Int32, on window: WindowID) {
        var any = Self.anyModifiers
        XIUngrabKeycode(connection.display, XIAllMasterDevices, key, Window(window), 1, &any)
    }
}
