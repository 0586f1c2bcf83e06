/// Tells what raw input, the idle counter and the pointer's place say of a person.
struct ActivityMonitor {
    enum Finding {
        /// Someone is there now.
        case person
        /// A key or a button was let go.
        case release
        /// Someone gave input then, unheard.
        case pastInput(at: Instant)
        case softwareReset(CounterReset)
    }

    /// Input that xlull fakes has moved the counter by then, also on a busy server.
    private static let fakeInputTime: Duration = .milliseconds(500)

    private var listener: Listener
    private var corner = CornerWatch()
    /// Where it was at the last sample.
    private(set) var pointer: Pointer?
    /// The server's last notice of a reset, until a sample has shown that reset.
    private var resetRequestedAt: Instant?
    /// Until a successor's first sample. Nobody has listened since then, so the counter may tell of a person.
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
            // The server has pulled the pointer into a smaller screen.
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

    /// To be asked after each sample.
    mutating func isCornerLockDue(lastInput: Instant, _ context: EventContext) -> Bool {
        corner.look(at: pointer, corners: context.configuration.corners, lastInput: lastInput, now: context.now)
    }

    /// Input that xlull fakes moves the idle counter, and is neither a person nor an inhibitor.
    mutating func expectFakeInput(at now: Instant) {
        listener.disregardCounter(until: now + Self.fakeInputTime)
    }

    mutating func expectServerReset(at now: Instant) {
        listener.expectServerReset(at: now)
    }

    /// `isExpectant`: something besides the count waits for the next input.
    mutating func advance(at pace: Listener.Pace, isExpectant: Bool, _ context: EventContext) {
        var pace = pace
        pace.isExpectant = pace.isExpectant || isExpectant
        corner.advance(to: context.now)
        listener.needs = Listener.Needs(context.configuration)
        // A restless mouse must not hide the password that a log-off waits for.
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
