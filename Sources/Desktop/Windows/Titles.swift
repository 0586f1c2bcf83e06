import CX11
import IdleCore
import Linux

/// Hides a window's titles, and keeps the real ones in properties of the same window, where they outlive xlull.
///
/// The real title and the placeholder are swapped in one RotateProperties request. So no change that the application
/// makes can be lost in between, and a title of any length costs the same.
struct Titles {
    private static let english = "Hidden by xlull"
    /// The placeholder title in each language, as translated by a language model. The table is built in because gettext
    /// would cost the daemon memory, and could block on a file.
    private static let placeholders = [
        "en": english, "de": "Von xlull verborgen", "es": "Oculta por xlull", "fr": "Masquée par xlull",
        "ja": "xlull により非表示", "pt": "Oculta pelo xlull",
    ]
    private static let placeholder = Process.languages.lazy.compactMap { placeholders[$0] }.first ?? english
    private static let pairs: [(shown: Atoms.Name, real: Atoms.Name)] = [
        (.netName, .realNetName), (.name, .realName), (.netIconName, .realNetIconName), (.iconName, .realIconName),
    ]

    let connection: XConnection

    static func isPlaceholder(_ property: Property) -> Bool {
        placeholders.values.contains { property.bytes.elementsEqual($0.utf8) }
    }

    func isTitle(_ atom: Atom) -> Bool {
        Self.pairs.contains { connection.atoms[$0.shown] == atom }
    }

    func areHidden(of window: WindowID) -> Bool {
        Self.pairs.contains { connection.property($0.real, of: window) != nil }
    }

    func hide(_ windows: [WindowID]) {
        forEachTitle(of: windows) { window, pair, shown in
            guard let shown, !Self.isPlaceholder(shown) else { return }
            let isPlain = (pair.shown == .name || pair.shown == .iconName) && Self.placeholder.allSatisfy(\.isASCII)
            let type = isPlain ? XCB_ATOM_STRING.rawValue : UInt32(connection.atoms[.utf8])
            let real = UInt32(connection.atoms[pair.real])
            let length = UInt32(Self.placeholder.utf8.count)
            xcb_change_property(connection.xcb, 0, window, real, type, 8, length, Self.placeholder)
            swap(pair, of: window)
        }
    }

    func reveal(_ windows: [WindowID]) {
        forEachTitle(of: windows) { window, pair, shown in
            if let shown, Self.isPlaceholder(shown) { swap(pair, of: window) }
            xcb_delete_property(connection.xcb, window, UInt32(connection.atoms[pair.real]))
        }
    }

    /// Sets or removes the root window's mark that some titles are hidden. The next daemon has to check every window
    /// only if it finds the mark, which means that this daemon was killed with titles hidden.
    func mark(anyHidden: Bool) {
        if anyHidden {
            connection.set(.titlesHidden, of: connection.rootID, toNumbers: [1])
        } else {
            XDeleteProperty(connection.display, connection.root, connection.atoms[.titlesHidden])
        }
    }

    var mayBeHidden: Bool { connection.property(.titlesHidden, of: connection.rootID) != nil }

    private func forEachTitle(
        of windows: [WindowID], _ body: (WindowID, (shown: Atoms.Name, real: Atoms.Name), Property?) -> Void
    ) {
        let pairs = Self.pairs
        let cookies = windows.flatMap { window in pairs.map { connection.getProperty($0.shown, of: window) } }
        let replies = cookies.map { connection.reply(to: $0) }
        // If the server has not answered, a hidden title would look like a missing one, and the real title
        // would be deleted.
        guard !connection.isStalled else { return }
        for (index, shown) in replies.enumerated() {
            body(windows[index / pairs.count], pairs[index % pairs.count], shown)
        }
    }

    private func swap(_ pair: (shown: Atoms.Name, real: Atoms.Name), of window: WindowID) {
        xcb_rotate_properties(
            connection.xcb, window, 2, 1, [pair.shown, pair.real].map { UInt32(connection.atoms[$0]) })
    }
}
