internal import IdleCore

/// The daemon's timeline and listener, with no lock after the timeout. Events collect in `outbox`.
struct Countdown {
    /// The idle counter has no finer step.
    private static let shortestTimeout: Duration = .milliseconds(1)

    private var timeline: Timeline
    private var listener: Listener
    private let warning: Duration
    private let sleepMode: IdleTimer.SleepMode
    private(set) var isEnabled = false
    /// The idle counter can be asked, so the listener may rest.
    var hasCounter = false
    var outbox: [IdleTimer.Event] = []

    init(timeout: Duration, warning: Duration, sleepMode: IdleTimer.SleepMode, at now: Instant) {
        timeline = Timeline(timeout: timeout, at: now)
        listener = Listener(at: now)
        self.warning = max(warning, .zero)
        self.sleepMode = sleepMode
        self.timeout = timeout
    }

    var timeout: Duration {
        get { timeline.timeout }
        set {
            timeline.timeout = min(max(newValue, Self.shortestTimeout), .longestSetting)
            timeline.warn = min(warning, timeline.timeout)
        }
    }

    var lastInput: Instant { timeline.lastInput }
    var awaitsInput: Bool { timeline.phase != .active }
    var selection: InputSelection { isEnabled ? listener.selection : .nothing }
    var deadline: Instant? { isEnabled ? .earliest(timeline.deadline, listener.deadline) : nil }

    func remaining(at now: Instant) -> Duration? {
        guard isEnabled else { return nil }
        return timeline.isInGrace ? .zero : timeline.timeoutAt.map { max($0 - now, .zero) }
    }

    func wantsSample(at now: Instant) -> Bool {
        guard isEnabled, hasCounter else { return false }
        return listener.wantsSample(at: now) || now.hasReached(timeline.deadline)
    }

    mutating func setEnabled(_ isOn: Bool, at now: Instant) {
        restart(at: now)
        listener = Listener(at: now)
        isEnabled = isOn
    }

    mutating func restart(at moment: Instant) {
        record(timeline.restart(at: moment), at: moment)
    }

    /// The application's own input, which is learnt of afterwards.
    mutating func credit(timely: Instant, late: Instant) {
        if timely > lastInput { restart(at: timely) }
        guard late > lastInput else { return }
        advance(to: late)
        restart(at: late)
    }

    mutating func handle(_ event: Event, at now: Instant) {
        switch event {
        case .inputHeard(let input):
            advance(to: now)
            guard !hasCounter || listener.hear(input, at: now) else { break }
            if input == .release { timeline.credit(inputAt: now) } else { restart(at: now) }
        case .idleSampled(let sample) where hasCounter:
            if case .input(let moment) = listener.read(sample, at: now) { timeline.credit(inputAt: moment) }
        case .resumed(let slept, let sample):
            if let moment = listener.wake(sample, slept: slept, at: now) { timeline.credit(inputAt: moment) }
            if sleepMode == .restart { restart(at: now) }
            if sleepMode == .timeOut, isEnabled { record(timeline.expire(at: now), at: now) }
        default:
            break
        }
        advance(to: now)
    }

    private mutating func advance(to now: Instant) {
        guard isEnabled else { return }
        while let transition = timeline.advance(to: now) { record(transition, at: now) }
        let pace = Listener.Pace(timeout: timeout, firstDeadline: timeout - timeline.warn, isExpectant: awaitsInput)
        listener.advance(to: now, at: pace)
    }

    private mutating func record(_ transition: Timeline.Transition?, at now: Instant) {
        switch transition {
        case .warned: outbox.append(.warning(remaining: remaining(at: now) ?? .zero))
        case .timedOut: outbox.append(.timeout)
        case .cancelled: outbox.append(.active)
        case .graceEnded, nil: break
        }
    }
}
