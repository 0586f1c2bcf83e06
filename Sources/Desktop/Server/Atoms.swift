import CX11

/// The atoms that xlull uses, interned in one round trip.
struct Atoms {
    enum Name: String, CaseIterable {
        case utf8 = "UTF8_STRING"
        case wmState = "WM_STATE"
        case protocols = "WM_PROTOCOLS"
        case deleteWindow = "WM_DELETE_WINDOW"
        case windowClass = "WM_CLASS"
        case transientFor = "WM_TRANSIENT_FOR"
        case clipboard = "CLIPBOARD"
        case clipboardManager = "CLIPBOARD_MANAGER"
        case targets = "TARGETS"
        case compoundText = "COMPOUND_TEXT"
        case managerCheck = "_NET_SUPPORTING_WM_CHECK"
        case pid = "_NET_WM_PID"
        case windowType = "_NET_WM_WINDOW_TYPE"
        case dialog = "_NET_WM_WINDOW_TYPE_DIALOG"
        case menu = "_NET_WM_WINDOW_TYPE_MENU"
        case popupMenu = "_NET_WM_WINDOW_TYPE_POPUP_MENU"
        case dropdownMenu = "_NET_WM_WINDOW_TYPE_DROPDOWN_MENU"
        case combo = "_NET_WM_WINDOW_TYPE_COMBO"
        case dragAndDrop = "_NET_WM_WINDOW_TYPE_DND"
        case tooltip = "_NET_WM_WINDOW_TYPE_TOOLTIP"
        case notification = "_NET_WM_WINDOW_TYPE_NOTIFICATION"
        case opacity = "_NET_WM_WINDOW_OPACITY"
        case bypassCompositor = "_NET_WM_BYPASS_COMPOSITOR"
        case activeWindow = "_NET_ACTIVE_WINDOW"
        case stacking = "_NET_CLIENT_LIST_STACKING"
        case restack = "_NET_RESTACK_WINDOW"
        case workspace = "_NET_WM_DESKTOP"
        case netState = "_NET_WM_STATE"
        case fullscreen = "_NET_WM_STATE_FULLSCREEN"
        case fullWidth = "_NET_WM_STATE_MAXIMIZED_HORZ"
        case fullHeight = "_NET_WM_STATE_MAXIMIZED_VERT"
        case focused = "_NET_WM_STATE_FOCUSED"
        case demandsAttention = "_NET_WM_STATE_DEMANDS_ATTENTION"
        case hidden = "_NET_WM_STATE_HIDDEN"
        case shadow = "_GTK_FRAME_EXTENTS"
        case frameExtents = "_NET_FRAME_EXTENTS"
        case requestFrameExtents = "_NET_REQUEST_FRAME_EXTENTS"
        case frameDrawn = "_NET_WM_FRAME_DRAWN"
        case saverSuspend = "SaverSuspend"
        case saverStatus = "_SCREENSAVER_STATUS"
        case blank = "BLANK"
        case lock = "LOCK"
        case auth = "AUTH"
        case netName = "_NET_WM_NAME"
        case name = "WM_NAME"
        case netIconName = "_NET_WM_ICON_NAME"
        case iconName = "WM_ICON_NAME"
        case realNetName = "_XLULL_NET_WM_NAME"
        case realName = "_XLULL_WM_NAME"
        case realNetIconName = "_XLULL_NET_WM_ICON_NAME"
        case realIconName = "_XLULL_WM_ICON_NAME"
        case titlesHidden = "_XLULL_TITLES_HIDDEN"
        case matchedTitles = "_XLULL_MATCHED_TITLES"
        case heldUnder = "_XLULL_HELD_UNDER"
        case sealedRules = "_XLULL_SEALED_RULES"
        case manager = "MANAGER"
        case daemon = "_XLULL_DAEMON"
        case turn = "_XLULL_TURN"
        case lockMark = "_XLULL_LOCKED"
        case exitMark = "_XLULL_EXIT"
        case keeper = "_XLULL_KEEPER"
        case focusBefore = "_XLULL_FOCUS_BEFORE"
    }

    /// The types of window that normally hold a grab while they are open.
    static let menuTypes: [Name] = [.menu, .popupMenu, .dropdownMenu, .combo, .dragAndDrop]

    /// The sets of states in which a window fills the screen.
    static let enlargements: [[Name]] = [[.fullscreen], [.fullWidth, .fullHeight]]

    private var values: [Name: Atom] = [:]

    init(_ xcb: OpaquePointer) {
        let cookies = Name.allCases.map { xcb_intern_atom(xcb, 0, UInt16($0.rawValue.utf8.count), $0.rawValue) }
        for (name, cookie) in zip(Name.allCases, cookies) {
            let reply = xcb_intern_atom_reply(xcb, cookie, nil)
            values[name] = reply.map { Atom($0.pointee.atom) }
            free(reply)
        }
    }

    subscript(name: Name) -> Atom {
        values[name] ?? Atom(None)
    }
}
