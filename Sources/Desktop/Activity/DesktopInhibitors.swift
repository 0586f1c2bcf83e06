import CX11
import IdleCore
import Linux

/// What only the X server knows of inhibitors.
extension XConnection {
    func inhibitorFacts() -> InhibitorFacts {
        guard !isStalled else { return InhibitorFacts() }
        let suspenders = saverSuspenders().map { client in
            InhibitorFacts.Suspender(client: client, name: pid(of: client).map { Process(pid: $0).name })
        }
        return InhibitorFacts(saverSuspenders: suspenders, fullscreenClass: fullscreenClass)
    }

    /// The class of the active window, if that is fullscreen.
    private var fullscreenClass: String? {
        guard let window = property(.activeWindow, of: rootID)?.numbers.first, window != 0 else { return nil }
        let state = property(.netState, of: window)?.numbers.map { Atom($0) } ?? []
        guard state.contains(atoms[.fullscreen]), !state.contains(atoms[.hidden]) else { return nil }
        return property(.windowClass, of: window)?.classNames.className ?? "a window"
    }
}
