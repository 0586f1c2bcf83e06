import CX11
import IdleCore

/// A request that has been sent. Its reply must be taken exactly once, or the reply stays in memory.
struct Cookie<Reply> {
    let sequence: UInt32
}

struct WindowTree {
    let parent: WindowID
    /// The children in stacking order, from the bottom to the top.
    let children: [WindowID]
}

/// The core protocol's requests that have replies. Send many, then take their replies: together they cost
/// one round trip.
extension XConnection {
    typealias Attributes = xcb_get_window_attributes_reply_t
    typealias Geometry = xcb_get_geometry_reply_t

    func getAttributes(of window: WindowID) -> Cookie<Attributes> {
        Cookie(sequence: xcb_get_window_attributes(xcb, window).sequence)
    }

    func getGeometry(of window: WindowID) -> Cookie<Geometry> {
        Cookie(sequence: xcb_get_geometry(xcb, window).sequence)
    }

    func queryTree(of window: WindowID) -> Cookie<WindowTree> {
        Cookie(sequence: xcb_query_tree(xcb, window).sequence)
    }

    /// The bits of a pointer's mask that stand for buttons.
    static let buttonMask = UInt16(Button1Mask | Button2Mask | Button3Mask | Button4Mask | Button5Mask)

    func queryPointer(over window: WindowID) -> Cookie<xcb_query_pointer_reply_t> {
        Cookie(sequence: xcb_query_pointer(xcb, window).sequence)
    }

    func getFocus() -> Cookie<xcb_get_input_focus_reply_t> {
        Cookie(sequence: xcb_get_input_focus(xcb).sequence)
    }

    /// Returns the window that owns the selection, or nil if the selection has no owner.
    func holder(of selection: Atom) -> WindowID? {
        let cookie = Cookie<xcb_get_selection_owner_reply_t>(
            sequence: xcb_get_selection_owner(xcb, UInt32(selection)).sequence)
        return reply(to: cookie).flatMap { $0.owner == None ? nil : $0.owner }
    }

    func reply<Reply: BitwiseCopyable>(to cookie: Cookie<Reply>) -> Reply? {
        reply(to: cookie.sequence) { $0.load(as: Reply.self) }
    }

    func reply(to cookie: Cookie<WindowTree>) -> WindowTree? {
        reply(to: cookie.sequence) { raw in
            let reply: UnsafePointer<xcb_query_tree_reply_t> = raw.typed()
            let children = UnsafeBufferPointer(
                start: xcb_query_tree_children(reply), count: Int(reply.pointee.children_len))
            return WindowTree(parent: reply.pointee.parent, children: Array(children))
        }
    }

    package func exists(_ window: WindowID) -> Bool {
        reply(to: getAttributes(of: window)) != nil
    }

    func isViewable(_ window: WindowID) -> Bool {
        reply(to: getAttributes(of: window))?.isViewable ?? false
    }

    var isKeyDown: Bool? { keysDown.map { $0 > 0 } }

    /// The number of keys that are down, or nil if the server does not answer. This property never reveals which
    /// keys they are.
    var keysDown: Int? {
        reply(to: xcb_query_keymap(xcb).sequence) { reply in
            withUnsafeBytes(of: reply.load(as: xcb_query_keymap_reply_t.self).keys) {
                $0.reduce(0) { $0 + $1.nonzeroBitCount }
            }
        }
    }

    /// Returns the window's size, or nil if the window has been destroyed.
    package func size(of window: WindowID) -> (width: Int, height: Int)? {
        reply(to: getGeometry(of: window)).map { (Int($0.width), Int($0.height)) }
    }

    package func depth(of window: WindowID) -> Int? {
        reply(to: getGeometry(of: window)).map { Int($0.depth) }
    }

    /// Returns a window of the screen's compositor, or nil if no compositor runs.
    func compositor(onScreen number: Int) -> WindowID? {
        let name = "_NET_WM_CM_S\(number)"
        let atom = reply(to: xcb_intern_atom(xcb, 1, UInt16(name.utf8.count), name).sequence) {
            $0.load(as: xcb_intern_atom_reply_t.self).atom
        }
        guard let atom, atom != 0 else { return nil }
        return holder(of: Atom(atom))
    }

    /// The root window of every screen, indexed by screen number.
    var roots: [WindowID] { (0..<XScreenCount(display)).map { WindowID(XRootWindow(display, $0)) } }

    var defaultScreen: Int { Int(XDefaultScreen(display)) }

    package var rootID: WindowID { WindowID(root) }
}

extension UnsafeMutableRawPointer {
    /// Casts a raw reply to the pointer type that an XCB accessor function takes.
    func typed<Reply>() -> UnsafePointer<Reply> {
        UnsafePointer(assumingMemoryBound(to: Reply.self))
    }
}

extension XConnection.Attributes {
    var isInputOnly: Bool { Int32(_class) == InputOnly }
    var isViewable: Bool { Int32(map_state) == IsViewable }
}
