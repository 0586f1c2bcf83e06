import CX11
import IdleCore

/// Follows every top-level window from its creation, so that one can be covered before it is first shown.
final class WindowWatcher {
    static let mask = PropertyChangeMask | StructureNotifyMask

    private let connection: XConnection
    private var windows: Set<WindowID> = []
    /// Since they were last described.
    private var changed: Set<WindowID> = []
    private var closed: [WindowID] = []
    private(set) var isOn = false
    var wantsPids = false

    init(_ connection: XConnection) {
        self.connection = connection
    }

    func contains(_ window: WindowID) -> Bool {
        windows.contains(window)
    }

    /// Returns all windows. It may be called again, to look at them all afresh.
    func start() -> [WindowInfo] {
        isOn = true
        connection.selectEvents(SubstructureNotifyMask, onRoot: connection.rootID, for: .windowWatcher)
        for window in connection.topLevelWindows() { follow(window) }
        return describeChanged()
    }

    func stop() {
        connection.selectEvents(0, onRoot: connection.rootID, for: .windowWatcher)
        for window in windows { XSelectInput(connection.display, Window(window), 0) }
        windows = []
        changed = []
        closed = []
        isOn = false
    }

    func notice(_ event: XEvent) {
        guard isOn else { return }
        switch event.type {
        case CreateNotify where event.xcreatewindow.parent == connection.root:
            follow(WindowID(event.xcreatewindow.window))
        case ReparentNotify where event.xreparent.event == connection.root:
            follow(WindowID(event.xreparent.window))
        case MapNotify, UnmapNotify:
            if contains(WindowID(event.xmap.window)) { follow(WindowID(event.xmap.window)) }
        case PropertyNotify:
            let names: [Atoms.Name] = [.windowClass, .netName, .name, .pid, .transientFor, .windowType, .wmState]
            guard names.contains(where: { connection.atoms[$0] == event.xproperty.atom }) else { return }
            if contains(WindowID(event.xproperty.window)) { follow(WindowID(event.xproperty.window)) }
        case DestroyNotify:
            // Its id can be used again at once.
            let window = WindowID(event.xdestroywindow.window)
            if windows.remove(window) != nil { closed.append(window) }
            changed.remove(window)
        default:
            break
        }
    }

    /// What the events so far add up to.
    func takeChanges() -> [Event] {
        var events: [Event] = closed.isEmpty ? [] : [.windowsClosed(closed)]
        closed = []
        if !changed.isEmpty, !connection.isStalled { events.append(.windowsSeen(describeChanged())) }
        return events
    }

    private func follow(_ window: WindowID) {
        guard !connection.isOurs(window) else { return }
        if windows.insert(window).inserted { XSelectInput(connection.display, Window(window), Self.mask) }
        changed.insert(window)
    }

    private func describeChanged() -> [WindowInfo] {
        let described = connection.describe(changed.sorted(), wantsPids: wantsPids)
        if !connection.isStalled { changed = [] }
        return described
    }
}
