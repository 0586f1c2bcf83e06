import CX11
import IdleCore

/// A request that is on its way. Its reply must be taken once, or it stays in memory.
struct Cookie<Reply> {
    fileprivate let sequence: UInt32
}

struct Property {
    let type: Atom
    let bytes: [UInt8]

    var numbers: [UInt32] {
        bytes.withUnsafeBytes { raw in
            (0..<bytes.count / 4).map { raw.loadUnaligned(fromByteOffset: $0 * 4, as: UInt32.self) }
        }
    }

    /// Programs put UTF-8 in properties of every type, and what is not UTF-8 in a plain string is Latin-1.
    var text: String {
        type == Atom(XCB_ATOM_STRING.rawValue) ? String(utf8OrLatin1: bytes) : String(decoding: bytes, as: UTF8.self)
    }

    /// Read as `WM_CLASS`.
    var classNames: (instance: String, className: String) {
        let names = text.split(separator: "\0", omittingEmptySubsequences: false).map(String.init)
        return (names[0], names.dropFirst().first ?? "")
    }
}

struct WindowTree {
    let parent: WindowID
    /// From the bottom of the stack to the top.
    let children: [WindowID]
}

/// The core protocol's requests that have replies. Send many, then take their replies: together they cost one round trip.
extension XConnection {
    typealias Attributes = xcb_get_window_attributes_reply_t
    typealias Geometry = xcb_get_geometry_reply_t

    /// It reads 4096 bytes at most, however long the property is.
    func getProperty(_ name: Atoms.Name, of window: WindowID) -> Cookie<Property> {
        Cookie(sequence: xcb_get_property(xcb, 0, window, UInt32(atoms[name]), 0, 0, 1024).sequence)
    }

    func getAttributes(of window: WindowID) -> Cookie<Attributes> {
        Cookie(sequence: xcb_get_window_attributes(xcb, window).sequence)
    }

    func getGeometry(of window: WindowID) -> Cookie<Geometry> {
        Cookie(sequence: xcb_get_geometry(xcb, window).sequence)
    }

    func queryTree(of window: WindowID) -> Cookie<WindowTree> {
        Cookie(sequence: xcb_query_tree(xcb, window).sequence)
    }

    func queryPointer(over window: WindowID) -> Cookie<xcb_query_pointer_reply_t> {
        Cookie(sequence: xcb_query_pointer(xcb, window).sequence)
    }

    func getFocus() -> Cookie<xcb_get_input_focus_reply_t> {
        Cookie(sequence: xcb_get_input_focus(xcb).sequence)
    }

    func getOwner(ofSelection selection: Atom) -> Cookie<xcb_get_selection_owner_reply_t> {
        Cookie(sequence: xcb_get_selection_owner(xcb, UInt32(selection)).sequence)
    }

    func reply<Reply: BitwiseCopyable>(to cookie: Cookie<Reply>) -> Reply? {
        reply(to: cookie.sequence) { $0.load(as: Reply.self) }
    }

    /// Nil too where the window has no such property.
    func reply(to cookie: Cookie<Property>) -> Property? {
        let property = reply(to: cookie.sequence) { raw in
            let reply: UnsafePointer<xcb_get_property_reply_t> = raw.typed()
            let count = Int(xcb_get_property_value_length(reply))
            let bytes = Array(UnsafeRawBufferPointer(start: xcb_get_property_value(reply), count: count))
            return Property(type: Atom(reply.pointee.type), bytes: bytes)
        }
        return property?.type == 0 ? nil : property
    }

    func reply(to cookie: Cookie<WindowTree>) -> WindowTree? {
        reply(to: cookie.sequence) { raw in
            let reply: UnsafePointer<xcb_query_tree_reply_t> = raw.typed()
            let children = UnsafeBufferPointer(
                start: xcb_query_tree_children(reply), count: Int(reply.pointee.children_len))
            return WindowTree(parent: reply.pointee.parent, children: Array(children))
        }
    }

    func property(_ name: Atoms.Name, of window: WindowID) -> Property? {
        reply(to: getProperty(name, of: window))
    }

    func set(_ name: Atoms.Name, of window: WindowID, toNumber number: UInt32) {
        var value = number
        xcb_change_property(xcb, 0, window, UInt32(atoms[name]), XCB_ATOM_CARDINAL.rawValue, 32, 1, &value)
    }

    package func exists(_ window: WindowID) -> Bool {
        reply(to: getAttributes(of: window)) != nil
    }

    /// Nil for a window that has gone.
    package func size(of window: WindowID) -> (width: Int, height: Int)? {
        reply(to: getGeometry(of: window)).map { (Int($0.width), Int($0.height)) }
    }

    func hasCompositor(onScreen number: Int) -> Bool {
        let name = "_NET_WM_CM_S\(number)"
        let atom = reply(to: xcb_intern_atom(xcb, 1, UInt16(name.utf8.count), name).sequence) {
            $0.load(as: xcb_intern_atom_reply_t.self).atom
        }
        guard let atom, atom != 0 else { return false }
        return reply(to: getOwner(ofSelection: Atom(atom))).map { $0.owner != 0 } ?? false
    }

    /// Of every screen, by its number.
    var roots: [WindowID] { (0..<XScreenCount(display)).map { WindowID(XRootWindow(display, $0)) } }

    package var rootID: WindowID { WindowID(root) }
}

extension UnsafeMutableRawPointer {
    /// A reply, as the type that one of XCB's accessors takes.
    func typed<Reply>() -> UnsafePointer<Reply> {
        UnsafePointer(assumingMemoryBound(to: Reply.self))
    }
}

extension XConnection.Attributes {
    var isInputOnly: Bool { Int32(_class) == InputOnly }
    var isViewable: Bool { Int32(map_state) == IsViewable }
}
