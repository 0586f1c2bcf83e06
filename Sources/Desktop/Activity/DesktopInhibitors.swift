import CX11
import IdleCore
import Linux

/// What only the X server knows of inhibitors.
extension XConnection {
    func inhibitorFacts(fullscreenWindows scope: FullscreenScope) -> InhibitorFacts {
        guard !isStalled else { return InhibitorFacts() }
        let classes = fullscreenWindows(scope).map {
            property(.windowClass, of: $0)?.classNames.className ?? "a window"
        }
        return InhibitorFacts(saverSuspenders: saverSuspenders().map(program), fullscreenClasses: classes)
    }

    func resetSuspects() -> ResetSuspects {
        ResetSuspects(
            saverSuspenders: saverSuspenders().map(program),
            chromiums: clients().map(program).filter { $0.isChromium })
    }

    private func program(behind client: WindowID) -> InhibitorFacts.Program {
        let process = pid(of: client).map(Process.init)
        return InhibitorFacts.Program(client: client, name: process?.name, isChromium: process?.isChromium ?? false)
    }
}

extension Process {
    /// Other browsers and Electron's programs have names of their own, but all come with this file.
    fileprivate var isChromium: Bool {
        name.hasPrefix("chromium") || name == "chrome" || hasFileBesideProgram("resources.pak")
    }
}
