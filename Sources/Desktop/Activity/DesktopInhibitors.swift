import CX11
import IdleCore
import Linux

/// The inhibitors that only the X server knows of.
extension Connection {
    func inhibitors(under configuration: Configuration) -> [Inhibitor] {
        guard configuration.heedsInhibitors, !isStalled else { return [] }
        var found = saverSuspenders().map { resource in
            let name = pid(of: resource).map { Process(pid: $0).name } ?? "a program"
            return Inhibitor(source: .saverSuspend, name: name, reason: "holds XScreenSaverSuspend", key: Int(resource))
        }
        if configuration.notWhenFullscreen, let name = fullscreenClass, !configuration.isLocker(named: name) {
            found.append(
                Inhibitor(source: .fullscreen, name: name.clipped(to: Inhibitor.textLimit), reason: "is fullscreen"))
        }
        return found
    }

    /// The class of the active window, if that is fullscreen.
    private var fullscreenClass: String? {
        guard let window = property(.activeWindow, of: rootID)?.numbers.first, window != 0,
            let state = property(.netState, of: window)?.numbers.map({ Atom($0) }),
            state.contains(atoms[.fullscreen]), !state.contains(atoms[.hidden])
        else { return nil }
        return property(.windowClass, of: window)?.classNames.className ?? "a window"
    }
}
