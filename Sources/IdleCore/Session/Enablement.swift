/// Whether idle time is counted.
package enum Enablement: Equatable, Sendable {
    case enabled
    /// With nil, until someone enables it.
    case disabled(until: Instant?)

    var isEnabled: Bool { self == .enabled }

    var pauseEnd: Instant? {
        if case .disabled(let end) = self { end } else { nil }
    }

    /// Under a policy's limit, asking again does not make the pause longer.
    mutating func disable(until wanted: Instant?, limit: Instant?) {
        self = .disabled(until: limit == nil ? wanted : .earliest(wanted, limit, pauseEnd))
    }

    mutating func shortenPause(to limit: Instant?) {
        if case .disabled(let end) = self { self = .disabled(until: .earliest(end, limit)) }
    }
}

/// What one line of a pair knows when it takes the daemon over from the other.
package struct Takeover: Sendable {
    /// Nil unless xautolock's line has been disabled.
    let pause: Enablement?

    package init(pause: Enablement?) {
        self.pause = pause
    }
}
