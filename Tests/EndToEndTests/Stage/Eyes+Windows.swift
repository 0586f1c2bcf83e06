import CX11

/// Red windows that the test creates on its own connection.
extension Eyes {
    @discardableResult
    func makeWindow(class name: String? = "records", title: [UInt8] = Array("Record".utf8), x: Int32 = 20) -> Window {
        let window = XCreateSimpleWindow(display, root, x, 300, 200, 200, 0, 0, Self.red)
        if let name {
            let text = Array("\(name)\0\(name)\0".utf8)
            XChangeProperty(
                display, window, XInternAtom(display, "WM_CLASS", 0), 31, 8, PropModeReplace, text, Int32(text.count))
        }
        XChangeProperty(
            display, window, XInternAtom(display, "WM_NAME", 0), 31, 8, PropModeReplace, title, Int32(title.count))
        XMapWindow(display, window)
        sync()
        return window
    }

    /// Maps an override-redirect window that has no `WM_TRANSIENT_FOR`.
    func makePopup(type: String?) -> Window {
        let window = XCreateSimpleWindow(display, root, 600, 20, 100, 100, 0, 0, Self.red)
        var attributes = XSetWindowAttributes()
        attributes.override_redirect = 1
        XChangeWindowAttributes(display, window, UInt(CWOverrideRedirect), &attributes)
        if let type {
            withUnsafeBytes(of: XInternAtom(display, type, 0)) { value in
                let name = XInternAtom(display, "_NET_WM_WINDOW_TYPE", 0)
                _ = XChangeProperty(display, window, name, 4, 32, PropModeReplace, Array(value), 1)
            }
        }
        XMapWindow(display, window)
        sync()
        return window
    }
}
