import CX11
import IdleCore

/// Keeps keys from covered windows, by passive grabs on every key that is not a modifier. A grab on a modifier would
/// take the window manager's bindings too. They are XInput2 grabs, because core ones can clash with the manager's.
final class KeyShield {
    private let connection: XConnection
    /// The keyboard on which one of the grabs may be active.
    private var grabbedDevice: Int32?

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
        RawInput.withMask(1 << XI_KeyPress, device: XIAllMasterDevices) { mask in
            _ = XIGrabKeycode(
                connection.display, XIAllMasterDevices, XIAnyKeycode, Window(window), GrabModeAsync, GrabModeAsync, 0,
                mask, 1, &any)
        }
    }

    func lower(on window: WindowID) {
        ungrab(XIAnyKeycode, on: window)
    }

    func notice(_ event: XEvent) {
        var cookie = event.xcookie
        guard cookie.type == GenericEvent, cookie.evtype == XI_KeyPress, XGetEventData(connection.display, &cookie) != 0
        else { return }
        grabbedDevice = cookie.data.load(as: XIDeviceEvent.self).deviceid
        XFreeEventData(connection.display, &cookie)
    }

    var mayHoldKeyboard: Bool { grabbedDevice != nil }

    /// A key that is held down on a covered window keeps the keyboard grabbed, and would keep the locker from it.
    func releaseKeyboard() {
        if let grabbedDevice { XIUngrabDevice(connection.display, grabbedDevice, 0) }
        grabbedDevice = nil
    }

    private static var anyModifiers: XIGrabModifiers {
        XIGrabModifiers(modifiers: Int32(bitPattern: XIAnyModifier), status: 0)
    }

    private func ungrab(_ key: Int32, on window: WindowID) {
        var any = Self.anyModifiers
        XIUngrabKeycode(connection.display, XIAllMasterDevices, key, Window(window), 1, &any)
    }
}
