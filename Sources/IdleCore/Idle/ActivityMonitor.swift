/// Interprets raw input, the idle counter and the pointer's position, to tell a person's activity from software's.
struct ActivityMonitor {
    enum Finding {
        /// A person is giving input now.
        case person
        /// A key or a button was released.
        case release
        /// A person gave input at this time, while the daemon was not listening.
        case pastInput(at: Instant)
        case softwareReset(CounterReset)
    }

    /// Input that xlull fakes has reset the idle counter within this time, even on a busy server.
    private static let fakeInputTime: Duration = .milliseconds(500)

    private var listener: Listener
    private var corner = CornerWatch()
    /// The pointer's position at the last sample.
    private(set) var pointer: Pointer?
    /// When the server last announced that a program had asked for a reset. It is kept until a sample shows that reset.
    private var resetRequestedAt: Instant?
    /// When the previous daemon died, kept until the successor's first sample. Nobody has listened for input since that
    /// time, so a later reset of the counter is taken for a person.
    private var unheardSince: Instant?

    init(_ configuration: Configuration, at now: Instant) {
        listener = Listener(at: now)
        listener.needs = Listener.Needs(configuration)
    }

    var selection: InputSelection { listener.selection }
    var deadline: Instant? { .earliest(listener.deadline, corner.deadline) }

    func wantsSample(at now: Instant) -> Bool {
        listener.wantsSample(at: now) || now.hasReached(corner.deadline)
    }

    func isRestingFromPerson(at now: Instant) -> Bool {
        listener.isRestingFromPerson(at: now)
    }

    func write(to notes: inout Notes) {
        listener.write(to: &notes)
    }

    mutating func resume(from inheritance: Inheritance, at now: Instant) {
        listener.resume(from: inheritance.notes, at: now)
        unheardSince = inheritance.diedAt
    }

    mutating func hear(_ input: Input, at now: Instant) -> Finding? {
        guard listener.hear(input, at: now) else { return nil }
        return input == .release ? .release : .person
    }

    mutating func read(_ sample: IdleSample, at now: Instant) -> Finding? {
        let hasPointerMoved = pointer != sample.pointer
        let isResized = pointer?.isOnOtherScreen(than: sample.pointer) ?? false
        pointer = sample.pointer
        let unheardSince = unheardSince.take()
        switch listener.read(sample, at: now) {
        case .reset(let moment) where moment.hasReached(unheardSince): return .person
        case .nothing: return nil
        case .movement: return .person
        case .input(let moment): return .pastInput(at: moment)
        case .reset where isResized:
            // The screen was resized, so the server itself may have moved the pointer to keep it on the screen.
            return resetRequestedAt.take().map { .softwareReset(CounterReset(at: $0, onPurposeAt: $0)) }
        case .reset(let moment):
            let requestedAt = resetRequestedAt.take()
            return .softwareReset(CounterReset(at: moment, onPurposeAt: hasPointerMoved ? moment : requestedAt))
        }
    }

    mutating func saverWasReset(at now: Instant) {
        resetRequestedAt = now
    }

    mutating func wake(_ sample: IdleSample?, slept: Duration, at now: Instant) -> Finding? {
        listener.wake(sample, slept: slept, at: now).map { .pastInput(at: $0) }
    }

    /// Returns true if the pointer has rested long enough in a corner that locks. Call this after each sample.
    mutating func isCornerLockDue(lastInput: Instant, _ context: EventContext) -> Bool {
        corner.look(at: pointer, corners: context.configuration.corners, lastInput: lastInput, now: context.now)
    }

    /// Ignores the next reset of the idle counter. Input that xlull fakes resets the counter, and must count neither as
    /// a person nor as an inhibitor.
    mutating func expectFakeInput(at now: Instant) {
        listener.disregardCounter(until: now + Self.fakeInputTime)
    }

    mutating func expectServerReset(at now: Instant) {
        listener.expectServerReset(at: now)
    }

    /// Advances the timers. `isExpectant` is true if something besides the idle count waits for the next input.
    mutating func advance(at pace: Listener.Pace, isExpectant: Bool, _ context: EventContext) {
        var pace = pace
        pace.isExpectant = pace.isExpectant || isExpectant
        corner.advance(to: context.now)
        listener.needs = Listener.Needs(context.configuration)
        // A log-off waits while a password is being typed. Key presses must therefore be heard even while a moving
        // mouse keeps starting rests.
        if isExpectant, context.configuration.logoffAfter != nil { listener.needs.hearsEveryPress = true }
        listener.advance(to: context.now, at: pace)
    }
}

extension Pointer {
    fileprivate func isOnOtherScreen(than other: Pointer?) -> Bool {
        screenWidth != other?.screenWidth || screenHeight != other?.screenHeight
    }
}

extension Listener.Needs {
    fileprivate init(_ configuration: Configuration) {
        self.init()
        ignoredMotion = configuration.ignoredMotion
        isFiltering = configuration.ignoredMotion > 0 || !configuration.ignoredDevices.isEmpty
        samplesEveryRest = isFiltering || configuration.corners.actions.contains(.lock)
        hearsEveryPress = configuration.hasWindowTimeouts
    }
}
