/// What the display looked like at one moment: what is grabbed, and which windows are on top.
package struct DisplayProbe: Equatable, Sendable {
    package enum Depth: Equatable, Sendable {
        /// With nothing grabbed there is no lock screen and no obstacle, and the locker should start at once.
        /// While the shield is up, the windows are looked at all the same.
        case windowsIfGrabbed
        case windows
        /// Only the topmost windows, where a new lock screen would be. Unless another client holds the keyboard there
        /// is no answer, and xlull keeps the grabs of its covers.
        case topIfAnothersGrab
        /// Of the windows under the shield, only these and those that have changed since the last probe.
        case changes(watching: [WindowID])
    }

    package struct Screen: Equatable, Sendable {
        /// In pixels.
        package var area: Int
        /// The root's children from the top down, without the shield.
        package var windows: [TopLevelWindow]

        package init(area: Int, windows: [TopLevelWindow]) {
            self.area = area
            self.windows = windows
        }
    }

    /// What other clients hold. X does not say which clients.
    package var grabbed: Devices
    /// The shield has seen a grab of the keyboard end since the last probe. Another may have begun.
    package var wasKeyboardReleased: Bool = false
    /// Which key or button it is, is never read.
    package var isKeyDown: Bool = false
    package var isButtonDown: Bool = false
    package var screens: [Screen] = []
    /// Windows that the depth does not ask for have been left out.
    package var isPartial: Bool = false
    /// The id of the client whose window has the focus.
    package var focusClient: UInt32?
    package var managerName: String = ""
    /// The server can tell which process is behind a client.
    package var namesProcesses: Bool = true
    /// What xscreensaver says of itself, if it runs.
    package var isXScreenSaverLocked: Bool?

    package init(grabbed: Devices) {
        self.grabbed = grabbed
    }
}

/// A child of a root window.
package struct TopLevelWindow: Equatable, Sendable {
    package var id: WindowID
    /// The pixels of it that lie on the screen.
    package var area: Int
    package var isViewable: Bool = true
    package var hasFocus: Bool = false
    /// The window manager has given it the focus, which the shield or a locker may have taken since.
    package var isActive: Bool = false
    package var containsPointer: Bool = false
    /// The keyboard is grabbed, and this window's program was the last to be granted it, or that is not known.
    package var mayHoldKeyboard: Bool = false
    /// It is an application's own window, which the window manager has put in no frame.
    package var isFrameless: Bool = false
    /// Nil for a window that the window manager has a say in, and for its frame. Every lock screen and menu bypasses it.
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
        /// A menu, a drop-down list or what is being dragged.
        case menu
        case notification
        /// One of xlull's painters'.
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
