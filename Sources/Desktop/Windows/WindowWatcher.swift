import CX11
import IdleCore

/// Follows every top-level window from its creation, so that one can be covered before it is first shown.
final class WindowWatcher {
    static var mask: Int { PropertyChangeMask | StructureNotifyMask }

    private let connection: Connection
    /// For each window, whether it has changed since it was last described.
    private var windows = WindowTable<Bool>()
    private var closed: [WindowID] = []
    private var hasChanges = false
    private(set) var isOn = false
    var wantsPids = false

    init(_ connection: Connection) {
        self.connection = connection
    }

    func contains(_ window: WindowID) -> Bool {
        windows[window] != nil
    }

    /// Returns all windows. It may be called again, to look at them all afresh.
    func start() -> [WindowInfo] {
        isOn = true
        XSelectInput(connection.display, connection.root, SubstructureNotifyMask)
        for window in connection.topLevelWindows() { follow(window) }
        return describeChanged()
    }

    func stop() {
        for window in windows.ids + [connection.rootID] { XSelectInput(connection.display, Window(window), 0) }
        (windows, closed, isOn, hasChanges) = (WindowTable(), [], false, false)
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
            if contains(window) { closed.append(window) }
            windows[window] = nil
        default:
            break
        }
    }

    /// What the events so far add up to.
    func takeChanges() -> [Event] {
        var events: [Event] = closed.isEmpty ? [] : [.windowsClosed(closed)]
        closed = []
        if hasChanges, !connection.isStalled { events.append(.windowsSeen(describeChanged())) }
        return events
    }

    private func follow(_ window: WindowID) {
        guard !connection.isOurs(window) else { return }
        if !contains(window) { XSelectInput(connection.display, Window(window), Self.mask) }
        (windows[window], hasChanges) = (true, true)
    }

    private func describeChanged() -> [WindowInfo] {
        let changed = zip(windows.ids, windows.values).filter { $0.1 }.map { $0.0 }
        let described = connection.describe(changed, wantsPids: wantsPids)
        guard !connection.isStalled else { return described }
        (windows.values, hasChanges) = (windows.values.map { _ in false }, false)
        return described
    }
}
