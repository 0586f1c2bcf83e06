import CPango
import CX11
import Desktop

/// A line of text near the top of each monitor, above all other windows. It never takes the focus or a key.
final class BannerWindows {
    enum Kind {
        /// It lets clicks through.
        case warning
        /// It takes the click that dismisses it.
        case alarm
        /// An alarm that stays.
        case shieldNotice

        fileprivate var title: String { self == .warning ? "xlull warning" : "xlull message" }
        fileprivate var color: UInt { self == .warning ? Palette.calm : Palette.alarm }
        /// How far down it stands, in margins, so that the two do not overlap.
        fileprivate var row: Int { self == .warning ? 2 : 5 }
    }

    private struct Panel {
        let window: Window
        let monitor: XRRMonitorInfo
    }

    private let kind: Kind
    private let connection: XConnection
    private let typesetter: Typesetter
    private var panels: [Panel] = []
    private var text = ""

    init(_ kind: Kind, _ connection: XConnection, _ typesetter: Typesetter) {
        self.kind = kind
        self.connection = connection
        self.typesetter = typesetter
        // The root is told of every change to the monitors, also of one that leaves its size alone.
        XSelectInput(connection.display, connection.root, StructureNotifyMask)
        placePanels()
    }

    deinit {
        destroyPanels()
    }

    func show(_ new: String) {
        guard new != text else { return }
        text = new
        for panel in panels { draw(panel, isNew: true) }
    }

    func notice(_ event: XEvent) {
        if event.type == ConfigureNotify, event.xconfigure.window == connection.root {
            placePanels()
            for panel in panels { draw(panel, isNew: true) }
        } else if event.type == Expose {
            for panel in panels where panel.window == event.xany.window { draw(panel, isNew: false) }
        }
    }

    private func placePanels() {
        destroyPanels()
        panels = Self.monitors(of: connection).map { Panel(window: Self.makeWindow(kind, connection), monitor: $0) }
    }

    private func destroyPanels() {
        for panel in panels { XDestroyWindow(connection.display, panel.window) }
    }

    private func draw(_ panel: Panel, isNew: Bool) {
        let margin = typesetter.margin
        let paragraph = typesetter.layOut(text, within: Int(panel.monitor.width) - 4 * margin)
        let width = paragraph.width + 2 * margin
        let height = paragraph.height + margin
        if isNew {
            let left = panel.monitor.x + (panel.monitor.width - Int32(width)) / 2
            let top = panel.monitor.y + Int32(kind.row * margin)
            XMoveResizeWindow(connection.display, panel.window, left, top, UInt32(width), UInt32(height))
            XMapRaised(connection.display, panel.window)
        }
        typesetter.draw(paragraph, on: panel.window, width: width, height: height)
    }

    private static func makeWindow(_ kind: Kind, _ connection: XConnection) -> Window {
        let display = connection.display
        let depth = Int(XDefaultDepth(display, XDefaultScreen(display)))
        var attributes = XSetWindowAttributes()
        attributes.background_pixel = Palette.pixel(kind.color, depth: depth)
        attributes.border_pixel = Palette.ink
        attributes.override_redirect = 1
        attributes.event_mask = kind == .alarm ? ExposureMask | ButtonPressMask | ButtonReleaseMask : ExposureMask
        let window = XCreateWindow(
            display, connection.root, 0, 0, 1, 1, 1, Int32(CopyFromParent), UInt32(InputOutput), nil,
            UInt(CWBackPixel | CWBorderPixel | CWOverrideRedirect | CWEventMask), &attributes)
        connection.nameOverlay(window, title: kind.title)
        if kind != .alarm { connection.makeTransparentToInput(window) }
        return window
    }

    /// Without RandR, the screen is one monitor.
    private static func monitors(of connection: XConnection) -> [XRRMonitorInfo] {
        var count: Int32 = 0
        if connection.has(extension: "RANDR"), let list = XRRGetMonitors(connection.display, connection.root, 1, &count)
        {
            defer { XRRFreeMonitors(list) }
            if count > 0 { return Array(UnsafeBufferPointer(start: list, count: Int(count))) }
        }
        var whole = XRRMonitorInfo()
        whole.width = Int32(connection.size(of: connection.rootID)?.width ?? 0)
        return [whole]
    }
}
