/// What is known of another program's top-level window.
package struct WindowInfo: Equatable, Sendable {
    package enum Kind: Equatable, Sendable {
        case normal
        case dialog
        case notification
        /// A menu, a drop-down list or a tooltip. Its program creates it again when it is needed.
        case menu
        /// Any other override-redirect window. It may hold someone's work.
        case borderless
    }

    package var id: WindowID
    package var className: String = ""
    package var instance: String = ""
    /// The window's real title, even while xlull hides the title.
    package var title: String = ""
    /// The title patterns that this daemon or an earlier one has seen the window match.
    package var matchedTitles: [String] = []
    /// The names of the rules under which this daemon or an earlier one has held the window, although it did not match
    /// them.
    package var heldUnder: [String] = []
    package var pid: Int?
    /// The job that the window's process belongs to, if xlull itself started the process.
    package var job: JobID?
    /// The id of the X client that owns the window. It is the same for all windows of one connection.
    package var owner: UInt32 = 0
    package var transientFor: WindowID?
    /// For a menu, the window that had the focus when the menu was inspected, and that window's ancestors.
    package var focusPath: [WindowID] = []
    package var kind: Kind = .normal
    /// True if the window is on the screen, minimised or on another workspace. Toolkits keep other windows that nobody
    /// ever sees.
    package var isOpen: Bool = true

    package init(id: WindowID) {
        self.id = id
    }

    var isPopup: Bool { kind == .menu || kind == .borderless }

    /// True if this is a normal window that is not transient for another window.
    var isMainWindow: Bool { kind == .normal && transientFor == nil }
}
