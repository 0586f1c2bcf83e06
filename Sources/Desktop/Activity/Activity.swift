import CX11
import IdleCore
import Linux

/// Tells whether anyone is using the display, from raw input and from the server's idle counter and screensaver.
///
/// During a rest the core does not listen for input, and afterwards it reads the idle counter to learn what it has
/// missed. If the server lacks raw events or the counter, this class listens all the time, with no rest. If the server
/// has no counter, the idle time is measured from the last input that was heard.
package final class Activity {
    package let rawInput: RawInput
    private let connection: XConnection
    /// The event type of ScreenSaverNotify on this server. Nil if the server lacks MIT-SCREEN-SAVER, and so has no
    /// idle counter.
    let saverEvent: Int32?
    private var poll: InputPoll?
    private var mark: IdleMark?
    private var selection = InputSelection.nothing
    private var lastHeard: Instant

    /// On a server with no idle counter, `lastHeard` serves as the time of the last input until real input arrives.
    package init(_ connection: XConnection, lastHeard: Instant = .now) throws(DisplayError) {
        self.lastHeard = lastHeard
        // Xwayland sees only the input that goes to X windows.
        guard !connection.has(extension: "XWAYLAND") else { throw .wayland }
        var firstEvent: Int32 = 0
        var firstError: Int32 = 0
        let hasSaver =
            connection.has(extension: "MIT-SCREEN-SAVER")
            && XScreenSaverQueryExtension(connection.display, &firstEvent, &firstError) != 0
        rawInput = RawInput(connection)
        self.connection = connection
        saverEvent = hasSaver ? firstEvent + ScreenSaverNotify : nil
        if connection.inputOpcode == nil { poll = InputPoll(connection, hasCounter: hasSaver) }
    }

    /// The name of an extension that a rest needs and the server lacks, or nil if the server has them all.
    package var missingExtension: String? {
        saverEvent == nil ? "MIT-SCREEN-SAVER" : poll == nil ? nil : "XInput 2.2"
    }

    /// How input is found, for `--check`.
    package var source: String {
        switch (poll, saverEvent) {
        case (nil, _?): "XInput 2.2 and the idle counter"
        case (nil, nil): "XInput 2.2 alone, so every key and motion wakes xlull"
        case (_?, _?): "the idle counter, polled 4 times a second, since the server lacks XInput 2.2"
        case (_?, nil): "the pointer and the keyboard, polled 25 times a second; the wheel is not seen"
        }
    }

    /// The time at which `takeQueued` must be called even if no event has arrived.
    var deadline: Instant? { connection.isLost ? nil : poll?.deadline }

    func select(_ selection: InputSelection) {
        self.selection = selection
        rawInput.select(missingExtension == nil ? selection : .everything)
    }

    /// Works like `RawInput.takeQueued`, and also returns the input that polling has found.
    func takeQueued(extra: Int, other: (XEvent) -> Void) -> [RawInput.Heard]? {
        let queued = rawInput.takeQueued(extra: extra, other: other)
        if queued?.isEmpty == false { mark?.reset() }
        guard missingExtension != nil else { return queued }
        let isPollDue = Instant.now.hasReached(deadline) && queued == nil
        // A poll waits for replies, which can queue events. The result of a poll is therefore empty rather than nil, so
        // that the caller reads the queue again.
        guard let heard = isPollDue ? poll?.take(readCounter: readCounter) : queued else { return nil }
        if !heard.isEmpty { lastHeard = .now }
        return heard.filter { selection == .everything || (selection == .presses && $0.input != .motion) }
    }

    func mark(idleTime: Duration?) {
        mark = connection.isStalled || connection.isLost ? nil : idleTime.flatMap { IdleMark(at: $0, on: connection) }
    }

    /// Notes that a program has just reset the idle counter, so that the next poll does not take the reset
    /// for user input.
    func excuseCounter() {
        poll?.excusedUntil = .now
    }

    /// Runs `body`, which fakes input or resets the idle counter, without reporting any of that as user input.
    func unheard(_ body: () -> Void) {
        rawInput.whileDeaf(body)
        poll?.forgetLastLook()
    }

    /// Reads the idle counter and the facts that are needed to judge it. Returns nil if the server does not answer.
    package func sample() -> IdleSample? {
        guard !connection.isStalled, !connection.isLost else { return nil }
        let pointerCookie = connection.queryPointer(over: connection.rootID)
        let screenCookie = connection.getGeometry(of: connection.rootID)
        let saverCookie = xcb_get_screen_saver(connection.xcb)
        let isKeyHeld = connection.isKeyDown
        let pointer = connection.reply(to: pointerCookie)
        let screen = connection.reply(to: screenCookie)
        let saver = connection.reply(to: saverCookie.sequence) { $0.load(as: xcb_get_screen_saver_reply_t.self) }
        guard let pointer, let screen, let isKeyHeld, let saver else { return nil }

        let hasStayedBusy = mark?.takeIsUnreached() ?? false
        let askedAt = Clocks.sinceBoot
        guard let idle = saverEvent == nil ? .now - lastHeard : readCounter() else { return nil }
        var sample = IdleSample(idle: idle)
        sample.isInputWaiting = rawInput.isWaiting
        sample.isKeyHeld = isKeyHeld
        sample.hasStayedBusy = hasStayedBusy
        sample.pointer = Pointer(
            x: Int(pointer.root_x), y: Int(pointer.root_y), screenWidth: Int(screen.width),
            screenHeight: Int(screen.height))
        sample.saverTimes = SaverTimes(timeout: .seconds(Int(saver.timeout)), cycle: .seconds(Int(saver.interval)))
        sample.latency = Clocks.sinceBoot - askedAt
        return sample
    }

    /// The idle time with which a successor starts. If the previous daemon went while the server's screensaver was on,
    /// the server has reset its idle counter. The screensaver's whole cycle may have passed by then, so the result is
    /// the screensaver's timeout plus its cycle.
    package var idleAtTakeover: Duration {
        guard let sample = sample() else { return .zero }
        let times = sample.saverTimes
        let wasReset = readSaver()?.state == ScreenSaverOn && sample.idle < times.timeout
        return wasReset ? times.timeout + times.cycle : sample.idle
    }

    private func readCounter() -> Duration? {
        readSaver().map { .milliseconds(Int($0.idle)) }
    }

    private func readSaver() -> XScreenSaverInfo? {
        var info = XScreenSaverInfo()
        return saverEvent != nil && XScreenSaverQueryInfo(connection.display, connection.root, &info) != 0 ? info : nil
    }
}
