import CX11
import IdleCore

/// Describes other programs' windows.
struct WindowReader {
    struct Findings {
        var windows: [WindowInfo] = []
        /// They have been destroyed, or can never show anything.
        var gone: [WindowID] = []
        /// They count as closed only for their size or their place, which may change.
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
    /// So that thousands of windows never have all their replies in memory.
    private static let batchSize = 64

    private let connection: XConnection
    /// Nil where no process is asked about.
    private var clients: ClientDirectory?
    private lazy var managerClient = connection.managerClient
    private lazy var focusPath = connection.recipients(ofKey: true)

    /// For one look: what it learns of clients and of the focus soon stops being true.
    init(_ connection: XConnection, clients: ClientDirectory?) {
        self.connection = connection
        self.clients = clients
    }

    /// The window manager's frames and helpers are left out, and so is xlull's own text.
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

    /// A window has few of the properties, and asking which is cheaper than asking for all.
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
        // In a sandbox a program does not know its real pid, so its word counts only where the server has none.
        let client = clients?.client(owning: window)
        info.pid = client?.pid ?? replies[.pid]?.numbers.first.map { Int($0) }
        info.job = client?.job
        info.transientFor = replies[.transientFor]?.numbers.first.flatMap { $0 == 0 || $0 == window ? nil : $0 }
        info.kind = kind(replies)
        // The value of WM_STATE is no guide: i3 calls the windows of other workspaces withdrawn.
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
    /// Toolkits map windows of one pixel, or beyond the top left corner, to hold a grab or a selection.
    fileprivate var isOutOfSight: Bool {
        let isDot = width == 1 && height == 1
        return isDot || Int(x) + Int(width) <= 0 || Int(y) + Int(height) <= 0
    }
}
