/// Listen, rest, ask: when to select raw input, and what the idle counter means.
///
/// Raw events say that a person is there. The first one starts a rest, in which they are not selected. If none comes
/// soon after the rest, the counter says exactly when in it the person stopped.
package struct Listener: Sendable {
    package enum Finding: Equatable, Sendable {
        case nothing
        /// The pointer has left the place where it rested.
        case movement
        /// A person gave input then, unheard.
        case input(at: Instant)
        /// Software moved the counter then.
        case reset(at: Instant)
    }

    /// How long a rest is.
    package var rest: Duration
    /// Only motion rests.
    package var hearsEveryPress: Bool = false
    /// Some input moves the counter and is not a person.
    package var isFiltering: Bool = false
    /// The end of every rest needs a reading.
    package var asksAtOnce: Bool = false
    package var ignoredMotion: Int = 0

    package private(set) var hearing: InputSelection = .everything
    private var restingSince: Instant?
    /// The end of a rest that the counter has not been asked about.
    private var unaskedSince: Instant?
    /// A person was heard at the start of the rest, so the counter speaks of them too.
    private var isPersonsRest = false
    /// Every move of the counter up to here is accounted for.
    private var known: Instant
    private var anchor: Pointer?
    private var heardMotion = false

    /// More than a request takes to reach the server, and than a remote server's clock drifts in a timeout.
    private static var slack: Duration { .milliseconds(50) }

    /// A tenth of the timeout, or less while something waits for input. It ends well before the first thing that
    /// idleness starts, which must not find a person unheard.
    package static func rest(timeout: Duration, first: Duration, isExpectant: Bool, isFiltering: Bool = false)
        -> Duration
    {
        let short = Duration.milliseconds(250)
        return min(timeout / 10, max(first / 2, short), isExpectant ? short : isFiltering ? .seconds(2) : timeout)
    }

    package init(rest: Duration, at now: Instant) {
        self.rest = rest
        known = now
    }

    private var restEnd: Instant? { restingSince.map { $0 + rest } }

    /// A busy person is heard again before this, and so is never asked about.
    private var askAt: Instant? { asksAtOnce ? restEnd : unaskedSince.map { $0 + rest / 10 } }

    package var deadline: Instant? { .earliest(restEnd, askAt) }

    package func wantsSample(at now: Instant) -> Bool {
        askAt.map { $0 <= now } ?? false
    }

    /// Returns whether the input is known to be a person's.
    package mutating func hear(_ input: Input, at now: Instant) -> Bool {
        known = max(known, now)
        if input == .release { return true }
        restingSince = restingSince ?? now
        unaskedSince = nil
        if input == .motion, ignoredMotion > 0 {
            heardMotion = true
            if hearing == .everything { (hearing, isPersonsRest) = (.presses, false) }
            return false
        }
        (hearing, isPersonsRest) = (hearsEveryPress ? .presses : .nothing, true)
        return true
    }

    package mutating func read(_ reading: IdleSample, at now: Instant) -> Finding {
        // The counter is in whole milliseconds.
        let latest = min(now, now - reading.idle + .milliseconds(1))
        let earliest = latest - reading.latency - .milliseconds(2)
        let deafUntil = restingSince == nil ? unaskedSince : now
        let accounted = known
        known = max(known, latest)
        unaskedSince = nil
        if hasMoved(to: reading.pointer) { return .movement }
        // Auto-repeat moves the counter and gives no raw event.
        guard earliest > accounted, !reading.isKeyHeld else { return .nothing }
        if isPersonsRest, let deafUntil, earliest <= deafUntil + Self.slack { return .input(at: latest) }
        if isFiltering { return .nothing }
        if reading.isInputWaiting { return .input(at: latest) }
        return earliest > accounted + Self.slack ? .reset(at: latest) : .nothing
    }

    /// The distance is from where the pointer rested, so jitter never adds up.
    private mutating func hasMoved(to pointer: Pointer?) -> Bool {
        guard ignoredMotion > 0, let pointer else { return false }
        let from = anchor ?? pointer
        let (across, down) = (pointer.x - from.x, pointer.y - from.y)
        let isFar = across * across + down * down > ignoredMotion * ignoredMotion
        anchor = isFar ? pointer : from
        // With nothing heard it was a warp.
        return isFar && restingSince != nil && (heardMotion || isPersonsRest)
    }

    package mutating func advance(to now: Instant) {
        // A reading that was due and did not come is given up, or the deadline would stay in the past.
        if wantsSample(at: now) { unaskedSince = nil }
        guard let restEnd, now >= restEnd else { return }
        (hearing, restingSince, heardMotion) = (.everything, nil, false)
        unaskedSince = asksAtOnce ? nil : now
    }

    /// After a sleep, returns the last input of a rest that the sleep cut short. Whatever else has moved the counter,
    /// such as the key that woke the machine, is forgotten.
    package mutating func wake(_ reading: IdleSample?, slept: Duration, at now: Instant) -> Instant? {
        defer { disregardCounter(until: now) }
        // The counter leaves out sleep, so it is read as though the machine were only now falling asleep.
        guard let reading, !reading.isInputWaiting, case .input(let moment) = read(reading, at: now - slept) else {
            return nil
        }
        return moment
    }

    /// Forgets what the counter has done and does until then.
    mutating func disregardCounter(until moment: Instant) {
        known = max(known, moment)
    }
}
