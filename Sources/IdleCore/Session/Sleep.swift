/// The machine's sleep, of which logind tells beforehand, and both logind and the clocks afterwards.
enum Sleep {
    struct Wake {
        let slept: Duration
        let wasAnnounced: Bool
    }

    case awake
    /// Sleep may be held up until then.
    case announced(releaseAt: Instant)

    var isAnnounced: Bool { releaseAt != nil }

    var releaseAt: Instant? {
        if case .announced(let time) = self { time } else { nil }
    }

    /// The delay is taken while awake, and let go once an announced sleep has nothing more to wait for.
    func mayBeHeld(isEarly: Bool, at now: Instant) -> Bool {
        guard let releaseAt else { return true }
        return isEarly && now < releaseAt
    }

    mutating func announce(limit: Duration, _ context: inout EventContext) {
        // A tenth before logind stops waiting, so that the last orders are carried out while the machine is awake.
        self = .announced(releaseAt: context.now + limit * 9 / 10)
        context.report(.sleep)
    }

    /// Nil if this wake is known already: the clocks tell of it first, and then logind, with no time asleep.
    mutating func wake(after slept: Duration, _ context: inout EventContext) -> Wake? {
        let wake = Wake(slept: slept, wasAnnounced: isAnnounced)
        guard slept > .zero || wake.wasAnnounced else { return nil }
        self = .awake
        if !wake.wasAnnounced { context.report(.sleep) }
        context.report(.resume)
        return wake
    }
}
