import CX11
import IdleCore

/// Reads which devices are grabbed and which windows are on top. The core decides what these facts mean.
struct DisplayProber {
    /// The cookies of the requests about an override-redirect window, which are sent together.
    private struct DetailCookies {
        let windowClass: Cookie<Property>
        let type: Cookie<Property>
        let opacity: Cookie<Property>
        let tree: Cookie<WindowTree>
    }

    /// A lock screen that has just appeared is among this many of the topmost windows.
    private static let topCount = 32

    private let connection: XConnection
    private var clients: ClientDirectory
    private let isShield: (WindowID) -> Bool

    init(_ connection: XConnection, clients: ClientDirectory, isShield: @escaping (WindowID) -> Bool) {
        self.isShield = isShield
        self.connection = connection
        self.clients = clients
    }

    /// Probes the display. Returns nil if the server does not answer. `changed` holds the windows that have had events
    /// since the last probe, or is nil if they are not known.
    mutating func probe(_ depth: DisplayProbe.Depth, changed: Set<WindowID>?, lastGrantee: UInt32?) -> DisplayProbe? {
        guard let grabbedBefore = connection.grabbedDevices() else { return nil }
        guard depth != .windowsIfGrabbed || !grabbedBefore.isEmpty else { return DisplayProbe(grabbed: []) }
        defer { clients.forgetAll() }
        let focus = connection.focusedWindow.map(connection.ancestry) ?? []
        let active = connection.activeWindow.map(connection.ancestry) ?? focus
        var isPartial = false
        let screens = connection.roots.enumerated().map { number, root in
            func look(at windows: [WindowID]) -> DisplayProbe.Screen {
                screen(number, root: root, of: windows, focus: focus, active: active) { client in
                    grabbedBefore.contains(.keyboard) && client == lastGrantee ?? client
                }
            }
            let stack = connection.reply(to: connection.queryTree(of: root))?.children ?? []
            let (top, below) = choose(among: stack, to: depth, changed: changed)
            let part = look(at: top + below)
            guard top.count + below.count < stack.count else { return part }
            // A lock screen may have been lowered. Every window above it then matters, so the whole stack is read.
            let mayHaveSunk = part.windows.contains {
                $0.overrideRedirect != nil && part.isMonitorSized($0) && below.contains($0.id)
            }
            isPartial = isPartial || !mayHaveSunk
            return mayHaveSunk ? look(at: stack.reversed()) : part
        }
        let managerName = connection.managerName ?? ""
        let isXScreenSaverLocked = connection.readXScreenSaverLock()
        // The grabs are checked again, because a locker may have exited while the windows were being read.
        guard let grabbed = connection.grabbedDevices() else { return nil }
        var probe = DisplayProbe(grabbed: grabbed)
        probe.isKeyDown = connection.isKeyDown ?? false
        let pointer = connection.reply(to: connection.queryPointer(over: connection.rootID))
        probe.isButtonDown = (pointer?.mask ?? 0) & XConnection.buttonMask != 0
        probe.screens = screens
        probe.isPartial = isPartial
        probe.managerName = managerName
        probe.namesProcesses = connection.namesProcesses
        probe.focusClient = focus.first.map(connection.owner)
        probe.isXScreenSaverLocked = isXScreenSaverLocked
        return probe
    }

    /// Returns the windows to read, from the top down. `top` is an unbroken run from the top of the stack, and `below`
    /// holds single windows from further down.
    private func choose(among stack: [WindowID], to depth: DisplayProbe.Depth, changed: Set<WindowID>?) -> (
        top: [WindowID], below: [WindowID]
    ) {
        switch depth {
        case .windows, .windowsIfGrabbed:
            return (stack.reversed(), [])
        case .topIfAnothersGrab:
            return (stack.suffix(Self.topCount).reversed(), [])
        case .changes(let watched):
            guard let changed else { return (stack.reversed(), []) }
            let shield = stack.lastIndex(where: isShield) ?? 0
            let wanted = changed.union(watched)
            return (stack[shield...].reversed(), stack[..<shield].filter(wanted.contains).reversed())
        }
    }

