import CX11
import Foundation
import IdleKit
import Synchronization
import TestSupport
import Testing

/// A clock that moves only when it is told to.
private final class ManualClock: Clock {
    struct Instant: InstantProtocol {
        let offset: Duration

        static func < (left: Instant, right: Instant) -> Bool { left.offset < right.offset }
        func advanced(by duration: Duration) -> Instant { Instant(offset: offset + duration) }
        func duration(to other: Instant) -> Duration { other.offset - offset }
    }

    private let offset = Mutex(Duration.zero)

    var now: Instant { Instant(offset: offset.withLock { $0 }) }
    var minimumResolution: Duration { .zero }

    func advance(minutes: Int) {
        offset.withLock { $0 += .seconds(minutes * 60) }
    }

    func sleep(until deadline: Instant, tolerance: Duration?) async throws {
        while now < deadline { try await Task.sleep(for: .milliseconds(5)) }
    }
}

private final class Recorder: Sendable {
    private let all = Mutex<[IdleTimer.Event]>([])
    let subscription = Mutex<Subscription?>(nil)

    init(_ timer: IdleTimer) {
        subscription.withLock { $0 = timer.subscribe { [self] event in all.withLock { $0.append(event) } } }
    }

    var events: [IdleTimer.Event] { all.withLock { $0 } }

    func expect(_ expected: IdleTimer.Event..., line: Int = #line) throws {
        try until("\(expected), not \(events)", line: line) { events == expected }
    }
}

@Suite(.ownThreads) struct IdleKitTests {
    private let clock = ManualClock()

    private func makeTimer(warning: Duration = .zero) throws -> IdleTimer {
        let timer = try IdleTimer(timeout: .seconds(600), warning: warning, source: .application, clock: clock)
        timer.enable()
        return timer
    }

    @Test func aSessionWithAnInjectedClock() throws {
        let timer = try makeTimer(warning: .seconds(120))
        let recorder = Recorder(timer)
        clock.advance(minutes: 9)
        try recorder.expect(.warning(remaining: .seconds(60)))
        #expect(timer.idleTime == .seconds(540))
        #expect(timer.remainingTime == .seconds(60))
        timer.reset()
        clock.advance(minutes: 3)
        timer.timeout = .seconds(150)
        try recorder.expect(.warning(remaining: .seconds(60)), .active, .timeout)
        timer.disable()
        clock.advance(minutes: 99)
        #expect(!timer.isEnabled)
        #expect(timer.remainingTime == nil)
        #expect(timer.idleTime == .zero)
        try recorder.expect(.warning(remaining: .seconds(60)), .active, .timeout, .active)
    }

    @Test func inputInTimeKeepsTheSessionAndLateInputDoesNotHideATimeout() throws {
        let timer = try makeTimer()
        let recorder = Recorder(timer)
        for _ in 0..<5 {
            clock.advance(minutes: 9)
            DispatchQueue.concurrentPerform(iterations: 4) { _ in timer.handleEvent() }
        }
        #expect(timer.idleTime == .zero)
        clock.advance(minutes: 11)
        timer.handleEvent()
        clock.advance(minutes: 1)
        try recorder.expect(.timeout, .active)
        #expect(timer.idleTime == .seconds(60))
    }

    @Test func aTimeoutCanStayUntilAReset() throws {
        let timer = try makeTimer()
        timer.staysTimedOut = true
        let recorder = Recorder(timer)
        clock.advance(minutes: 11)
        timer.handleEvent()
        #expect(timer.remainingTime == .zero)
        try recorder.expect(.timeout)
        clock.advance(minutes: 1)
        timer.handleEvent()
        timer.timeout = .seconds(3600)
        #expect(timer.idleTime == .seconds(720))
        #expect(timer.remainingTime == .zero)
        timer.reset()
        try recorder.expect(.timeout, .active)
        #expect(timer.remainingTime == .seconds(3600))
    }

    @Test(arguments: [600, 3600])
    func inputThatATimeoutIgnoredNeverCounts(timeout: Int) throws {
        let timer = try makeTimer()
        timer.staysTimedOut = true
        clock.advance(minutes: 11)
        timer.timeout = .seconds(timeout)
        timer.handleEvent()
        clock.advance(minutes: 1)
        timer.staysTimedOut = false
        #expect(timer.idleTime == .seconds(720))
        #expect(timer.remainingTime == .zero)
        timer.handleEvent()
        #expect(timer.remainingTime == .seconds(timeout))
    }

    @Test func activityIsToldThoughTheClockStandsOrACountBegins() throws {
        let timer = try makeTimer()
        let count = Mutex(0)
        let notices = timer.activity(every: .seconds(60))
        let reader = Task { for await _ in notices { count.withLock { $0 += 1 } } }
        defer { reader.cancel() }
        for total in 1...2 {
            timer.handleEvent()
            timer.enable()
            clock.advance(minutes: total - 1)
            try until("\(total) notices") { count.withLock { $0 } == total }
        }
    }

    @Test func activityIsToldAtMostOnceAnIntervalAndTheLastOfItToo() throws {
        let timer = try makeTimer()
        let count = Mutex(0)
        let notices = timer.activity(every: .seconds(180))
        let reader = Task { for await _ in notices { count.withLock { $0 += 1 } } }
        defer { reader.cancel() }
        for (isActive, total) in [(true, 1), (true, 1), (true, 1), (false, 2), (false, 2), (false, 2), (false, 2)] {
            clock.advance(minutes: 1)
            if isActive { timer.reset() }
            keep(for: 0.05)
            try until("\(total) notices") { count.withLock { $0 } == total }
        }
        timer.handleEvent()
        clock.advance(minutes: 3)
        try until("a notice of the application's input") { count.withLock { $0 } == 3 }
    }

