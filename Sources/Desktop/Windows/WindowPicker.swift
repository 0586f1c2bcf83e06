import CX11
import IdleCore
import Linux

/// Lets the user click on a window.
package struct WindowPicker {
    package enum Failure: Error {
        /// Another program holds the keyboard or the pointer.
        case busy
        case cancelled
        case noWindow
    }

    package static let patience: Duration = .seconds(30)
    /// How long to retry the grabs. The keyboard shortcut that started the picker may still be held down, and so
    /// hold a grab.
    private static let grabPatience: Duration = .seconds(2)
    private static let grabPause: Duration = .milliseconds(50)
    private static let crosshair: UInt32 = 34

    private let connection: XConnection

    package init(_ connection: XConnection) {
        self.connection = connection
    }

    /// Waits for a click, and returns the window that was clicked. The grabs are made on a window of the picker's own,
    /// so that a lock can free them by unmapping that window.
    package func pick() throws(Failure) -> WindowInfo {
        let holder = connection.helper
        XSelectInput(connection.display, holder, StructureNotifyMask)
        XMapWindow(connection.display, holder)
        defer {
            XUnmapWindow(connection.display, holder)
            _ = connection.isAnswering()
        }
        try grab(on: holder)
        let frame = try awaitClick()
        // A click on a title bar lands in the frame, and not in the window.
        let picked = connection.openWindows().first { connection.ancestry(of: $0.id).last == frame }
        guard let picked else { throw .noWindow }
        return picked
    }

    private func grab(on holder: Window) throws(Failure) {
        let display = connection.display
        let cursor = XCreateFontCursor(display, Self.crosshair)
        let buttons = UInt32(ButtonPressMask | ButtonReleaseMask)
        let end = Instant.now + Self.grabPatience
        while .now < end {
            let pointer = XGrabPointer(display, holder, 0, buttons, GrabModeAsync, GrabModeAsync, 0, cursor, 0)
            let keyboard = XGrabKeyboard(display, holder, 0, GrabModeAsync, GrabModeAsync, 0)
            if pointer == GrabSuccess, keyboard == GrabSuccess { return }
            // Holding just one of the two grabs while waiting would keep a locker out.
            XUngrabPointer(display, 0)
            XUngrabKeyboard(display, 0)
            XSync(display, 1)
            _ = awaitReady(connection.descriptor, within: Self.grabPause)
        }
        throw .busy
    }

    /// Returns the root's child that was clicked, once the button is up again.
    private func awaitClick() throws(Failure) -> WindowID {
        let end = Instant.now + Self.patience
        var clicked: WindowID?
        while .now < end, !connection.isLost {
            guard var event = connection.nextEvent() else {
                _ = awaitReady(connection.descriptor, within: end - .now)
                continue
            }
            switch event.type {
            case ButtonPress where event.xbutton.button == Button1:
                clicked = connection.windowsUnderPointer().first ?? connection.rootID
            case ButtonRelease where event.xbutton.button == Button3, UnmapNotify:
                throw .cancelled
            case ButtonRelease:
                if let clicked { return clicked }
            case KeyPress where XLookupKeysym(&event.xkey, 0) == KeySym(XK_Escape):
                throw .cancelled
            default:
                break
            }
        }
        throw .cancelled
    }
}
