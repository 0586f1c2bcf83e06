import CX11
import IdleCore
import Linux

/// A line of text near the top of each monitor, above all other windows. It never takes the focus or a key.
final class Strip {
    private struct Panel {
        let window: Window
        let monitor: shim_monitor
    }

    private let connection: Connection
    private let typesetter: Typesetter
    /// How far down it stands, in lines.
    private let row: Int32
    private var panels: [Panel] = []
    private var text = ""

    /// A warning lets clicks through. An alarm takes the click that dismisses it.
    init(_ connection: Connection, _ typesetter: Typesetter, isAlarm: Bool) {
        self.connection = connection
        self.typesetter = typesetter
        row = isAlarm ? 5 : 2
        let display = connection.display
        var attributes = XSetWindowAttributes()
        let depth = Int(XDefaultDepth(display, XDefaultScreen(display)))
        attributes.background_pixel = Palette.pixel(isAlarm ? Palette.alarm : Palette.calm, depth: depth)
        attributes.border_pixel = Palette.ink
        attributes.override_redirect = 1
        attributes.event_mask = ExposureMask | (isAlarm ? ButtonPressMask | ButtonReleaseMask : 0)
        for monitor in Self.monitors(of: connection) {
            let window = XCreateWindow(
                display, connection.root, 0, 0, 1, 1, 1, Int32(CopyFromParent), UInt32(InputOutput), nil,
                UInt(CWBackPixel | CWBorderPixel | CWOverrideRedirect | CWEventMask), &attributes)
            XStoreName(display, window, isAlarm ? "xlull message" : "xlull warning")
            if !isAlarm { connection.makeTransparentToInput(window) }
            panels.append(Panel(window: window, monitor: monitor))
        }
    }

    deinit {
        for panel in panels { XDestroyWindow(connection.display, panel.window) }
    }

    func owns(_ window: Window) -> Bool {
        panels.contains { $0.window == window }
    }

    /// With nil, it draws the same text again.
    func show(_ new: String? = nil) {
        text = new ?? text
        let margin = typesetter.lineHeight
        for panel in panels {
            let lines = typesetter.lines(of: text, within: panel.monitor.width - 4 * margin)
            let width = lines.reduce(0) { max($0, typesetter.width(of: $1)) } + 2 * margin
            let height = margin * Int32(lines.count + 1)
            if new != nil {
                let (x, y) = (panel.monitor.x + (panel.monitor.width - width) / 2, panel.monitor.y + row * margin)
                XMoveResizeWindow(connection.display, panel.window, x, y, UInt32(width), UInt32(height))
                XMapRaised(connection.display, panel.window)
            }
            typesetter.draw(lines, on: panel.window, width: width, height: height)
        }
    }

    /// Without RandR, the screen is one monitor.
    private static func monitors(of connection: Connection) -> [shim_monitor] {
        typealias List =
            @convention(c) (OpaquePointer, Window, Int32, UnsafeMutablePointer<Int32>) -> UnsafeMutablePointer<
                shim_monitor
            >?
        var count: Int32 = 0
        if connection.has(extension: "RANDR"),
            let list: List = try? Library("libXrandr.so.2").function("XRRGetMonitors"),
            let monitors = list(connection.display, connection.root, 1, &count)
        {
            defer { XFree(monitors) }
            if count > 0 { return Array(UnsafeBufferPointer(start: monitors, count: Int(count))) }
        }
        var whole = shim_monitor()
        let screen = connection.answer(connection.askGeometry(of: connection.rootID))
        (whole.width, whole.height) = (Int32(screen?.width ?? 0), Int32(screen?.height ?? 0))
        return [whole]
    }
}
