/// What is known of another program's top-level window.
package struct WindowInfo: Equatable, Sendable {
    package enum Kind: Equatable, Sendable {
        case normal
        case dialog
        case notification
        /// A menu, a drop-down list or a tooltip, which its program makes again when it is wanted.
        case menu
        /// Anything else that bypasses the window manager. It may hold someone's work.
        case borderless
    }

    package var id: WindowID
    package var className: String = ""
    package var instance: String = ""
    /// The real title, also while it is hidden.
    package var title: String = ""
    /// The title patterns that some xlull has seen it match.
    package var matchedTitles: [String] = []
    /// The names of the rules that some xlull has held it under though it did not match them.
    package var heldUnder: [String] = []
    package var pid: Int?
    /// The job that its process belongs to, if xlull itself started that.
    package var job: JobID?
    /// The same for all windows of one X connection.
    package var owner: UInt32 = 0
    package var transientFor: WindowID?
    /// For a menu: the window that had the focus when it was looked at, and those that this lies in.
    package var focusPath: [WindowID] = []
    package var kind: Kind = .normal
    /// On the screen, minimised or on another workspace. Toolkits keep other windows that nobody ever sees.
    package var isOpen: Bool = true

    package init(id: WindowID) {
        self.id = id
    }

    var isPopup: Bool { kind == .menu || kind == .borderless }

    /// It belongs to no other window.
    var isMainWindow: Bool { kind == .normal && transientFor == nil }
}
