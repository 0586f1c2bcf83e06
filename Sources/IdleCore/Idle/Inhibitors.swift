/// Something that postpones the timeout. Every kind of inhibitor is described by a name and a reason.
package struct Inhibitor: Equatable, Sendable {
    package enum Source: String, Sendable {
        case dbus, desktop, logind, program, xset
        case saverSuspend = "saver-suspend"
        case reset, fullscreen, audio, command, corner

        /// True if such an inhibitor sends no event, and is found only by a check.
        var isPolled: Bool {
            switch self {
            case .dbus, .desktop, .logind, .program, .xset: false
            case .saverSuspend, .reset, .fullscreen, .audio, .command, .corner: true
            }
        }
    }

    /// The most bytes in a name or a reason.
    package static let textLimit: Int = 256
    package static let unknownName: String = "a program"

    package var source: Source
    package var name: String
    package var reason: String
    /// Tells apart inhibitors that have the same name and reason.
    package var key: Int
    /// True if a program holds the inhibitor because it plays sound, which may be only music.
    package var isForSound: Bool
    /// True if the inhibitor is holding the timeout off. Otherwise it is listed only to explain a delay. An example is
    /// a reset of the idle counter, which is over as soon as it is made.
    var holds: Bool

    package init(source: Source, name: String, reason: String, key: Int = 0) {
        let isForSound = (source == .dbus || source == .desktop) && FirefoxReasons.meanSound(reason)
        self.init(source: source, name: name, reason: reason, key: key, isForSound: isForSound)
    }

    init(source: Source, name: String, reason: String, key: Int, isForSound: Bool) {
        self.source = source
        self.name = name
        self.reason = reason
        self.key = key
        self.isForSound = isForSound
        holds = source != .reset
    }
}

extension Inhibitor {
    static var counterReset: Inhibitor {
        Inhibitor(source: .reset, name: unknownName, reason: "resets the idle counter")
    }

    static func heartbeat(from name: String?) -> Inhibitor {
        Inhibitor(source: .reset, name: name ?? unknownName, reason: "simulates user activity")
    }
}

extension [Inhibitor] {
    var withoutRepeats: [Inhibitor] {
        reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
    }
}

/// All current inhibitors (`offered`), and the ones among them that the settings honour (`heeded`).
struct Inhibitors {
    private(set) var offered: [Inhibitor] = []
    private(set) var heeded: [Inhibitor] = []

    private var holding: [Inhibitor] { heeded.filter { $0.holds } }

    var areHolding: Bool { !holding.isEmpty }

    /// True if a holding inhibitor may end without any event. That includes a desktop's inhibitors, because Xfce does
    /// not announce their end.
    var needPolling: Bool { holding.contains { $0.source == .xset || $0.source == .desktop || $0.source.isPolled } }

    mutating func replace(where isOld: (Inhibitor) -> Bool, with new: [Inhibitor], _ context: inout EventContext) {
        let before = heeded
        offered = offered.filter { !isOld($0) } + new
        heeded = offered.filter(context.configuration.heeds)
        guard context.configuration.heedsInhibitors, heeded != before else { return }
        for inhibitor in heeded where !before.contains(inhibitor) { context.report(.inhibited(inhibitor)) }
        for inhibitor in before where !heeded.contains(inhibitor) { context.report(.uninhibited(inhibitor)) }
    }
}

extension Configuration {
    package var heedsInhibitors: Bool { maxInhibit != .zero }

    func ignores(_ inhibitor: Inhibitor) -> Bool {
        ignoredInhibitors.contains { $0.matches(inhibitor.name) || $0.matches(inhibitor.reason) }
    }

    func heeds(_ inhibitor: Inhibitor) -> Bool {
        (notWhenAudio || !inhibitor.isForSound) && !ignores(inhibitor)
    }
}