    private mutating func screen(
        _ number: Int, root: WindowID, of chosen: [WindowID], focus: [WindowID], active: [WindowID],
        mayHoldKeyboard: (UInt32) -> Bool
    )
        -> DisplayProbe.Screen
    {
        let pointerCookie = connection.queryPointer(over: root)
        let bounds = connection.reply(to: connection.getGeometry(of: root))
        let pointer = connection.reply(to: pointerCookie)
        let children = chosen.filter { !connection.isOurs($0) }
        let cookies = children.map { (connection.getAttributes(of: $0), connection.getGeometry(of: $0)) }
        let replies = cookies.map { (attributes: connection.reply(to: $0), geometry: connection.reply(to: $1)) }
        let detailCookies = zip(children, replies).map {
            $1.attributes?.override_redirect == 1 ? askDetails(of: $0) : nil
        }
        let stateCookies = zip(children, replies).map {
            $1.attributes?.isViewable == true ? connection.getProperty(.wmState, of: $0) : nil
        }
        let states = stateCookies.map { $0.flatMap(connection.reply) }
        var windows: [TopLevelWindow] = []
        for (index, id) in children.enumerated() {
            var details = detailCookies[index].flatMap { self.details(of: id, $0) }
            guard let attributes = replies[index].attributes, let geometry = replies[index].geometry, let bounds else {
                continue
            }
            // An unmapped notification is included, so that it can be covered before it is shown.
            guard attributes.isViewable || details?.role == .notification else { continue }
            if attributes.isViewable, details != nil {
                if let client = clients.client(owning: id) { details?.client = client }
                if attributes.isInputOnly { details?.fill = .inputOnly }
                if hasTranslucentPixels(id, geometry, onScreen: number) { details?.fill = .translucent }
            }
            var window = TopLevelWindow(id: id, area: geometry.area(within: bounds), overrideRedirect: details)
            window.isViewable = attributes.isViewable
            window.hasFocus = focus.contains(id)
            window.isActive = active.contains(id)
            window.isFrameless = attributes.override_redirect == 0 && states[index] != nil
            window.mayHoldKeyboard = mayHoldKeyboard(connection.owner(of: id))
            window.containsPointer = pointer.map(geometry.contains) ?? false
            windows.append(window)
        }
        return DisplayProbe.Screen(area: bounds.map { $0.area(within: $0) } ?? 0, windows: windows)
    }

    private func askDetails(of window: WindowID) -> DetailCookies {
        DetailCookies(
            windowClass: connection.getProperty(.windowClass, of: window),
            type: connection.getProperty(.windowType, of: window),
            opacity: connection.getProperty(.opacity, of: window), tree: connection.queryTree(of: window)
        )
    }

    /// Returns the details of an override-redirect window. Of its client only the id is filled in, because the rest
    /// costs more to look up. Returns nil for a window manager's frame, since i3's frames are override-redirect too.
    private func details(of window: WindowID, _ cookies: DetailCookies) -> OverrideRedirect? {
        let className = connection.reply(to: cookies.windowClass)?.classNames.className
        let types = connection.reply(to: cookies.type)?.numbers.map { Atom($0) } ?? []
        let opacity = connection.reply(to: cookies.opacity)?.numbers.first ?? .max
        let children = connection.reply(to: cookies.tree)?.children ?? []
        let guests = children.filter {
            connection.owner(of: $0) != connection.owner(of: window) && !connection.isOurs($0)
        }
        guard !guests.contains(where: { connection.property(.wmState, of: $0) != nil }) else { return nil }
        var details = OverrideRedirect(client: XClient(id: connection.owner(of: window)), className: className)
        if Atoms.menuTypes.contains(where: { types.contains(connection.atoms[$0]) }) { details.role = .menu }
        if types.contains(connection.atoms[.notification]) { details.role = .notification }
        if className == XConnection.overlayClass { details.role = .overlay }
        if opacity < .max { details.fill = .translucent }
        return details
    }

    /// True if the window's first pixel is translucent and a compositor runs, since only a compositor heeds alpha. The
    /// depth alone does not tell, because some lockers have an alpha channel even when their colour is opaque.
    private func hasTranslucentPixels(_ window: WindowID, _ geometry: XConnection.Geometry, onScreen number: Int)
        -> Bool
    {
        guard geometry.depth == 32, connection.compositor(onScreen: number) != nil else { return false }
        let cookie = xcb_get_image(connection.xcb, UInt8(ZPixmap), window, 0, 0, 1, 1, .max)
        let pixel = connection.reply(to: cookie.sequence) { reply in
            UnsafeRawPointer(xcb_get_image_data(reply.typed())).loadUnaligned(as: UInt32.self)
        }
        return pixel.map { $0 >> 24 < 0xff } ?? false
    }
}

extension XConnection.Geometry {
    fileprivate func area(within bounds: XConnection.Geometry) -> Int {
        let across = min(Int(x) + Int(width), Int(bounds.width)) - max(Int(x), 0)
        let down = min(Int(y) + Int(height), Int(bounds.height)) - max(Int(y), 0)
        return max(across, 0) * max(down, 0)
    }

    fileprivate func contains(_ pointer: xcb_query_pointer_reply_t) -> Bool {
        let isAcross = (0..<Int(width)).contains(Int(pointer.root_x) - Int(x))
        let isDown = (0..<Int(height)).contains(Int(pointer.root_y) - Int(y))
        return pointer.same_screen != 0 && isAcross && isDown
    }
}
