import CX11
import IdleCore
import Linux

/// Watches every top-level window from its creation, so that a window can be covered before it is first shown.
final class WindowWatcher {
    static let mask = PropertyChangeMask | StructureNotifyMask

    private let connection: XConnection
    private let covers: Covers
    private let jobOf: (Process) -> JobID?
    private var windows: Set<WindowID> = []
    /// The windows that have changed since they were last described.
    private var changed: Set<WindowID> = []
    private var closed: [WindowID] = []
    private var outOfSight: Set<WindowID> = []
    private(set) var isOn = false
    var wantsProcesses = false

    init(_ connection: XConnection, covers: Covers, jobOf: @escaping (Process) -> JobID?) {
        self.connection = connection
        self.covers = covers
        self.jobOf = jobOf
    }

    var count: Int { windows.count }

    func contains(_ window: WindowID) -> Bool {
        windows.contains(window)
    }

    /// Starts watching, and returns a description of every window. It may be called again, to read all windows afresh.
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
        outOfSight = []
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
            lookAgain(at: event.xmap.window)
        case ConfigureNotify where outOfSight.contains(WindowID(event.xconfigure.window)):
            lookAgain(at: event.xconfigure.window)
        case PropertyNotify:
            let names: [Atoms.Name] = [.windowClass, .netName, .name, .pid, .transientFor, .windowType, .wmState]
            if names.contains(where: { connection.atoms[$0] == event.xproperty.atom }) {
                lookAgain(at: event.xproperty.window)
            }
        case DestroyNotify where event.xany.send_event == 0:
            forget(WindowID(event.xdestroywindow.window))
        default:
            break
        }
    }

    /// Returns the window changes that the X events since the last call add up to.
    func takeChanges() -> [Event] {
        let seen = changed.isEmpty || connection.isStalled ? [] : describeChanged()
        defer { closed = [] }
        return (closed.isEmpty ? [] : [.windowsClosed(closed)]) + (seen.isEmpty ? [] : [.windowsSeen(seen)])
    }

    /// Starts to watch a window. Events are selected even if the id is already known, because the id may have belonged
    /// to an earlier window that was destroyed before its events could be selected.
    private func follow(_ window: WindowID) {
        guard !connection.isOurs(window) else { return }
        windows.insert(window)
        changed.insert(window)
        // `Covers` has already selected these events and more on a covered window, and this mask would
        // replace that one.
        if !covers.contains(window) { XSelectInput(connection.display, Window(window), Self.mask) }
    }

    private func lookAgain(at window: Window) {
        if contains(WindowID(window)) { changed.insert(WindowID(window)) }
    }

    /// Drops all state about a window, because its id can be reused at once.
    private func forget(_ window: WindowID) {
        if windows.remove(window) != nil { closed.append(window) }
        changed.remove(window)
        outOfSight.remove(window)
    }

    private func describeChanged() -> [WindowInfo] {
        var reader = WindowReader(connection, clients: wantsProcesses ? ClientDirectory(connection, jobOf: jobOf) : nil)
        let findings = reader.describe(changed.sorted())
        guard !connection.isStalled else { return findings.windows }
        outOfSight.subtract(changed)
        outOfSight.formUnion(findings.outOfSight)
        changed = []
        for window in findings.gone {
            XSelectInput(connection.display, Window(window), 0)
            forget(window)
        }
        return findings.windows
    }
}
