/// The facts from the X server that may amount to inhibitors.
package struct InhibitorFacts: Equatable, Sendable {
    /// The program behind an X client.
    package struct Program: Equatable, Sendable {
        package var client: UInt32
        package var name: String?
        /// True if the program is built on Chromium, which holds `XScreenSaverSuspend` for any sound.
        package var isChromium: Bool

        package init(client: UInt32, name: String?, isChromium: Bool = false) {
            self.client = client
            self.name = name
            self.isChromium = isChromium
        }
    }

    /// The programs that hold `XScreenSaverSuspend`.
    package var saverSuspenders: [Program]
    /// The window classes of the fullscreen windows that `not-when-fullscreen` applies to.
    package var fullscreenClasses: [String]

    /// Browsers that may be in a call without holding an inhibitor. Firefox and its forks drop a call's inhibitor when
    /// the call's tab goes into the background.
    package static let quietCallers: [String] = ["firefox", "librewolf", "waterfox", "floorp"]
    /// The browsers of the static `quietCallers` list that are connected to the display.
    package var quietCallers: [String] = []

    package init(saverSuspenders: [Program] = [], fullscreenClasses: [String] = []) {
        self.saverSuspenders = saverSuspenders
        self.fullscreenClasses = fullscreenClasses
    }

    /// Returns the inhibitors that these facts amount to. `hearsBus` is true if xlull hears the D-Bus inhibitors with
    /// which Chromium announces a film, so that Chromium's suspension is taken to be for sound.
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

/// The programs that may have reset the idle counter.
package struct ResetSuspects: Equatable, Sendable {
    package var saverSuspenders: [InhibitorFacts.Program]
    package var chromiums: [InhibitorFacts.Program]

    package init(saverSuspenders: [InhibitorFacts.Program] = [], chromiums: [InhibitorFacts.Program] = []) {
        self.saverSuspenders = saverSuspenders
        self.chromiums = chromiums
    }
}
