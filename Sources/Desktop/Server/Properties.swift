import CX11
import IdleCore

struct Property {
    let type: Atom
    let bytes: [UInt8]

    var numbers: [UInt32] {
        bytes.withUnsafeBytes { raw in
            (0..<bytes.count / 4).map { raw.loadUnaligned(fromByteOffset: $0 * 4, as: UInt32.self) }
        }
    }

    /// The value as text. Programs put UTF-8 in properties of every type, so UTF-8 is tried first. A STRING property
    /// that is not valid UTF-8 is read as Latin-1.
    fileprivate var text: String {
        type == Atom(XCB_ATOM_STRING.rawValue) ? String(utf8OrLatin1: bytes) : String(decoding: bytes, as: UTF8.self)
    }

    /// The value as a list of NUL-terminated strings.
    var texts: [String] {
        bytes.split(separator: 0, omittingEmptySubsequences: false).dropLast().map {
            String(decoding: $0, as: UTF8.self)
        }
    }

    /// The value as the two names of `WM_CLASS`.
    var classNames: (instance: String, className: String) {
        let names = text.split(separator: "\0", omittingEmptySubsequences: false).map(String.init)
        return (names[0], names.dropFirst().first ?? "")
    }
}

extension XConnection {
    /// Returns how much of a property to read, in units of four bytes. Another program's property may have any length,
    /// so it is cut short. xlull's own lists are read in full, since they come from files of at most a megabyte.
    private static func lengthLimit(of name: Atoms.Name) -> UInt32 {
        [.sealedRules, .matchedTitles, .heldUnder].contains(name) ? 1 << 20 : 1024
    }

    func getProperty(_ name: Atoms.Name, of window: WindowID) -> Cookie<Property> {
        Cookie(
            sequence: xcb_get_property(xcb, 0, window, UInt32(atoms[name]), 0, 0, Self.lengthLimit(of: name)).sequence)
    }

    /// Returns the property, or nil if the request failed or the window has no such property.
    func reply(to cookie: Cookie<Property>) -> Property? {
        let property = reply(to: cookie.sequence) { raw in
            let reply: UnsafePointer<xcb_get_property_reply_t> = raw.typed()
            let count = Int(xcb_get_property_value_length(reply))
            let bytes = Array(UnsafeRawBufferPointer(start: xcb_get_property_value(reply), count: count))
            return Property(type: Atom(reply.pointee.type), bytes: bytes)
        }
        return property?.type == 0 ? nil : property
    }

    func listProperties(of window: WindowID) -> Cookie<[Atom]> {
        Cookie(sequence: xcb_list_properties(xcb, window).sequence)
    }

    func reply(to cookie: Cookie<[Atom]>) -> [Atom]? {
        reply(to: cookie.sequence) { raw in
            let count = Int(xcb_list_properties_atoms_length(raw.typed()))
            return UnsafeBufferPointer(start: xcb_list_properties_atoms(raw.typed()), count: count).map { Atom($0) }
        }
    }

    func property(_ name: Atoms.Name, of window: WindowID) -> Property? {
        reply(to: getProperty(name, of: window))
    }

    func text(of property: Property) -> String {
        guard property.type == atoms[.compoundText] else { return property.text }
        var bytes = property.bytes
        var list: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?
        var count: Int32 = 0
        bytes.withUnsafeMutableBufferPointer { buffer in
            var text = XTextProperty(
                value: buffer.baseAddress, encoding: property.type, format: 8, nitems: UInt(buffer.count))
            Xutf8TextPropertyToTextList(display, &text, &list, &count)
        }
        defer { XFreeStringList(list) }
        return list?.pointee.map { String(cString: $0) } ?? ""
    }

    func set(_ name: Atoms.Name, of window: WindowID, toNumbers numbers: [UInt32]) {
        xcb_change_property(
            xcb, 0, window, UInt32(atoms[name]), XCB_ATOM_CARDINAL.rawValue, 32, UInt32(numbers.count), numbers)
    }

    func set(_ name: Atoms.Name, of window: WindowID, toTexts texts: [String]) {
        let bytes = texts.flatMap { $0.utf8 + [0] }
        xcb_change_property(xcb, 0, window, UInt32(atoms[name]), UInt32(atoms[.utf8]), 8, UInt32(bytes.count), bytes)
    }
}
