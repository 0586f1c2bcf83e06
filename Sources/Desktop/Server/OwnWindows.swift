import CX11
import IdleCore

/// Helpers that covers, overlays and the shield share for making their windows.
extension XConnection {
    static let largestWindowSize: UInt32 = 32767
    /// The `WM_CLASS` of xlull's own top-level windows. Compositors' rules can match it, and xlull uses it to tell its
    /// own windows from the user's.
    static let overlayClass = "xlull"

    /// Creates a child window with its parent's depth and visual, and no backing store. With another depth or visual,
    /// or with a backing store, the server would allocate gigabytes for a large window.
    func makeChild(of parent: WindowID, pixel: UInt, size: UInt32) -> Window {
        var attributes = XSetWindowAttributes()
        attributes.background_pixel = pixel
        attributes.override_redirect = 1
        let child = XCreateWindow(
            display, Window(parent), 0, 0, size, size, 0, Int32(CopyFromParent), UInt32(InputOutput), nil,
            UInt(CWBackPixel | CWOverrideRedirect), &attributes)
        // KWin takes an override-redirect child of its frame for a window at the screen's corner, and paints nothing
        // behind it unless it is transparent. The child stays opaque, because the server draws it into its parent.
        set(.opacity, of: WindowID(child), toNumbers: [0])
        return child
    }

    /// Creates a child window in the background colour of covers.
    package func makePanel(in parent: WindowID, depth: Int, size: UInt32) -> Window {
        makeChild(of: parent, pixel: Palette.pixel(Palette.calm, depth: depth), size: size)
    }

    package func nameOverlay(_ window: Window, title: String) {
        XStoreName(display, window, title)
        let names = Array("\(Self.overlayClass)\0\(Self.overlayClass)\0".utf8)
        let property = UInt32(atoms[.windowClass])
        xcb_change_property(xcb, 0, WindowID(window), property, XCB_ATOM_STRING.rawValue, 8, UInt32(names.count), names)
    }

    package func makeTransparentToInput(_ window: Window) {
        XShapeCombineRectangles(display, window, ShapeInput, 0, 0, nil, 0, ShapeSet, Unsorted)
    }
}
