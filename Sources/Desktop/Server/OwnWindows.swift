import CX11
import IdleCore

/// What covers, overlays and the shield have in common.
extension XConnection {
    static let largestWindowSize: UInt32 = 32767
    /// The class of xlull's own top-level windows, for compositors' rules, and to tell them from the desk.
    static let overlayClass = "xlull"

    /// With any other depth or visual, or a backing store, the server would allocate gigabytes for a large one.
    func makeChild(of parent: WindowID, pixel: UInt, size: UInt32) -> Window {
        var attributes = XSetWindowAttributes()
        attributes.background_pixel = pixel
        attributes.override_redirect = 1
        return XCreateWindow(
            display, Window(parent), 0, 0, size, size, 0, Int32(CopyFromParent), UInt32(InputOutput), nil,
            UInt(CWBackPixel | CWOverrideRedirect), &attributes)
    }

    /// A child in the colour of covers.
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
