import CX11
import IdleCore
import Linux

/// Ends other clients' grabs. A grab ends when its window stops being viewable, so windows are unmapped and
/// mapped again.
final class GrabBreaker {
    struct Focus {
        let active: WindowID?
        /// True if Mutter's shell has the keyboard, for its menu or its overview. No remap frees that grab.
        let isShells: Bool

        init(_ connection: XConnection) {
            active = connection.activeWindow
            // The shell's stage window lies inside the compositor's window, so its ancestry has several entries. When
            // there is nothing to focus, Mutter focuses a direct child of the root, which must not count.
            let focused = connection.focusedWindow.map(connection.ancestry) ?? []
            isShells = focused.count > 1 && connection.owner(of: focused[0]) == connection.managerClient
        }
    }

    private let connection: XConnection
    private let frameless: FramelessWindows
    private let mutter: MutterWindows
    private var nudge: PointerNudge?
    /// The focus at the start of the lock. It is saved because, under Mutter and Marco, no window is active once the
    /// focus has gone to the shield or to a lock screen whose grab was refused.
    var focusAtLock: Focus?

    init(_ connection: XConnection) {
        self.connection = connection
        frameless = FramelessWindows(connection)
        mutter = MutterWindows(connection)
    }

    /// When `finishWhatIsDue` is to be called.
    var deadline: Instant? { .earliest(frameless.deadline, mutter.deadline, nudge?.endAt) }

    func finishWhatIsDue() {
        frameless.rescueIfDue()
        mutter.narrowIfDue()
        if Instant.now.hasReached(nudge?.endAt) { nudge.take()?.finish() }
    }

    func nudgePointer() {
        nudge.take()?.finish()
        nudge = PointerNudge(connection)
    }

    /// Remaps one window after another, each with its frame, until the grabs of `devices` have ended. After each remap,
    /// `takeGrabs` is called before the window's program can grab again. `takeGrabs` returns the devices that it is
    /// sure to have grabbed.
    func breakGrabs(_ devices: Devices, trying windows: [WindowID], takeGrabs: (WindowID) -> Devices) {
        var devices = devices
        let isUnderMutter = connection.isManagerMutter
        let focus = focusAtLock ?? Focus(connection)
        for window in windows {
            guard let grabbed = connection.grabbedDevices(), !grabbed.isDisjoint(with: devices) else { return }
            guard let top = connection.ancestry(of: window).last,
                let attributes = connection.reply(to: connection.getAttributes(of: top)), attributes.isViewable
            else { continue }
            func remap(_ holder: WindowID) {
                connection.whileOthersWait {
                    remapUnseen(holder)
                    devices.subtract(takeGrabs(window))
                }
            }
            let inner = connection.programsWindows(in: [top]).first ?? top
            let isManaged = connection.property(.wmState, of: inner) != nil
            if isManaged, isUnderMutter {
                mutter.remap(inner, in: top, focus: focus, by: remap)
            } else if isManaged, inner == top, attributes.override_redirect == 0 {
                frameless.remap(top, active: connection.activeWindow ?? focus.active) {
                    devices.subtract(takeGrabs(window))
                }
            } else {
                // KWin would show a remapped frame's last picture for ever, so the window's direct parent is remapped.
                // Under KWin that parent is a wrapper inside the frame.
                remap(isManaged ? connection.ancestry(of: inner).dropFirst().first ?? top : top)
            }
        }
    }

    /// Remaps a window without a request to the window manager, which therefore keeps its layout.
    private func remapUnseen(_ window: WindowID) {
        let focusCookie = connection.getFocus()
        // The window's program may have closed the window since it was last checked.
        let attributes = connection.reply(to: connection.getAttributes(of: window))
        guard let focus = connection.reply(to: focusCookie), let attributes, attributes.isViewable else { return }
        // While xlull holds the pointer grab, no other client gets crossing events. A window manager might move the
        // focus on such an event.
        _ = connection.grab(.pointer, on: connection.rootID)
        defer { xcb_ungrab_pointer(connection.xcb, 0) }
        xcb_unmap_window(connection.xcb, window)
        if attributes.override_redirect == 0 {
            connection.mapBehindManager(window)
        } else {
            xcb_map_window(connection.xcb, window)
        }
        xcb_set_input_focus(connection.xcb, focus.revert_to, focus.focus, 0)
    }
}
