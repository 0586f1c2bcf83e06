import CX11
import IdleCore
import Linux

/// Ends other clients' grabs. A grab ends when its window stops being viewable, so windows are unmapped and mapped again.
final class GrabBreaker {
    struct Focus {
        let active: WindowID?
        /// Mutter's shell has the keyboard, for its menu or its overview, and no remap frees that.
        let isShells: Bool

        init(_ connection: XConnection) {
            active = connection.activeWindow
            // The shell's stage lies inside the compositor's window. With nothing to focus, Mutter takes a root's child.
            let focused = connection.focusedWindow.map(connection.ancestry) ?? []
            isShells = focused.count > 1 && connection.owner(of: focused[0]) == connection.managerClient
        }
    }

    private let connection: XConnection
    private let frameless: FramelessWindows
    private let mutter: MutterWindows
    private var nudge: PointerNudge?
    /// Under Mutter and Marco, no window is active once the shield or a lock screen that was refused has the focus.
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

    /// Remaps one window after another, with its frame, until the grabs have ended. After each, `takeGrabs` is called
    /// before the window's program can ask for them again, and returns those that it is sure to have taken.
    func breakGrabs(_ devices: Devices, trying windows: [WindowID], takeGrabs: (WindowID) -> Devices) {
        var devices = devices
        let isUnderMutter = KnownManagers.isMutter(connection.managerName ?? "")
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
                // KWin would show a remapped frame's last picture for good, and has a wrapper inside the frame.
                remap(isManaged ? connection.ancestry(of: inner).dropFirst().first ?? top : top)
            }
        }
    }

    /// The window manager is not asked, and so keeps its layout.
    private func remapUnseen(_ window: WindowID) {
        let focusCookie = connection.getFocus()
        // Its program may have closed it since it was last looked at.
        let attributes = connection.reply(to: connection.getAttributes(of: window))
        guard let focus = connection.reply(to: focusCookie), let attributes, attributes.isViewable else { return }
        // During a grab no other client hears the pointer cross, at which a window manager might move the focus.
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
