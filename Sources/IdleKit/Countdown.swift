internal import IdleCore

/// The timer's state machine. It uses the daemon's `Timeline` and `Listener`, but no lock follows the timeout. Events
/// for the subscribers collect in `outbox`.
struct Countdown {
    /// The X server's idle counter has a resolution of one millisecond.
    private static let shortestTimeout: Duration = .milliseconds(1)

    private var timeline: Timeline
    private var listener: Listener
    private let warning: Duration
    private let sleepMode: IdleTimer.SleepMode
    private(set) var isEnabled = false
    /// True if the X server's idle counter can be queried. Only then may the listener rest.
    var hasCounter = false
    var staysTimedOut = false
    var outbox: [IdleTimer.Event] = []
    /// True if there was input or a reset since the engine last cleared this flag. Enabling the timer does not set it.
    var sawActivity = false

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
    var hasTimedOut: Bool { timeline.isInGrace }
    /// True if input is ignored, because the timer is disabled or is staying timed out.
    private var isDeaf: Bool { !isEnabled || (staysTimedOut && hasTimedOut) }
    var awaitsInput: Bool { !isDeaf && timeline.phase != .active }
    var selection: InputSelection { isDeaf ? .nothing : listener.selection }
    var deadline: Instant? { isDeaf ? nil : .earliest(timeline.deadline, listener.deadline) }

    var reading: Reading {
        Reading(
            isEnabled: isEnabled, isDeaf: isDeaf, staysTimedOut: staysTimedOut, hasTimedOut: hasTimedOut,
            timeout: timeout, lastInput: lastInput)
    }

    func remaining(at now: Instant) -> Duration? {
        reading.remaining(at: now)
    }

    func wantsSample(at now: Instant) -> Bool {
        guard !isDeaf, hasCounter else { return false }
        return listener.wantsSample(at: now) || now.hasReached(timeline.deadline)
    }

    mutating func setEnabled(_ isOn: Bool, at now: Instant) {
        restart(at: now)
        listener = Listener(at: now)
        isEnabled = isOn
    }

    mutating func reset(at now: Instant) {
        restart(at: now)
        sawActivity = true
    }

    private mutating func restart(at moment: Instant) {
        record(timeline.restart(at: moment), at: moment)
    }

    private mutating func hear(at moment: Instant) {
        if !(staysTimedOut && hasTimedOut) { reset(at: moment) }
    }

    /// Moves the time of the last input forward, without ending a warning or a timeout.
    private mutating func credit(inputAt moment: Instant) {
        guard !isDeaf, moment > lastInput else { return }
        timeline.credit(inputAt: moment)
        if lastInput == moment { sawActivity = true }
    }

    /// Applies the input that the application reported through `ActivityStamp`, which the timer sees only afterwards.
    mutating func credit(timely: Instant, late: Instant) {
        if timely > lastInput { hear(at: timely) }
        guard late > lastInput else { return }
        advance(to: late)
        hear(at: late)
    }

    mutating func handle(_ event: Event, at now: Instant) {
        switch event {
        case .inputHeard(let input):
            advance(to: now)
            guard !hasCounter || listener.hear(input, at: now) else { break }
            if input == .release { credit(inputAt: now) } else { hear(at: now) }
        case .idleSampled(let sample) where hasCounter:
            if case .input(let moment) = listener.read(sample, at: now) { credit(inputAt: moment) }
        case .resumed(let slept, let sample):
            if let moment = listener.wake(sample, slept: slept, at: now) { credit(inputAt: moment) }
            if sleepMode == .restart, !isDeaf { restart(at: now) }
            if sleepMode == .timeOut, isEnabled { record(timeline.expire(at: now), at: now) }
        default:
            break
        }
        advance(to: now)
    }

    private mutating func advance(to now: Instant) {
        guard isEnabled else { return }
        while let transition = timeline.advance(to: now) { record(transition, at: now) }
        // Reading `IdleTimer.idleTime` never queries the X server, so rests are always short to keep that value
        // accurate.
        let pace = Listener.Pace(timeout: timeout, firstDeadline: timeout - timeline.warn, isExpectant: true)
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
