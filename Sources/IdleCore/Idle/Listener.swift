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

    /// What the settings ask of it.
    struct Needs {
        /// Only motion rests.
        var hearsEveryPress = false
        /// Some input moves the counter and is not a person.
        var isFiltering = false
        /// The end of every rest needs a sample.
        var samplesEveryRest = false
        var ignoredMotion = 0
    }

    /// What the length of a rest depends on.
    package struct Pace {
        var timeout: Duration
        /// The idle time at which the first thing happens, which must not find a person unheard.
        var firstDeadline: Duration
        /// Something waits for the next input.
        var isExpectant: Bool

        package init(timeout: Duration, firstDeadline: Duration, isExpectant: Bool) {
            self.timeout = timeout
            self.firstDeadline = firstDeadline
            self.isExpectant = isExpectant
        }
    }

    /// More than a request takes to reach the server, and than a remote server's clock drifts in a timeout.
    private static let slack: Duration = .milliseconds(50)
    /// The counter is in whole milliseconds.
    private static let counterStep: Duration = .milliseconds(1)
    /// A person who comes back does not notice this delay.
    private static let shortRest: Duration = .milliseconds(250)
    /// Motion under a filter, and a corner, are judged only at the end of a rest, so that must come soon.
    private static let sampledRest: Duration = .seconds(2)

    /// Xorg has set the monitor up again by then.
    private static let longestReturn: Duration = .seconds(5)

    var needs = Needs()
    package private(set) var selection: InputSelection = .everything
    private var rest: Duration = .zero
    private var restingSince: Instant?
    /// The end of a rest that the counter has not been asked about.
    private var unaskedSince: Instant?
    /// A person was heard at the start of the rest, so the counter speaks of them too.
    private var isPersonsRest = false
    /// Every move of the counter up to here is accounted for.
    private var accountedUntil: Instant
    /// A reset of the counter before this is the server's own.
    private var serverResetsUntil: Instant?
    /// A successor expects a reset before it has been told the pace.
    private var timeout = Listener.longestReturn * 2
    private var motion = MotionFilter()

    package init(at now: Instant) {
        accountedUntil = now
    }

    private var restEnd: Instant? { restingSince.map { $0 + rest } }

    /// A busy person is heard again before this, and so is never asked about.
    private var sampleDue: Instant? {
        .earliest(needs.samplesEveryRest ? restEnd : nil, unaskedSince.map { $0 + rest / 10 })
    }

    package var deadline: Instant? { .earliest(restEnd, sampleDue) }

    package func wantsSample(at now: Instant) -> Bool {
        now.hasReached(sampleDue)
    }

    /// True while input may go unheard, and the counter has yet to be asked about it.
    func isRestingFromPerson(at now: Instant) -> Bool {
        isPersonsRest && now < deadline ?? now
    }

    /// Returns whether the input is known to be a person's.
    package mutating func hear(_ input: Input, at now: Instant) -> Bool {
        disregardCounter(until: now)
        if input == .release { return true }
        restingSince = restingSince ?? now
        unaskedSince = nil
        if input == .motion, needs.ignoredMotion > 0 {
            if selection == .everything {
                selection = .presses
                isPersonsRest = false
            }
            return false
        }
        selection = needs.hearsEveryPress ? .presses : .nothing
        isPersonsRest = true
        return true
    }

    package mutating func read(_ sample: IdleSample, at now: Instant) -> Finding {
        // The counter last moved between these two.
        let latest = min(now, now - sample.idle + Self.counterStep)
        let earliest = latest - sample.latency - Self.counterStep * 2
        let deafUntil = restingSince == nil ? unaskedSince : now
        let accounted = accountedUntil
        disregardCounter(until: latest)
        unaskedSince = nil
        // With nothing heard it was a warp.
        if hasPointerMoved(to: sample.pointer), deafUntil != nil { return .movement }
        // Auto-repeat moves the counter and gives no raw event.
        guard earliest > accounted, !sample.isKeyHeld else { return .nothing }
        if isPersonsRest, let deafUntil, earliest <= deafUntil + Self.slack { return .input(at: latest) }
        if needs.isFiltering { return .nothing }
        if sample.isInputWaiting { return .input(at: latest) }
        if let serverResetsUntil, earliest <= serverResetsUntil { return .nothing }
        return earliest > accounted + Self.slack ? .reset(at: latest) : .nothing
    }

    private mutating func hasPointerMoved(to pointer: Pointer?) -> Bool {
        guard needs.ignoredMotion > 0, let pointer else { return false }
        return motion.hasLeftItsPlace(pointer, radius: needs.ignoredMotion)
    }

    package mutating func advance(to now: Instant, at pace: Pace) {
        timeout = pace.timeout
        rest = restLength(at: pace)
        // A sample that was due and did not come is given up, or the deadline would stay in the past.
        if wantsSample(at: now) { unaskedSince = nil }
        guard now.hasReached(restEnd) else { return }
        selection = .everything
        restingSince = nil
        // Input is selected again only after this rest's own sample, and the pointer can jump in between.
        let isAsked = needs.samplesEveryRest && needs.ignoredMotion == 0
        unaskedSince = isAsked ? nil : now
    }

    /// A tenth of the timeout, or less. It ends well before the first deadline.
    private func restLength(at pace: Pace) -> Duration {
        let usual = min(pace.timeout / 10, max(pace.firstDeadline / 2, Self.shortRest))
        if pace.isExpectant { return min(usual, Self.shortRest) }
        return needs.samplesEveryRest ? min(usual, Self.sampledRest) : usual
    }

    /// After a sleep, returns the last input of a rest that the sleep cut short. Whatever else has moved the counter,
    /// such as the key that woke the machine, is forgotten.
    package mutating func wake(_ sample: IdleSample?, slept: Duration, at now: Instant) -> Instant? {
        defer {
            disregardCounter(until: now)
            expectServerReset(at: now)
        }
        guard let sample, !sample.isInputWaiting else { return nil }
        // The counter leaves out sleep, so it is read as though the machine were only now falling asleep.
        guard case .input(let moment) = read(sample, at: now - slept) else { return nil }
        return moment
    }

    /// Xorg resets the counter when it gets its console back, a little after a wake or a switch. That is neither a
    /// person nor an inhibitor. A player's next reset must still count before the timeout.
    mutating func expectServerReset(at now: Instant) {
        serverResetsUntil = now + min(Self.longestReturn, timeout / 2)
        isPersonsRest = false
        // No rest may go on that the counter cannot be asked about.
        selection = .everything
        restingSince = nil
    }

    /// Forgets what the counter has done and does until then.
    mutating func disregardCounter(until moment: Instant) {
        accountedUntil = max(accountedUntil, moment)
    }
}

extension Listener {
    func write(to notes: inout Notes) {
        notes.add("listener", accountedUntil, isPersonsRest ? restEnd ?? unaskedSince : nil)
    }

    /// The first sample then finds the input of a rest that the dead daemon had not asked about.
    mutating func resume(from notes: Notes, at now: Instant) {
        guard var row = notes["listener"] else { return }
        accountedUntil = row.take(upTo: now) ?? now
        unaskedSince = row.take(upTo: now)
        isPersonsRest = unaskedSince != nil
    }
}
