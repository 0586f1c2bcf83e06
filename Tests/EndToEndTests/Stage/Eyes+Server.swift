import CX11
import Foundation

/// What the server and the window manager know, beyond pixels.
extension Eyes {
    var hasManager: Bool { !windows(in: "_NET_SUPPORTING_WM_CHECK").isEmpty }
    var managedWindows: Set<Window> { Set(windows(in: "_NET_CLIENT_LIST")) }
    var isShieldUp: Bool { !windows(titled: "xlull shield").isEmpty }

    /// True if the shield is large enough to hide the desk. Until xlull has seen an opaque lock screen, the shield is
    /// one pixel in size and only blocks keys.
    var isShieldOverDesk: Bool {
        windows(titled: "xlull shield").contains { place(of: $0).width >= place(of: root).width }
    }

    var pointer: [Int16] {
        let xcb = XGetXCBConnection(display)
        guard let reply = xcb_query_pointer_reply(xcb, xcb_query_pointer(xcb, UInt32(root)), nil) else { return [] }
        defer { free(reply) }
        return [reply.pointee.root_x, reply.pointee.root_y]
    }

    var focus: Window {
        var window = Window()
        var revert = Int32()
        XGetInputFocus(display, &window, &revert)
        return window
    }

    /// Waits until the window manager has handled everything so far, by having it resize a window. A manager takes
    /// requests in order but may act only at the end of a batch, so the window is resized twice.
    func awaitManager(line: Int = #line, file: String = #fileID) throws {
        let window = XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, 0, 0)
        defer { XDestroyWindow(display, window) }
        for width: UInt32 in [2, 3] {
            try until("the window manager", line: line, file: file) {
                // A manager that is still starting may drop a request.
                XResizeWindow(display, window, width, 1)
                return place(of: window).width == width
            }
        }
    }

    /// Closes the daemon's X connection, as `xkill` on one of its windows would.
    func killDaemonsConnection() {
        XKillClient(display, XGetSelectionOwner(display, XInternAtom(display, "_XLULL_DAEMON", 0)))
        sync()
    }

    /// Asks the window manager to activate a window, as a click in a task bar does.
    func activate(_ window: Window) {
        tellManager("_NET_ACTIVE_WINDOW", about: window, (2, 0, 0, 0, 0))
    }

    func tellManager(_ message: String, about window: Window, _ values: (Int, Int, Int, Int, Int)) {
        var event = XEvent()
        event.xclient.type = ClientMessage
        event.xclient.window = window
        event.xclient.message_type = XInternAtom(display, message, 0)
        event.xclient.format = 32
        event.xclient.data.l = values
        XSendEvent(display, root, 0, SubstructureRedirectMask | SubstructureNotifyMask, &event)
        sync()
    }

    /// Returns the child of the root that is the window's parent, or the window itself if there is none.
    func frame(of window: Window) -> Window {
        children(of: root).first { children(of: $0).contains(window) } ?? window
    }

    /// The number of RECORD contexts that all clients hold together.
    var recordContexts: Int {
        let xcb = XGetXCBConnection(display)
        let type = xcb_atom_t(XInternAtom(display, "RecordContext", 0))
        guard let reply = xcb_res_query_clients_reply(xcb, xcb_res_query_clients(xcb), nil) else { return 0 }
        defer { free(reply) }
        let clients = UnsafeBufferPointer(
            start: xcb_res_query_clients_clients(reply), count: Int(reply.pointee.num_clients))
        return clients.reduce(0) { total, client in
            let cookie = xcb_res_query_client_resources(xcb, client.resource_base)
            guard let resources = xcb_res_query_client_resources_reply(xcb, cookie, nil) else { return total }
            defer { free(resources) }
            let types = UnsafeBufferPointer(
                start: xcb_res_query_client_resources_types(resources), count: Int(resources.pointee.num_types))
            return total + Int(types.first { $0.resource_type == type }?.count ?? 0)
        }
    }

    /// Makes the wallpaper red, so that every pixel of that screen counts as the desk. Returns the screen's root
    /// window.
    @discardableResult
    func paintRoot(ofScreen number: Int32 = 0) -> Window {
        let root = XRootWindow(display, number)
        XSetWindowBackground(display, root, Self.red)
        XClearWindow(display, root)
        sync()
        return root
    }

    private func windows(in rootProperty: String) -> [Window] {
        var type = Atom()
        var format = Int32()
        var count = UInt()
        var rest = UInt()
        var data: UnsafeMutablePointer<UInt8>?
        let name = XInternAtom(display, rootProperty, 0)
        XGetWindowProperty(display, root, name, 0, 1024, 0, 0, &type, &format, &count, &rest, &data)
        defer { XFree(data) }
        let windows = UnsafeRawPointer(data)?.assumingMemoryBound(to: Window.self)
        return Array(UnsafeBufferPointer(start: windows, count: Int(count)))
    }
}
