/// Decides when to select raw input events and when to read the idle counter, and interprets the counter.
///
/// A raw event shows that a person is there. The first event starts a rest, during which raw events are not selected.
/// If no event comes soon after the rest, the counter says exactly when in the rest the person stopped.
package struct Listener: Sendable {
    package enum Finding: Equatable, Sendable {
        case nothing
        /// The pointer has left the place where it rested.
        case movement
        /// A person gave input at this time, while the daemon was not listening.
        case input(at: Instant)
        /// Software reset the counter at this time.
        case reset(at: Instant)
    }

    /// What the settings require of the listener.
    struct Needs {
        /// True if keys and buttons stay selected during a rest, so that only motion goes unheard.
        var hearsEveryPress = false
        /// True if the settings ignore some input, which then resets the counter without counting as a person.
        var isFiltering = false
        /// True if a sample is needed at the end of every rest.
        var samplesEveryRest = false
        var ignoredMotion = 0
    }

    /// What the length of a rest depends on.
    package struct Pace {
        var timeout: Duration
        /// The idle time at which the first deadline is due. Input during a rest must have been noticed by then.
        var firstDeadline: Duration
        /// True if something waits for the next input, so that rests must be short.
        var isExpectant: Bool

        package init(timeout: Duration, firstDeadline: Duration, isExpectant: Bool) {
            self.timeout = timeout
            self.firstDeadline = firstDeadline
            self.isExpectant = isExpectant
        }
    }

    /// The tolerance in comparing times. It is more than a request takes to reach the server, and more than a remote
    /// server's clock drifts during one timeout.
    private static let slack: Duration = .milliseconds(50)
    /// The counter is in whole milliseconds.
    private static let counterStep: Duration = .milliseconds(1)
    /// The longest rest while something waits for input. A returning user does not notice a delay of this length.
    private static let shortRest: Duration = .milliseconds(250)
    /// The longest rest under an input filter or with a corner that locks. Filtered motion and corners are judged only
    /// at the end of a rest, so the end must come soon.
    private static let sampledRest: Duration = .seconds(2)

    /// The longest that Xorg takes to set the monitor up again after a wake or a console switch.
    private static let longestReturn: Duration = .seconds(5)

    var needs = Needs()
    package private(set) var selection: InputSelection = .everything
    private var rest: Duration = .zero
    private var restingSince: Instant?
    /// When the last rest ended, if the counter has yet to be read for that rest.
    private var unaskedSince: Instant?
    /// True if a person's input started the rest. Resets of the counter during the rest are then taken for that person.
    private var isPersonsRest = false
    /// Every reset of the counter up to this time has been accounted for.
    private var accountedUntil: Instant
    /// A reset of the counter before this time is attributed to the server itself.
    private var serverResetsUntil: Instant?
    /// The timeout of the latest `Pace`. The initial value is for a successor, which may call `expectServerReset`
    /// before it has been given a pace.
    private var timeout = Listener.longestReturn * 2
    private var motion = MotionFilter()

    package init(at now: Instant) {
        accountedUntil = now
    }

    private var restEnd: Instant? { restingSince.map { $0 + rest } }

    /// When the counter must next be read. A busy user is usually heard again before this time, which saves the sample.
    private var sampleDue: Instant? {
        .earliest(needs.samplesEveryRest ? restEnd : nil, unaskedSince.map { $0 + rest / 10 })
    }

    package var deadline: Instant? { .earliest(restEnd, sampleDue) }

    package func wantsSample(at now: Instant) -> Bool {
        now.hasReached(sampleDue)
    }

    /// Returns true while a person's input may go unheard, and the counter has yet to be read for it.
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
        // The counter was last reset between `earliest` and `latest`.
        let latest = min(now, now - sample.idle + Self.counterStep)
        let earliest = latest - sample.latency - Self.counterStep * 2
        let deafUntil = restingSince == nil ? unaskedSince : now
        let accounted = accountedUntil
        disregardCounter(until: latest)
        unaskedSince = nil
        // If no input has started a rest, the pointer was warped by a program and not moved by a person.
        if hasPointerMoved(to: sample.pointer), deafUntil != nil { return .movement }
        // Auto-repeat of a held key resets the counter, but sends no raw event.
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
        // A sample that was due and did not come is abandoned. Otherwise the deadline would stay in the past.
        if wantsSample(at: now) { unaskedSince = nil }
        guard now.hasReached(restEnd) else { return }
        selection = .everything
        restingSince = nil
        // Under `ignore-motion` a second sample is needed. Input is selected again only after the sample at the end of
        // the rest, and the pointer can jump in between.
        let isAsked = needs.samplesEveryRest && needs.ignoredMotion == 0
        unaskedSince = isAsked ? nil : now
    }

    /// Returns the length of a rest: at most a tenth of the timeout, so chosen that it ends well before the first
    /// deadline.
    private func restLength(at pace: Pace) -> Duration {
        let usual = min(pace.timeout / 10, max(pace.firstDeadline / 2, Self.shortRest))
        if pace.isExpectant { return min(usual, Self.shortRest) }
        return needs.samplesEveryRest ? min(usual, Self.sampledRest) : usual
    }

    /// Returns the time of the last input in a rest that a sleep has cut short, if there was such input. Any other
    /// reset of the counter is ignored, such as that by the key that woke the machine.
    package mutating func wake(_ sample: IdleSample?, slept: Duration, at now: Instant) -> Instant? {
        defer {
            disregardCounter(until: now)
            expectServerReset(at: now)
        }
        guard let sample, !sample.isInputWaiting else { return nil }
        // The counter does not run during sleep, so the sample is read as if it had been taken when the sleep began.
        guard case .input(let moment) = read(sample, at: now - slept) else { return nil }
        return moment
    }

    /// Ignores resets of the counter for a short time. Xorg resets the counter when it gets its console back, a little
    /// after a wake or a switch, and that is neither a person nor an inhibitor. The time is at most half the timeout,
    /// so that a media player's next reset still counts before the timeout.
    mutating func expectServerReset(at now: Instant) {
        serverResetsUntil = now + min(Self.longestReturn, timeout / 2)
        isPersonsRest = false
        // Any rest ends here, because the counter could not tell input during that rest from the server's reset.
        selection = .everything
        restingSince = nil
    }

    /// Ignores all resets of the counter up to `moment`, which may be in the future.
    mutating func disregardCounter(until moment: Instant) {
        accountedUntil = max(accountedUntil, moment)
    }
}

extension Listener {
    func write(to notes: inout Notes) {
        notes.add("listener", accountedUntil, isPersonsRest ? restEnd ?? unaskedSince : nil)
    }

    /// Restores the state from the notes. If the dead daemon had yet to read the counter for a rest, the successor's
    /// first sample finds the input of that rest.
    mutating func resume(from notes: Notes, at now: Instant) {
        guard var row = notes["listener"] else { return }
        accountedUntil = row.take(upTo: now) ?? now
        unaskedSince = row.take(upTo: now)
        isPersonsRest = unaskedSince != nil
    }
}
