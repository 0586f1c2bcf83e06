import CPango
import CX11
import Desktop

/// A sign on each monitor, above all other windows. It never takes the focus or a key.
final class BannerWindows {
    enum Kind {
        /// The countdown, at the top of the monitor.
        case warning
        /// An error message, below the place of the warning. It takes the click that dismisses it, whereas the other
        /// kinds let clicks through.
        case alarm
        /// The message that the lock has failed closed, in the middle of the shield.
        case shieldNotice
        /// The message that automatic locking was switched on or off, near the bottom of the monitor.
        case switchWord

        fileprivate var title: String {
            switch self {
            case .warning: "xlull warning"
            case .alarm, .shieldNotice: "xlull message"
            case .switchWord: "xlull state"
            }
        }

        fileprivate var color: UInt {
            switch self {
            case .warning, .switchWord: Palette.calm
            case .alarm: Palette.alarm
            case .shieldNotice: Palette.black
            }
        }

        /// Returns the window's distance from the top of the monitor. `spare` is the monitor's height less the
        /// window's.
        fileprivate func top(spare: Int, line: Int) -> Int {
            switch self {
            case .warning: min(2 * line, spare / 2)
            case .alarm: min(9 * line, spare)
            case .shieldNotice: spare / 2
            case .switchWord: spare * 5 / 6
            }
        }
    }

    private struct Panel {
        let window: Window
        let monitor: XRRMonitorInfo
    }

    private let kind: Kind
    private let connection: XConnection
    private let typesetter: Typesetter
    private var panels: [Panel] = []
    private var sign: Sign?

    init(_ kind: Kind, _ connection: XConnection, _ typesetter: Typesetter) {
        self.kind = kind
        self.connection = connection
        self.typesetter = typesetter
        // The root window gets a ConfigureNotify for every change to the monitors, even if the root's size stays the
        // same.
        XSelectInput(connection.display, connection.root, StructureNotifyMask)
        placePanels()
    }

    deinit {
        destroyPanels()
    }

    func show(_ new: Sign) {
        guard new != sign else { return }
        sign = new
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
        guard let sign else { return }
        let line = typesetter.line
        let room = (width: Int(panel.monitor.width), height: Int(panel.monitor.height))
        let card =
            kind == .shieldNotice
            ? Card(column: sign, width: room.width, height: room.height, typesetter)
            : Card(row: sign, within: room.width - 4 * line, typesetter)
        let width = card.width + 2 * line + line / 2
        let height = card.height + line * 3 / 2
        if isNew {
            let left = panel.monitor.x + Int32(room.width - width) / 2
            let top = panel.monitor.y + Int32(max(kind.top(spare: room.height - height, line: line), 0))
            XMoveResizeWindow(connection.display, panel.window, left, top, UInt32(width), UInt32(height))
            XMapRaised(connection.display, panel.window)
        }
        typesetter.draw(card, on: panel.window, width: width, height: height)
    }

    private static func makeWindow(_ kind: Kind, _ connection: XConnection) -> Window {
        let display = connection.display
        let depth = Int(XDefaultDepth(display, XDefaultScreen(display)))
        var attributes = XSetWindowAttributes()
        attributes.background_pixel = Palette.pixel(kind.color, depth: depth)
        attributes.border_pixel = Palette.pixel(kind.color == Palette.calm ? Palette.edge : kind.color, depth: depth)
        attributes.override_redirect = 1
        attributes.event_mask = kind == .alarm ? ExposureMask | ButtonPressMask | ButtonReleaseMask : ExposureMask
        let window = XCreateWindow(
            display, connection.root, 0, 0, 1, 1, 1, Int32(CopyFromParent), UInt32(InputOutput), nil,
            UInt(CWBackPixel | CWBorderPixel | CWOverrideRedirect | CWEventMask), &attributes)
        connection.nameOverlay(window, title: kind.title)
        if kind != .alarm { connection.makeTransparentToInput(window) }
        return window
    }

    /// Returns the monitors. Without RandR, the whole screen counts as one monitor.
    private static func monitors(of connection: XConnection) -> [XRRMonitorInfo] {
        var count: Int32 = 0
        if connection.has(extension: "RANDR"), let list = XRRGetMonitors(connection.display, connection.root, 1, &count)
        {
            defer { XRRFreeMonitors(list) }
            if count > 0 { return Array(UnsafeBufferPointer(start: list, count: Int(count))) }
        }
        var whole = XRRMonitorInfo()
        let size = connection.size(of: connection.rootID)
        whole.width = Int32(size?.width ?? 0)
        whole.height = Int32(size?.height ?? 0)
        return [whole]
    }
}
