import CX11
import IdleCore

/// Takes the keyboard from covered windows that have grabbed it, since a grab delivers keys past any cover.
///
/// A viewer of a virtual machine or a remote desktop grabs the keyboard again when its window is remapped, so xlull
/// holds the keyboard for a moment. If the viewer still grabs afterwards, it loses the focus to a window of xlull's,
/// and xlull holds the keyboard for longer each time.
final class CoveredGrabs {
    private struct Hold {
        let window: WindowID
        let length: Duration
        let end: Instant
        /// The focus at the start of the hold. If the user moves the focus, the keys are meant for another window, and
        /// the hold ends.
        let focus: WindowID?
    }

    private static let shortestHold: Duration = .milliseconds(100)
    private static let longestHold: Duration = .seconds(100)
    /// A program that retries its grab on a timer does so within this time after a hold ends.
    private static let relapse: Duration = .milliseconds(600)

    private let connection: XConnection
    private let covers: Covers
    private let breaker: GrabBreaker
    /// The covered windows on which a keyboard grab has begun. The grab may be one of xlull's own passive grabs.
    private var grabbedWindows: Set<WindowID> = []
    private var lastHold: Hold?
    private var isHolding = false
    /// An off-screen window that takes the keyboard grab or the focus in place of the window of `lastHold`.
    private var standIn: WindowID?

    init(_ connection: XConnection, covers: Covers, breaker: GrabBreaker) {
        self.connection = connection
        self.covers = covers
        self.breaker = breaker
    }

    var deadline: Instant? { isHolding ? lastHold?.end : nil }

    /// Returns the window that a key on `window` was meant for. A key on the stand-in was meant for the covered window.
    func addressee(ofKeyOn window: WindowID) -> WindowID {
        window == standIn ? lastHold?.window ?? window : window
    }

    func notice(_ event: XEvent) {
        guard event.type == FocusIn, event.xfocus.mode == NotifyGrab, event.xfocus.detail != NotifyPointer else {
            return
        }
        let window = WindowID(truncatingIfNeeded: event.xfocus.window)
        if covers.contains(window) { grabbedWindows.insert(window) }
    }

    func end(heldBy windows: [WindowID], isRepeated: Bool = false) {
        var wantsKeyboard = covers.keys.isKeyboardAnothers
        var holder: WindowID?
        breaker.breakGrabs(wantsKeyboard ? .both : .pointer, trying: windows) { window in
            // A viewer grabs again when it gets the focus back, and only a managed window gets the focus back.
            let mayAskAgain = isRepeated || connection.property(.wmState, of: window) != nil
            guard wantsKeyboard, mayAskAgain, covers.keys.takeKeyboard(on: makeStandIn()) else { return [] }
            wantsKeyboard = false
            holder = window
            return .keyboard
        }
        guard let holder else { return }
        if isRepeated, connection.recipients(ofKey: true).contains(holder) { focus(makeStandIn()) }
        let earlier = lastHold.flatMap { $0.window == holder && .now < $0.end + Self.relapse ? $0.length : nil }
        let length = earlier.map { min($0 * 10, Self.longestHold) } ?? Self.shortestHold
        lastHold = Hold(window: holder, length: length, end: .now + length, focus: connection.focusedWindow)
        isHolding = true
    }

    /// Ends a hold that is over, and frees the grabs that covered windows have begun since the last call.
    func advance() {
        guard !connection.isStalled else { return }
        if let hold = lastHold, isHolding, .now >= hold.end || connection.focusedWindow != hold.focus {
            covers.keys.releaseKeyboard()
            isHolding = false
            // A viewer grabs the pointer a moment after the keyboard, so its pointer grab may have come just
            // after the remap.
            if covers.contains(hold.window) { breaker.breakGrabs(.pointer, trying: [hold.window]) { _ in [] } }
        }
        if let window = standIn, lastHold.map({ covers.contains($0.window) }) != true { remove(standIn: window) }
        let windows = grabbedWindows.filter(covers.contains).sorted()
        grabbedWindows = []
        if !windows.isEmpty, covers.keys.isKeyboardAnothers { end(heldBy: windows, isRepeated: true) }
    }

    private func makeStandIn() -> WindowID {
        if let standIn { return standIn }
        let window = XConnection.makeUnseenWindow(on: connection.display)
        XSelectInput(connection.display, window, FocusChangeMask)
        XMapWindow(connection.display, window)
        covers.keys.raise(on: [WindowID(window)])
        standIn = WindowID(window)
        return WindowID(window)
    }

    private func remove(standIn window: WindowID) {
        if connection.focusedWindow == window, let hold = lastHold { focus(hold.window) }
        XDestroyWindow(connection.display, Window(window))
        standIn = nil
        lastHold = nil
        isHolding = false
    }

    private func focus(_ window: WindowID) {
        XSetInputFocus(connection.display, Window(window), Int32(RevertToPointerRoot), Time(CurrentTime))
    }
}
