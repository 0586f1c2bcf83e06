/// What the X server shows that may be an inhibitor.
package struct InhibitorFacts: Equatable, Sendable {
    /// The program behind an X client.
    package struct Program: Equatable, Sendable {
        package var client: UInt32
        package var name: String?
        /// It is built on Chromium, which holds `XScreenSaverSuspend` for any sound.
        package var isChromium: Bool

        package init(client: UInt32, name: String?, isChromium: Bool = false) {
            self.client = client
            self.name = name
            self.isChromium = isChromium
        }
    }

    /// Those that hold `XScreenSaverSuspend`.
    package var saverSuspenders: [Program]
    /// Of the fullscreen windows that the settings ask about.
    package var fullscreenClasses: [String]

    /// Firefox and its relatives drop a call's inhibitor when its tab goes behind another.
    package static let quietCallers: [String] = ["firefox", "librewolf", "waterfox", "floorp"]
    /// Those of them that are on the display.
    package var quietCallers: [String] = []

    package init(saverSuspenders: [Program] = [], fullscreenClasses: [String] = []) {
        self.saverSuspenders = saverSuspenders
        self.fullscreenClasses = fullscreenClasses
    }

    /// `hearsBus`: xlull is the session's screensaver service, which Chromium tells of a film.
    func inhibitors(under configuration: Configuration, hearsBus: Bool) -> [Inhibitor] {
        let windows = fullscreenClasses.filter { configuration.recognize($0) == .stranger }.map {
            Inhibitor(source: .fullscreen, name: $0.clipped(to: Inhibitor.textLimit), reason: "is fullscreen")
        }
        return saverSuspenders.map { $0.suspension(hearsBus: hearsBus) } + windows.withoutRepeats
    }
}

extension InhibitorFacts.Program {
    func suspension(hearsBus: Bool) -> Inhibitor {
        Inhibitor(
            source: .saverSuspend, name: name ?? Inhibitor.unknownName, reason: "holds XScreenSaverSuspend",
            key: Int(client), isForSound: isChromium && hearsBus)
    }
}

/// Who may have reset the idle counter.
package struct ResetSuspects: Equatable, Sendable {
    package var saverSuspenders: [InhibitorFacts.Program]
    package var chromiums: [InhibitorFacts.Program]

    package init(saverSuspenders: [InhibitorFacts.Program] = [], chromiums: [InhibitorFacts.Program] = []) {
        self.saverSuspenders = saverSuspenders
        self.chromiums = chromiums
    }
}
