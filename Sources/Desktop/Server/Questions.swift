import CX11
import IdleCore

/// A question that is on its way. Each must be answered once, or its reply stays in memory.
struct Cookie<Answer> {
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
        let text = String(bytes: bytes)
        return type != Atom(XCB_ATOM_STRING.rawValue) || text.utf8.elementsEqual(bytes) ? text : String(latin1: bytes)
    }

    /// Read as `WM_CLASS`.
    var classNames: (instance: String, className: String) {
        let names = text.parts(by: "\0")
        return (names[0], names.dropFirst().first ?? "")
    }
}

struct WindowTree {
    let parent: WindowID
    /// From the bottom of the stack to the top.
    let children: [WindowID]
}

/// The questions of the core protocol. Ask many, then take their answers: together they cost one round trip.
extension Connection {
    typealias Attributes = xcb_get_window_attributes_reply_t
    typealias Geometry = xcb_get_geometry_reply_t

    /// It reads 4096 bytes at most, however long the property is.
    func ask(_ name: Atoms.Name, of window: WindowID) -> Cookie<Property> {
        Cookie(sequence: xcb_get_property(xcb, 0, window, UInt32(atoms[name]), 0, 0, 1024).sequence)
    }

    func askAttributes(of window: WindowID) -> Cookie<Attributes> {
        Cookie(sequence: xcb_get_window_attributes(xcb, window).sequence)
    }

    func askGeometry(of window: WindowID) -> Cookie<Geometry> {
        Cookie(sequence: xcb_get_geometry(xcb, window).sequence)
    }

    func queryTree(of window: WindowID) -> Cookie<WindowTree> {
        Cookie(sequence: xcb_query_tree(xcb, window).sequence)
    }

    func askPointer(over window: WindowID) -> Cookie<xcb_query_pointer_reply_t> {
        Cookie(sequence: xcb_query_pointer(xcb, window).sequence)
    }

    func askFocus() -> Cookie<xcb_get_input_focus_reply_t> {
        Cookie(sequence: xcb_get_input_focus(xcb).sequence)
    }

    func askOwner(ofSelection selection: Atom) -> Cookie<xcb_get_selection_owner_reply_t> {
        Cookie(sequence: xcb_get_selection_owner(xcb, UInt32(selection)).sequence)
    }

    func answer<Reply: BitwiseCopyable>(_ question: Cookie<Reply>) -> Reply? {
        answer(question.sequence) { $0.load(as: Reply.self) }
    }

    /// Nil too where the window has no such property.
    func answer(_ question: Cookie<Property>) -> Property? {
        let property = answer(question.sequence) { raw in
            let reply = raw.assumingMemoryBound(to: xcb_get_property_reply_t.self)
            let count = Int(xcb_get_property_value_length(reply))
            let bytes = Array(UnsafeRawBufferPointer(start: xcb_get_property_value(reply), count: count))
            return Property(type: Atom(reply.pointee.type), bytes: bytes)
        }
        return property?.type == 0 ? nil : property
    }

    func answer(_ question: Cookie<WindowTree>) -> WindowTree? {
        answer(question.sequence) { raw in
            let reply = raw.assumingMemoryBound(to: xcb_query_tree_reply_t.self)
            let children = UnsafeBufferPointer(
                start: xcb_query_tree_children(reply), count: Int(reply.pointee.children_len))
            return WindowTree(parent: reply.pointee.parent, children: Array(children))
        }
    }

    func property(_ name: Atoms.Name, of window: WindowID) -> Property? {
        answer(ask(name, of: window))
    }

    func set(_ name: Atoms.Name, of window: WindowID, toNumber number: UInt32) {
        var value = number
        xcb_change_property(xcb, 0, window, UInt32(atoms[name]), XCB_ATOM_CARDINAL.rawValue, 32, 1, &value)
    }

    package func exists(_ window: WindowID) -> Bool {
        answer(askAttributes(of: window)) != nil
    }

    var rootID: WindowID { WindowID(root) }
}

extension Connection.Attributes {
    var isInputOnly: Bool { Int32(_class) == InputOnly }
    var isViewable: Bool { Int32(map_state) == IsViewable }
}
