/// What the display looked like at one moment: what is grabbed, and which windows are on top.
package struct DisplayProbe: Equatable, Sendable {
    package enum Depth: Equatable, Sendable {
        /// Look at the windows only if something is grabbed, or the shield is up. With nothing grabbed there is no lock
        /// screen and no obstacle, and the locker should start at once.
        case windowsIfGrabbed
        case windows
        /// Look only at the topmost windows, where a new lock screen would be. Unless another client holds the
        /// keyboard, no probe is made or reported, and xlull keeps the grabs of its covers.
        case topIfAnothersGrab
        /// Look at the windows above the shield. Below the shield, look only at the watched windows and at those that
        /// have changed since the last probe.
        case changes(watching: [WindowID])
    }

    package struct Screen: Equatable, Sendable {
        /// The screen's area, in pixels.
        package var area: Int
        /// The root's children from the top down, without the shield.
        package var windows: [TopLevelWindow]

        package init(area: Int, windows: [TopLevelWindow]) {
            self.area = area
            self.windows = windows
        }
    }

    /// The devices that other clients have grabbed. X does not say which clients.
    package var grabbed: Devices
    /// True if the shield has seen a keyboard grab end since the last probe. Another grab may have begun.
    package var wasKeyboardReleased: Bool = false
    /// True if any key is down. xlull never reads which key or button it is.
    package var isKeyDown: Bool = false
    package var isButtonDown: Bool = false
    package var screens: [Screen] = []
    /// True if windows that the probe's `Depth` does not ask for have been left out.
    package var isPartial: Bool = false
    /// The id of the client whose window has the focus.
    package var focusClient: UInt32?
    package var managerName: String = ""
    /// True if the server can tell which process is behind a client.
    package var namesProcesses: Bool = true
    /// Whether xscreensaver says that it is locked, or nil if it does not run.
    package var isXScreenSaverLocked: Bool?

    package init(grabbed: Devices) {
        self.grabbed = grabbed
    }
}

/// A child of a root window.
package struct TopLevelWindow: Equatable, Sendable {
    package var id: WindowID
    /// The number of the window's pixels that lie on the screen.
    package var area: Int
    package var isViewable: Bool = true
    package var hasFocus: Bool = false
    /// True if the window manager has made this the active window. The shield or a locker may have taken the focus
    /// since.
    package var isActive: Bool = false
    package var containsPointer: Bool = false
    /// True if the keyboard is grabbed, and either this window's program was the last to be granted it or the last such
    /// program is unknown.
    package var mayHoldKeyboard: Bool = false
    /// True if this is an application's own window, which the window manager has not reparented into a frame.
    package var isFrameless: Bool = false
    /// Nil for a managed window and for its frame. Every lock screen and menu is override-redirect.
    package var overrideRedirect: OverrideRedirect?

    package init(id: WindowID, area: Int, overrideRedirect: OverrideRedirect? = nil) {
        self.id = id
        self.area = area
        self.overrideRedirect = overrideRedirect
    }
}

/// What is known of an override-redirect window.
package struct OverrideRedirect: Equatable, Sendable {
    package enum Role: Equatable, Sendable {
        /// A menu, a drop-down list or an item that is being dragged.
        case menu
        case notification
        /// A window of one of xlull's painters.
        case overlay
        case other
    }

    package enum Fill: Equatable, Sendable {
        case opaque, translucent, inputOnly
    }

    package var client: XClient
    package var className: String?
    package var role: Role
    package var fill: Fill

    package init(client: XClient, className: String? = nil, role: Role = .other, fill: Fill = .opaque) {
        self.client = client
        self.className = className
        self.role = role
        self.fill = fill
    }
}
