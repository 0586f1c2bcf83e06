import CX11
import CXTest
import Foundation
import Testing

/// Where a window is on the screen.
struct Place: Equatable {
    let left: Int32
    let top: Int32
    let width: Int32
    let height: Int32

    /// A point inside the window, clear of its title and its border.
    var target: (x: Int32, y: Int32) { (left + width - 20, top + height - 20) }

    func contains(_ point: (x: Int32, y: Int32)) -> Bool {
        (left..<left + width).contains(point.x) && (top..<top + height).contains(point.y)
    }
}

/// The test's own connection to the display: it reads pixels, and gives input through XTEST.
final class Eyes {
    static let red: UInt = 0xff0000
    static let cover: UInt = 0x2b3340
    /// The colour of all text that xlull draws.
    static let ink: UInt = 0xe6eaf0
    /// The background of a message about a failure.
    static let alarm: UInt = 0x8c2323

    let display: OpaquePointer
    let root: Window
    private let probe: Window

    /// Keeps the test process alive when a connection breaks. A test may end its X server before it closes the
    /// connection, and by default Xlib then exits.
    private static let survivesServers: Void = {
        signal(SIGPIPE, SIG_IGN)
        XSetIOErrorHandler { _ in 0 }
    }()

    /// Serialises XTEST calls and the closing of displays. An extension's library caches the last display that it
    /// served, and another thread may be closing that display.
    private static let extensions = NSLock()

