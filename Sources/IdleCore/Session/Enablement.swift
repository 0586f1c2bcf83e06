/// Whether idle time is counted.
package enum Enablement: Equatable, Sendable {
    case enabled
    /// Disabled until the given time or, with nil, until someone enables xlull.
    case disabled(until: Instant?)

    var isEnabled: Bool { self == .enabled }

    var pauseEnd: Instant? {
        if case .disabled(let end) = self { end } else { nil }
    }

    /// Starts a pause. If a policy sets a `limit`, a repeated request cannot extend a pause that is already running.
    mutating func disable(until wanted: Instant?, limit: Instant?) {
        self = .disabled(until: limit == nil ? wanted : .earliest(wanted, limit, pauseEnd))
    }

    mutating func shortenPause(to limit: Instant?) {
        if case .disabled(let end) = self { self = .disabled(until: .earliest(end, limit)) }
    }
}

/// The state that one line of a pair brings along when it takes over as the daemon from the other line.
package struct Takeover: Sendable {
    /// The pause to continue. Nil unless the xautolock line has been disabled.
    let pause: Enablement?

    package init(pause: Enablement?) {
        self.pause = pause
    }
}
