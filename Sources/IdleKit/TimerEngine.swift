internal import Desktop
internal import IdleCore
internal import Linux

/// Feeds a countdown from its source and its clock, and hands its events to the subscribers.
final class TimerEngine: Serviced {
    /// How late `IdleTimer.Event.active` may follow `handleEvent()`, as its documentation says.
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
    /// One of the two keeps the time.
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
        // The counter runs on real time, and for the whole display.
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
        // With no source, it would count towards a timeout that nobody hears of.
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
        // Whoever hears of an event finds it in the reading.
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

    /// `handleEvent()` cannot wake this thread without entering the kernel, so its stamp is looked at.
    private func nextLook(isInUse: Bool) -> Instant? {
        guard !usesDisplay else { return nil }
        if countdown.awaitsInput { return stamp.now + Self.stampInterval }
        return isInUse ? notices.shortestInterval.map { stamp.now + $0 } : nil
    }

    /// Returns whether there were any X events.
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
