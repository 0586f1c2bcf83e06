import CX11
import IdleCore

/// Describes other programs' windows.
struct WindowReader {
    struct Findings {
        var windows: [WindowInfo] = []
        /// The windows that have been destroyed, or can never show anything.
        var gone: [WindowID] = []
        /// The windows that count as closed only because of their size or position, which may change.
        var outOfSight: [WindowID] = []
    }

    private struct Replies {
        let attributes: XConnection.Attributes
        let geometry: XConnection.Geometry
        let properties: [Property?]

        subscript(name: Atoms.Name) -> Property? {
            WindowReader.names.firstIndex(of: name).flatMap { properties[$0] }
        }
    }

    private static let names: [Atoms.Name] = [
        .windowClass, .netName, .name, .realNetName, .realName, .pid, .transientFor, .windowType, .wmState,
        .matchedTitles, .heldUnder,
    ]
    /// The number of windows that are queried at once, so that the replies for thousands of windows are never
    /// all in memory.
    private static let batchSize = 64

    private let connection: XConnection
    /// Looks up the processes of windows. Nil if the caller does not need them.
    private var clients: ClientDirectory?
    private lazy var managerClient = connection.managerClient
    private lazy var focusPath = connection.recipients(ofKey: true)

    /// Creates a reader for a single use. The reader caches facts about clients and the focus, which soon go stale.
    init(_ connection: XConnection, clients: ClientDirectory?) {
        self.connection = connection
        self.clients = clients
    }

    /// Describes `windows`. The window manager's frames and helper windows are left out, and so are xlull's
    /// own overlays.
    mutating func describe(_ windows: [WindowID]) -> Findings {
        var findings = Findings()
        for start in stride(from: 0, to: windows.count, by: Self.batchSize) {
            let batch = windows[start...].prefix(Self.batchSize)
            for (window, replies) in zip(batch, ask(about: batch)) {
                guard let replies, !replies.attributes.isInputOnly else {
                    findings.gone.append(window)
                    continue
                }
                var info = describe(window, replies)
                let isManaged = replies[.wmState] != nil
                if info.className == XConnection.overlayClass, info.kind == .borderless {
                    findings.gone.append(window)
                    continue
                }
                if !isManaged, info.kind != .notification, info.owner == managerClient { continue }
                if !isManaged, info.isOpen, replies.geometry.isOutOfSight {
                    info.isOpen = false
                    findings.outOfSight.append(window)
                }
                findings.windows.append(info)
            }
        }
        return findings
    }

    /// Fetches the attributes, geometry and properties of `windows`. A window has few of the wanted properties, so
    /// listing its properties first is cheaper than requesting them all.
    private func ask(about windows: ArraySlice<WindowID>) -> [Replies?] {
        let atoms = Self.names.map { connection.atoms[$0] }
        let lists = windows.map(connection.listProperties).map { connection.reply(to: $0) ?? [] }
        let cookies = zip(windows, lists).map { window, present in
            (
                attributes: connection.getAttributes(of: window), geometry: connection.getGeometry(of: window),
                properties: zip(Self.names, atoms).map {
                    present.contains($1) ? connection.getProperty($0, of: window) : nil
                }
            )
        }
        return cookies.map { cookie in
            let attributes = connection.reply(to: cookie.attributes)
            let geometry = connection.reply(to: cookie.geometry)
            let properties = cookie.properties.map { $0.flatMap { connection.reply(to: $0) } }
            guard let attributes, let geometry else { return nil }
            return Replies(attributes: attributes, geometry: geometry, properties: properties)
        }
    }

    private mutating func describe(_ window: WindowID, _ replies: Replies) -> WindowInfo {
        var info = WindowInfo(id: window)
        let classNames = replies[.windowClass]?.classNames
        info.instance = classNames?.instance ?? ""
        info.className = classNames?.className ?? ""
        info.title = title(.netName, .realNetName, in: replies) ?? title(.name, .realName, in: replies) ?? ""
        info.matchedTitles = replies[.matchedTitles]?.texts ?? []
        info.heldUnder = replies[.heldUnder]?.texts ?? []
        info.owner = connection.owner(of: window)
        // A sandboxed program does not know its real pid, so `_NET_WM_PID` is used only if the server gives no pid.
        let client = clients?.client(owning: window)
        info.pid = client?.pid ?? replies[.pid]?.numbers.first.map { Int($0) }
        info.job = client?.job
        info.transientFor = replies[.transientFor]?.numbers.first.flatMap { $0 == 0 || $0 == window ? nil : $0 }
        info.kind = kind(replies)
        // Only the presence of WM_STATE counts and not its value, because i3 marks the windows of other workspaces
        // as withdrawn.
        info.isOpen = Int32(replies.attributes.map_state) != IsUnmapped || replies[.wmState] != nil
        if info.kind == .menu, info.isOpen, info.transientFor == nil { info.focusPath = focusPath }
        return info
    }

    private func title(_ shown: Atoms.Name, _ real: Atoms.Name, in replies: Replies) -> String? {
        replies[shown].map { Titles.isPlaceholder($0) ? replies[real] ?? $0 : $0 }.map(connection.text)
    }

    private func kind(_ replies: Replies) -> WindowInfo.Kind {
        let types = replies[.windowType]?.numbers.map { Atom($0) } ?? []
        func isOfType(_ name: Atoms.Name) -> Bool { types.contains(connection.atoms[name]) }
        if isOfType(.notification) { return .notification }
        guard replies.attributes.override_redirect != 0 else { return isOfType(.dialog) ? .dialog : .normal }
        return (Atoms.menuTypes + [.tooltip]).contains(where: isOfType) ? .menu : .borderless
    }
}

extension XConnection.Geometry {
    /// True if the window has one pixel, or lies wholly beyond the top or left edge of the screen. Toolkits map such
    /// windows to hold a grab or a selection.
    fileprivate var isOutOfSight: Bool {
        let isDot = width == 1 && height == 1
        return isDot || Int(x) + Int(width) <= 0 || Int(y) + Int(height) <= 0
    }
}
