/// What the display looked like at one moment: whether the keyboard is grabbed, and which windows are on top.
package struct DisplayProbe: Equatable, Sendable {
    /// A child of the root that can be seen.
    package struct Window: Equatable, Sendable {
        package var id: WindowID
        /// In pixels.
        package var area: Int
        /// Only for an override-redirect window, which every lock screen is.
        package var owner: Owner?

        package init(id: WindowID, area: Int, owner: Owner?) {
            self.id = id
            self.area = area
            self.owner = owner
        }
    }

    /// The program behind a window.
    package struct Owner: Equatable, Sendable {
        package var className: String?
        /// The process that opened the connection. It may have forked and ended since.
        package var pid: Int?
        /// Nil once that process has ended.
        package var processName: String?
        package var job: Job?

        package init(className: String? = nil, pid: Int? = nil, processName: String? = nil, job: Job? = nil) {
            self.className = className
            self.pid = pid
            self.processName = processName
            self.job = job
        }
    }

    /// Nil if the server does not answer.
    package var isKeyboardGrabbed: Bool?
    package var screenArea: Int = 0
    /// From the top down. They are looked at only while the keyboard is grabbed.
    package var windows: [Window] = []
    /// What xscreensaver says of itself, if it runs.
    package var isXScreenSaverLocked: Bool?

    package init(isKeyboardGrabbed: Bool?) {
        self.isKeyboardGrabbed = isKeyboardGrabbed
    }
}
