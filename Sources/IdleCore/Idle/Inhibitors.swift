/// Something that postpones the timeout. Every kind is a name and a reason.
package struct Inhibitor: Equatable, Sendable {
    package enum Source: String, Sendable {
        case dbus, logind, program, xset
        case saverSuspend = "saver-suspend"
        case reset, fullscreen, audio, command, corner

        /// It is only known when asked for.
        var isPolled: Bool {
            switch self {
            case .dbus, .logind, .program, .xset: false
            case .saverSuspend, .reset, .fullscreen, .audio, .command, .corner: true
            }
        }
    }

    /// The most bytes in a name or a reason.
    package static let textLimit: Int = 256

    package var source: Source
    package var name: String
    package var reason: String
    /// Tells apart holders that give the same name and reason.
    package var key: Int

    package init(source: Source, name: String, reason: String, key: Int = 0) {
        self.source = source
        self.name = name
        self.reason = reason
        self.key = key
    }
}

/// The inhibitors in force.
struct Inhibitors {
    private(set) var all: [Inhibitor] = []

    /// A software reset is over as soon as it is made. It is listed only to explain the delay.
    private var holding: [Inhibitor] { all.filter { $0.source != .reset } }

    var areHolding: Bool { !holding.isEmpty }

    /// Nothing will announce their end.
    var needPolling: Bool { holding.contains { $0.source == .xset || $0.source.isPolled } }

    mutating func replace(where isOld: (Inhibitor) -> Bool, with new: [Inhibitor], _ context: inout EventContext) {
        let old = all.filter(isOld)
        all = all.filter { !isOld($0) } + new
        guard context.configuration.heedsInhibitors else { return }
        for inhibitor in new where !old.contains(inhibitor) { context.report(.inhibited(inhibitor)) }
        for inhibitor in old where !new.contains(inhibitor) { context.report(.uninhibited(inhibitor)) }
    }
}

extension Configuration {
    package var heedsInhibitors: Bool { maxInhibit != .zero }
}
