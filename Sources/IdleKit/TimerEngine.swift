internal import Desktop
internal import IdleCore
internal import Linux

/// Feeds a countdown from its source and its clock, and hands its events to the subscribers.
final class TimerEngine: Serviced {
    /// How often the stamp is polled during a warning or a timeout. This is the documented limit on the delay from
    /// `handleEvent()` to `IdleTimer.Event.active`.
    private static let stampInterval: Duration = .milliseconds(250)

    let subscribers = Subscribers()
    private let notices = ActivityNotices()
    private var countdown: Countdown
    private let dial: Dial

    private var displayWatch: EventLoop.Watch?
    private let stamp: ActivityStamp
    private let usesDisplay: Bool
    private let window: WindowID?
    private var display: (connection: XConnection, activity: Activity)?
    private var selection = InputSelection.nothing
    /// Exactly one of `driver` and `time` is set: `driver` for real time, and `time` for an injected clock.
    private let driver: ActivityDriver?
    private let time: TimeSource?
    private let wake: @Sendable () -> Void
    private var sleeper: (task: Task<Void, any Error>, until: Instant)?

    init(
        _ countdown: Countdown, source: IdleTimer.Source, stamp: ActivityStamp, dial: Dial, time: TimeSource?,
        on loop: EventLoop,
        wake: @escaping @Sendable () -> Void
    ) throws {
        if source.usesDisplay {
            let connection = try XConnection(to: source.display)
            if let window = source.window, !connection.exists(window) { throw IdleError.noSuchWindow(window) }
            let activity = try Activity(connection)
            if let name = activity.missingExtension { throw DisplayError.missingExtension(name) }
            display = (connection, activity)
            displayWatch = loop.watch(connection.descriptor)
        }
        usesDisplay = source.usesDisplay
        self.countdown = countdown
        // The X server's idle counter measures real time and the whole display, so it is of no use with an injected
        // clock or for a single window.
        let isWholeDisplay = source.usesDisplay && source.window == nil
        self.countdown.hasCounter = isWholeDisplay && time == nil
        driver = time == nil ? try ActivityDriver(self.countdown.hasCounter ? display?.activity : nil, on: loop) : nil
        self.stamp = stamp
        self.dial = dial
        self.time = time
        self.wake = wake
        window = source.window
    }

    deinit {
        sleeper?.task.cancel()
    }

    func activity(every interval: Duration) -> AsyncStream<Void> {
        notices.addStream(every: interval)
    }

    func change(_ body: (inout Countdown, Instant) -> Void) {
        body(&countdown, stamp.now)
        // Once the display is lost the timer must stay disabled, or it would count towards a timeout that no subscriber
        // would receive.
        if usesDisplay, display == nil { countdown.setEnabled(false, at: stamp.now) }
    }

    func service() {
        let isMarked = stamp.takeMark()
        var marks: (timely: Instant, late: Instant)
        repeat {
            marks = stamp.read()
            countdown.credit(timely: marks.timely, late: marks.late)
            if let driver {
                driver.catchUp(
                    wantsSample: { countdown.wantsSample(at: $0) }, deliver: { countdown.handle($0, at: $1) })
            } else {
                countdown.handle(.timePassed, at: stamp.now)
            }
        } while listen()
        let events = countdown.outbox
        let isLost = display?.connection.isLost == true
        if isLost { countdown.setEnabled(false, at: stamp.now) }
        countdown.outbox = []
        // The reading is updated first, so that a subscriber who receives an event finds the timer in the matching
        // state.
        dial.show(countdown.reading)
        stamp.follow(countdown.reading, havingSeen: marks.late)
        for event in events { subscribers.publish(event) }
        let isInUse = countdown.isEnabled && !countdown.hasTimedOut
        notices.advance(to: stamp.now, sawActivity: isMarked || countdown.sawActivity, isInUse: isInUse)
        countdown.sawActivity = false
        if isLost { end() }
        schedule(.earliest(countdown.deadline, notices.deadline, nextLook(isInUse: isInUse)))
    }

    private func end() {
        displayWatch = nil
        display = nil
        subscribers.end(with: .failed(.displayLost))
        notices.end()
    }

    /// Returns when to poll the stamp next, or nil if there is no need. Polling is necessary because `handleEvent()`
    /// could not wake this thread without a system call.
    private func nextLook(isInUse: Bool) -> Instant? {
        guard !usesDisplay else { return nil }
        if countdown.awaitsInput { return stamp.now + Self.stampInterval }
        return isInUse ? notices.shortestInterval.map { stamp.now + $0 } : nil
    }

    /// Selects the raw input that is wanted, and handles the queued X events. Returns true if there were any events.
    private func listen() -> Bool {
        guard let (connection, activity) = display else { return false }
        let wanted = window != nil && countdown.isEnabled ? .presses : countdown.selection
        if wanted != selection { activity.rawInput.select(wanted) }
        selection = wanted
        _ = connection.hasRecovered()
        guard let heard = activity.rawInput.takeQueued() else { return false }
        for input in heard {
            if let window, input.input != .press || !connection.isRecipient(window, ofKey: input.isKey) { continue }
            countdown.handle(.inputHeard(input.input), at: stamp.now)
        }
        return true
    }

    private func schedule(_ deadline: Instant?) {
        driver?.wake(at: deadline)
        guard let time, deadline != sleeper?.until else { return }
        sleeper?.task.cancel()
        sleeper = deadline.map { [wake] deadline in
            let task = Task {
                try await time.sleep(deadline)
                wake()
            }
            return (task, deadline)
        }
    }
}
