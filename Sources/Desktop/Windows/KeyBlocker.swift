import CX11
import IdleCore

/// Keeps keys from covered windows, by passive grabs on every key that is not a modifier. A grab on a modifier would
/// also swallow the window manager's key bindings.
final class KeyBlocker {
    private let connection: XConnection
    /// The id of the keyboard device on which one of xlull's grabs may be active.
    private var grabbedDevice: Int32?
    /// The keys that were pressed during the grab and are still down. The first of them activated the grab.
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
        connection.chooseProtocolOfKeyGrabs()
        for window in windows {
            connection.grabEveryKey(on: window)
            for key in modifiers where key != 0 { connection.ungrab(key: Int32(key), on: window) }
        }
    }

    /// Grabs every key on the root windows. The shield uses this method, because it blocks the modifiers and the window
    /// manager's bindings too.
    func raise(onRoots roots: [WindowID]) {
        guard connection.isAnswering() else { return }
        connection.chooseProtocolOfKeyGrabs()
        for root in roots { connection.grabEveryKey(on: root) }
    }

    func lower(on window: WindowID) {
        connection.ungrab(key: XIAnyKeycode, on: window)
    }

    /// Returns the window on which Enter or Space has been pressed and let go.
    func notice(_ event: XEvent) -> WindowID? {
        guard let key = GrabbedKey(event, on: connection) else { return nil }
        guard key.isPress else { return released(key.event) }
        grabbedDevice = key.device
        if !key.isRepeat {
            keysDown.append(Int32(key.event.keycode))
        } else if keysDown.isEmpty {
            // The key was down before the cover appeared, so the application is waiting for its release. An active grab
            // would swallow that release.
            connection.ungrab(keyboard: key.device)
        }
        return nil
    }

    private func released(_ key: XKeyEvent) -> WindowID? {
        let code = Int32(key.keycode)
        guard let index = keysDown.firstIndex(of: code) else {
            if key.window != key.root { passOn(key) }
            return nil
        }
        // A passive grab ends when the key that activated it is released.
        keysDown = index == 0 ? [] : keysDown.filter { $0 != code }
        return isEnterOrSpace(code) ? WindowID(key.window) : nil
    }

    /// Forwards a key release to the application. The application got the press, and would otherwise think that the key
    /// is still down.
    private func passOn(_ release: XKeyEvent) {
        var event = XEvent(xkey: release)
        event.xkey.window = connection.focusedWindow.map { Window($0) } ?? release.window
        XSendEvent(connection.display, event.xkey.window, 0, 0, &event)
    }

    private func isEnterOrSpace(_ key: Int32) -> Bool {
        guard connection.isAnswering() else { return false }
        return [XK_Return, XK_KP_Enter, XK_space].contains {
            Int32(XKeysymToKeycode(connection.display, KeySym($0))) == key
        }
    }

    var mayHoldKeyboard: Bool { grabbedDevice != nil }

    var isKeyboardAnothers: Bool { connection.askForKeyboard(on: connection.helper) == AlreadyGrabbed }

    /// Returns whether the grab was granted.
    func takeKeyboard(on window: WindowID) -> Bool {
        guard connection.askForKeyboard(on: Window(window)) == GrabSuccess else { return false }
        grabbedDevice = XConnection.coreKeyboard
        return true
    }

    /// Releases xlull's keyboard grab. A key that is held down on a covered window keeps the grab active, which would
    /// keep a locker from grabbing the keyboard.
    func releaseKeyboard() {
        if let grabbedDevice { connection.ungrab(keyboard: grabbedDevice) }
        grabbedDevice = nil
        keysDown = []
    }
}