    init(_ name: String) throws {
        Self.survivesServers
        guard let display = XOpenDisplay(name) else { throw Trouble(description: "cannot open \(name)") }
        for code: Int32 in 1...255 { XESetWireToError(display, code) { _, _, _ in 0 } }
        XSetIOErrorExitHandler(display, { _, _ in }, nil)
        self.display = display
        root = XDefaultRootWindow(display)
        probe = XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, 0, 0)
    }

    deinit {
        Self.extensions.withLock { _ = XCloseDisplay(display) }
    }

    func sync() {
        XSync(display, 1)
    }

    // MARK: Input

    func key(_ name: String, down: Bool) {
        Self.extensions.withLock {
            _ = XTestFakeKeyEvent(display, UInt32(XKeysymToKeycode(display, XStringToKeysym(name))), down ? 1 : 0, 0)
        }
        sync()
    }

    func tap(_ names: String...) {
        for name in names { key(name, down: true) }
        for name in names.reversed() { key(name, down: false) }
    }

    func button(down: Bool) {
        Self.extensions.withLock { _ = XTestFakeButtonEvent(display, 1, down ? 1 : 0, 0) }
        sync()
    }

    func click(_ button: UInt32 = 1) {
        Self.extensions.withLock { for isDown: Int32 in [1, 0] { XTestFakeButtonEvent(display, button, isDown, 0) } }
        sync()
    }

    func move(by distance: Int32) {
        Self.extensions.withLock { _ = XTestFakeRelativeMotionEvent(display, distance, 0, 0) }
        sync()
    }

    func move(toX x: Int32, y: Int32) {
        Self.extensions.withLock { _ = XTestFakeMotionEvent(display, -1, x, y, 0) }
        sync()
    }

    func point(at window: Window) {
        let target = place(of: window).target
        move(toX: target.x, y: target.y)
    }

    /// Presses and releases a key on Xvfb's own keyboard, which is a different device from XTEST's.
    func tapSecondKeyboard() throws {
        var count: Int32 = 0
        let list = XIQueryDevice(display, XIAllDevices, &count)
        defer { XIFreeDeviceInfo(list) }
        let found = UnsafeBufferPointer(start: list, count: Int(count)).first {
            String(cString: $0.name) == "Xvfb keyboard"
        }
        guard let found, let device = XOpenDevice(display, XID(found.deviceid)) else {
            throw Trouble(description: "no Xvfb keyboard")
        }
        Self.extensions.withLock {
            for isDown: Int32 in [1, 0] { XTestFakeDeviceKeyEvent(display, device, 38, isDown, nil, 0, 0) }
        }
        XCloseDevice(display, device)
        sync()
    }

    func grabKeyboard(on window: Window) {
        XGrabKeyboard(display, window, 0, GrabModeAsync, GrabModeAsync, 0)
    }

    // MARK: Looking

    var isKeyboardGrabbed: Bool { XGrabKeyboard(display, probe, 0, GrabModeAsync, GrabModeAsync, 0) == AlreadyGrabbed }

    var isPointerGrabbed: Bool {
        XGrabPointer(display, probe, 0, 0, GrabModeAsync, GrabModeAsync, probe, 0, 0) == AlreadyGrabbed
    }

    var isScreenSaverOn: Bool {
        var info = XScreenSaverInfo()
        XScreenSaverQueryInfo(display, root, &info)
        return info.state == ScreenSaverOn
    }

    func isOwned(selection: String) -> Bool {
        XGetSelectionOwner(display, XInternAtom(display, selection, 0)) != 0
    }

    /// Returns a sample of the pixels, by default every fourth in each direction. The sample is of the screen, or of
    /// one window as a compositor would get it.
    func pixels(of window: Window? = nil, stride step: Int = 4) -> [UInt] {
        let size = place(of: window ?? root)
        let area = Place(left: 0, top: 0, width: size.width, height: size.height)
        return pixels(in: area, of: window ?? root, stride: step)
    }

    func color(at point: (x: Int32, y: Int32)) -> UInt? {
        pixels(in: Place(left: point.x, top: point.y, width: 1, height: 1), of: root, stride: 1).first
    }

    private func pixels(in area: Place, of window: Window, stride step: Int) -> [UInt] {
        let width = UInt32(area.width)
        let height = UInt32(area.height)
        guard let image = XGetImage(display, window, area.left, area.top, width, height, ~0, ZPixmap) else {
            // The test must fail here, because an empty result would pass for proof that something is hidden.
            Issue.record("the pixels of window \(window) cannot be read")
            return []
        }
        defer { _ = image.pointee.f.destroy_image(image) }
        let data = UnsafeRawPointer(image.pointee.data)
        let row = Int(image.pointee.bytes_per_line)
        var pixels: [UInt] = []
        for y in stride(from: 0, to: Int(height), by: step) {
            for x in stride(from: 0, to: Int(width), by: step) {
                pixels.append(UInt(data?.load(fromByteOffset: y * row + x * 4, as: UInt32.self) ?? 0) & 0xffffff)
            }
        }
        return pixels
    }

    func shows(_ color: UInt) -> Bool {
        pixels().contains(color)
    }

    func shows(where test: (UInt) -> Bool) -> Bool {
        pixels().contains(where: test)
    }

    func place(of window: Window) -> Place {
        var attributes = XWindowAttributes()
        var child = Window()
        var left: Int32 = 0
        var top: Int32 = 0
        XGetWindowAttributes(display, window, &attributes)
        XTranslateCoordinates(display, window, root, 0, 0, &left, &top, &child)
        return Place(left: left, top: top, width: attributes.width, height: attributes.height)
    }

    func isViewable(_ window: Window) -> Bool {
        var attributes = XWindowAttributes()
        return XGetWindowAttributes(display, window, &attributes) != 0 && attributes.map_state == IsViewable
    }

    func children(of window: Window) -> [Window] {
        var top = Window()
        var parent = Window()
        var count = UInt32()
        var list: UnsafeMutablePointer<Window>?
        XQueryTree(display, window, &top, &parent, &list, &count)
        defer { XFree(list) }
        return Array(UnsafeBufferPointer(start: list, count: Int(count)))
    }

    func title(of window: Window) -> String? {
        var text = XTextProperty()
        guard XGetWMName(display, window, &text) != 0 else { return nil }
        defer { XFree(text.value) }
        return String(decoding: UnsafeBufferPointer(start: text.value, count: Int(text.nitems)), as: UTF8.self)
    }

    /// Returns the viewable windows that have this title.
    func windows(titled title: String, under top: Window? = nil) -> [Window] {
        children(of: top ?? root).flatMap { window in
            guard isViewable(window) else { return [Window]() }
            return self.title(of: window) == title ? [window] : windows(titled: title, under: window)
        }
    }
}
