import CX11
import IdleCore

/// Takes the keyboard from covered windows that have grabbed it, since the keys of a grab pass any cover.
final class CoveredGrabs {
    /// xlull has the keyboard in a window's place, because a program asks for it again when its window is back.
    private struct Hold {
        let window: WindowID
        let until: Instant
        /// The program has taken the keyboard under its cover, and is kept from it for as long as it has the focus.
        let lastsWithFocus: Bool
    }

    private static let shortestHold: Duration = .milliseconds(100)

    private let connection: XConnection
    private let covers: Covers
    private let breaker: GrabBreaker
    /// The covered windows on which a grab has begun. It may be one of xlull's own passive grabs.
    private var grabbedWindows: Set<WindowID> = []
    private var hold: Hold?

    init(_ connection: XConnection, covers: Covers, breaker: GrabBreaker) {
        self.connection = connection
        self.covers = covers
        self.breaker = breaker
    }

    var heldWindow: WindowID? { hold?.window }
    var deadline: Instant? { hold.flatMap { $0.until > .now || !$0.lastsWithFocus ? $0.until : nil } }

    func notice(_ event: XEvent) {
        guard event.type == FocusIn, event.xfocus.mode == NotifyGrab, event.xfocus.detail != NotifyPointer else {
            return
        }
        let window = WindowID(truncatingIfNeeded: event.xfocus.window)
        if covers.contains(window) { grabbedWindows.insert(window) }
    }

    func end(heldBy windows: [WindowID], isRepeated: Bool = false) {
        var wantsKeyboard = covers.keys.isKeyboardAnothers
        breaker.breakGrabs(wantsKeyboard ? .both : .pointer, trying: windows) { window in
            // Only a managed window gets the focus back, which is what makes a viewer ask.
            let mayAskAgain = isRepeated || connection.property(.wmState, of: window) != nil
            guard wantsKeyboard, mayAskAgain, covers.keys.takeKeyboard() else { return [] }
            wantsKeyboard = false
            hold = Hold(window: window, until: .now + Self.shortestHold, lastsWithFocus: isRepeated)
            return .keyboard
        }
    }

    /// Acts on the events so far, and on the time.
    func advance() {
        guard !connection.isStalled else { return }
        if let hold, isOver(hold) {
            covers.keys.releaseKeyboard()
            self.hold = nil
        }
        let windows = grabbedWindows.filter(covers.contains).sorted()
        grabbedWindows = []
        if !windows.isEmpty, covers.keys.isKeyboardAnothers { end(heldBy: windows, isRepeated: true) }
    }

    private func isOver(_ hold: Hold) -> Bool {
        guard covers.keys.mayHoldKeyboard, covers.contains(hold.window) else { return true }
        guard .now >= hold.until else { return false }
        return !hold.lastsWithFocus || !connection.recipients(ofKey: true).contains(hold.window)
    }
}
