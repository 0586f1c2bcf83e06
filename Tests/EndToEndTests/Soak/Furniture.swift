import CX11

/// The soak test's application. Its windows show by their colours whether they are protected, and record their keys.
final class Furniture {
    /// A window that xlull has not yet had the time to hide has this colour.
    static let fresh: UInt = 0xffff00
    static let plain: UInt = 0x00ff00

    struct Piece {
        let window: Window
        let kind: Move.Kind
        var isProtected: Bool
    }

    private let eyes: Eyes
    private var display: OpaquePointer { eyes.display }
    private var menu: Window?
    private var count: Int32 = 0
    private(set) var desk: Window = 0
    private(set) var pieces: [Piece] = []

    init(on stage: Stage) throws {
        eyes = try Eyes(stage.display)
        desk = makeWindow(class: "desk")
        show(desk)
        paint(desk, Self.plain)
    }

    var hasMenu: Bool { menu != nil }

    func piece(at place: Int) -> Piece? {
        pieces.isEmpty ? nil : pieces[place % pieces.count]
    }

    /// Opens a window. A dialog belongs to the first record window, or is an unprotected page if no record is open.
    func open(_ kind: Move.Kind) -> Piece {
        let parent = kind == .dialog ? pieces.first { $0.kind == .record } : nil
        let isProtected = kind == .record || kind == .popup || parent != nil
        let window = makeWindow(
            class: kind == .record || kind == .popup ? "records" : "browser", isPopup: kind == .popup)
        if let parent { XSetTransientForHint(display, window, parent.window) }
        show(window)
        // The window counts as unprotected until `finish`, because the referee judges its keys and pixels only from
        // then.
        pieces.append(Piece(window: window, kind: kind, isProtected: false))
        return Piece(window: window, kind: kind, isProtected: isProtected)
    }

    /// Gives a window a title that a rule matches.
    func retitle(_ piece: Piece) -> Piece {
        count += 1
        if !piece.isProtected { paint(piece.window, Self.fresh) }
        XStoreName(display, piece.window, "Chart \(count)")
        XSync(display, 0)
        return Piece(window: piece.window, kind: piece.kind, isProtected: true)
    }

    /// Gives a window the colour by which the referee judges it.
    func finish(_ piece: Piece) {
        pieces = pieces.map { $0.window == piece.window ? piece : $0 }
        paint(piece.window, piece.isProtected ? Eyes.red : Self.plain)
    }

    func close(_ piece: Piece) {
        pieces.removeAll { $0.window == piece.window }
        XDestroyWindow(display, piece.window)
        XSync(display, 0)
    }

    func focus(_ window: Window) {
        XSetInputFocus(display, window, Int32(RevertToPointerRoot), Time(CurrentTime))
        XSync(display, 0)
    }

    func grab() {
        guard menu == nil else { return }
        let window = makeWindow(class: "desk", isPopup: true)
        show(window)
        XGrabPointer(display, window, 0, 0, GrabModeAsync, GrabModeAsync, 0, 0, 0)
        eyes.grabKeyboard(on: window)
        paint(window, Self.plain)
        menu = window
    }

    func letGo() {
        if let menu = menu.take() { XDestroyWindow(display, menu) }
        XSync(display, 0)
    }

    /// Returns the windows that have received this key since the last call.
    func takeWindows(thatGot name: String) -> Set<Window> {
        XSync(display, 0)
        var windows: Set<Window> = []
        while XPending(display) > 0 {
            var event = XEvent()
            XNextEvent(display, &event)
            if event.type == KeyPress, XLookupKeysym(&event.xkey, 0) == XStringToKeysym(name) {
                windows.insert(event.xkey.window)
            }
        }
        return windows
    }

    private func makeWindow(class name: String, isPopup: Bool = false) -> Window {
        count += 1
        let window = XCreateSimpleWindow(
            display, eyes.root, count % 6 * 130, count / 6 % 5 * 110, 120, 80, 0, 0, Self.fresh)
        var attributes = XSetWindowAttributes()
        attributes.override_redirect = isPopup ? 1 : 0
        attributes.event_mask = KeyPressMask
        XChangeWindowAttributes(display, window, UInt(CWOverrideRedirect | CWEventMask), &attributes)
        let text = Array("\(name)\0\(name)\0".utf8)
        XChangeProperty(
            display, window, XInternAtom(display, "WM_CLASS", 0), 31, 8, PropModeReplace, text, Int32(text.count))
        XStoreName(display, window, "Window \(count)")
        return window
    }

    private func show(_ window: Window) {
        XMapWindow(display, window)
        XSync(display, 0)
    }

    private func paint(_ window: Window, _ color: UInt) {
        XSetWindowBackground(display, window, color)
        XClearWindow(display, window)
        XSync(display, 0)
    }
}