    @Test func readingAsksTheServerNothing() throws {
        let stage = try Stage()
        let timer = try IdleTimer(timeout: .seconds(600), source: .display(stage.display))
        timer.enable()
        var sent: Substring? { contents(of: "/proc/thread-self/io").firstMatch(of: /syscw: \d+/)?.0 }
        let before = try #require(sent)
        #expect(timer.isEnabled)
        #expect(timer.idleTime < .seconds(600))
        #expect(timer.remainingTime != nil)
        #expect(sent == before)
    }

    @Test func aSlowSubscriberHoldsUpNoOtherAndACancelledOneHearsNothing() throws {
        let timer = try makeTimer()
        let gate = DispatchSemaphore(value: 0)
        for _ in 0..<8 { timer.subscribe { _ in gate.wait() } }
        let cancelled = Recorder(timer)
        let quick = Recorder(timer)
        cancelled.subscription.withLock { $0?.cancel() }
        clock.advance(minutes: 10)
        try quick.expect(.timeout)
        for _ in 0..<8 { gate.signal() }
        #expect(cancelled.events.isEmpty)
    }

    @Test func streamsEndWithTheTimer() async throws {
        var timer: IdleTimer? = try makeTimer()
        let streams = [try #require(timer?.events), try #require(timer?.events)]
        clock.advance(minutes: 10)
        #expect(timer?.remainingTime == .zero)
        timer = nil
        for stream in streams { #expect(await stream.reduce([]) { $0 + [$1] } == [.timeout]) }
    }

    @Test func theWholeDisplayCountsUntilItGoes() throws {
        let stage = try Stage()
        let timer = try IdleTimer(timeout: .milliseconds(500), source: .display(stage.display))
        let recorder = Recorder(timer)
        let start = Date()
        timer.enable()
        try recorder.expect(.timeout)
        #expect(Date() >= start + 0.5)
        timer.timeout = .seconds(600)
        try stage.x.move(by: 1)
        try recorder.expect(.timeout, .active)
        keep(for: 0.3)
        let last = Date()
        try stage.x.move(by: 1)
        try until("the motion to count") { timer.idleTime <= .seconds(Date().timeIntervalSince(last) + 0.01) }
        try stage.stopServer()
        try recorder.expect(.timeout, .active, .failed(.displayLost))
        try Recorder(timer).expect(.failed(.displayLost))
    }

    /// Each step has only one press, because a second press might arrive after the clock has advanced.
    @Test(arguments: ["key", "click"])
    func oneWindowCountsOnlyItsOwnInputAndItsDialogs(input: String) throws {
        let stage = try Stage()
        let x = try stage.x
        let own = x.makeWindow()
        let dialog = x.makeWindow(x: 250)
        let other = x.makeWindow(x: 500)
        XSetTransientForHint(x.display, dialog, own)
        let timer = try IdleTimer(
            timeout: .seconds(600), source: .window(UInt32(own), display: stage.display), clock: clock)
        timer.enable()
        for (window, idle) in [(own, 0), (other, 60), (dialog, 0)] {
            clock.advance(minutes: 1)
            x.point(at: window)
            if input == "key" { x.tap("a") } else { x.click() }
            // This input must not count. The wait gives a faulty timer the time to count it.
            if window == other { keep(for: 0.2) }
            try until("\(idle) s idle") { timer.idleTime == .seconds(idle) }
        }
    }

    @Test func aWindowIsCoveredUntilItsCoverIsDropped() throws {
        let stage = try Stage()
        let x = try stage.x
        let window = x.makeWindow()
        #expect(x.shows(Eyes.red))
        var cover: WindowCover? = try WindowCover(window: UInt32(window), display: stage.display)
        #expect(!x.shows(Eyes.red))
        XStoreName(x.display, window, "Next record")
        try until("the new title to be hidden") { x.title(of: window) == "Hidden by xlull" }
        withExtendedLifetime(cover) {}
        cover = nil
        #expect(x.shows(Eyes.red))
        #expect(x.title(of: window) == "Next record")
    }

    @Test func whatCannotWorkIsATypedError() throws {
        let stage = try Stage(serverFlags: ["-extension", "MIT-SCREEN-SAVER"])
        #expect(throws: IdleError.displayUnavailable) {
            try IdleTimer(timeout: .seconds(1), source: .display("nonsense"))
        }
        #expect(throws: IdleError.displayUnsupported("the X server lacks the MIT-SCREEN-SAVER extension")) {
            try IdleTimer(timeout: .seconds(1), source: .display(stage.display))
        }
        #expect(throws: IdleError.noSuchWindow(77)) {
            try IdleTimer(timeout: .seconds(1), source: .window(77, display: stage.display))
        }
        #expect((IdleError.noSuchWindow(77) as any Error).localizedDescription == "the X display has no window 0x4d")
        #expect(throws: IdleError.noSuchWindow(77)) { try WindowCover(window: 77, display: stage.display) }
    }

    @Test func theExampleCoversItsWindowAndAsksForALogin() throws {
        let stage = try Stage()
        let typing = "echo sesame; until test -e ~/back; do sleep 0.1; done; echo wrong; echo sesame; sleep 999"
        let example = try stage.start(
            "sh", "-c", "(\(typing)) | \"$0\" 1", Checkout.root + "/.build/debug/KioskExample")
        try example.awaitOutput("Logged off")
        #expect(try !stage.x.shows(0xffffff))
        #expect(try stage.x.shows(Eyes.cover))
        try stage.write("back", "")
        try example.awaitOutput("Password:\nLogged off. Password:\nWelcome back")
    }
}
