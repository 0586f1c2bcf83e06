/// What the X server shows that may be an inhibitor.
package struct InhibitorFacts: Equatable, Sendable {
    /// A client that holds `XScreenSaverSuspend`.
    package struct Suspender: Equatable, Sendable {
        package var client: UInt32
        package var name: String?

        package init(client: UInt32, name: String?) {
            self.client = client
            self.name = name
        }
    }

    package var saverSuspenders: [Suspender]
    /// The class of the active window, if that is fullscreen.
    package var fullscreenClass: String?

    package init(saverSuspenders: [Suspender] = [], fullscreenClass: String? = nil) {
        self.saverSuspenders = saverSuspenders
        self.fullscreenClass = fullscreenClass
    }

    func inhibitors(under configuration: Configuration) -> [Inhibitor] {
        guard configuration.heedsInhibitors else { return [] }
        var found = saverSuspenders.map {
            Inhibitor(
                source: .saverSuspend, name: $0.name ?? "a program", reason: "holds XScreenSaverSuspend",
                key: Int($0.client))
        }
        if configuration.notWhenFullscreen, let name = fullscreenClass, !configuration.isLocker(named: name) {
            found.append(
                Inhibitor(source: .fullscreen, name: name.clipped(to: Inhibitor.textLimit), reason: "is fullscreen"))
        }
        return found
    }
}
