import CX11
import Foundation
import Testing

/// The main job, and what counts as activity.
@Suite(.ownThreads) struct IdleTests {
    @Test(arguments: [Stage.Manager.none, .openbox])
    func theMainJob(_ manager: Stage.Manager) throws {
        let stage = try Stage(manager)
        let app = try App(.xterm, on: stage)
        let x = try stage.x
        let start = Date()
        let place = x.place(of: app.window)
        let saverSettings = try stage.run("xset", "q")
        let daemon = try stage.daemon(
            "--timeout", "2s", "--grace", "2s", "--protect", "class=records", "--on-lock",
            "echo lock $XLULL_REASON >>~/hooks",
            "--on-unlock", "echo unlock >>~/hooks")
        #expect(try daemon.next("cleared").date >= start + 2)
        #expect(!x.shows(Eyes.red))
        #expect(try daemon.next("locking").date >= start + 4)
        try daemon.awaitConfirmedLock()
        try until("i3lock's screen") { x.shows(0x0000ff) }
        #expect(try daemon.status.cleared == [app.window])
        #expect(try stage.xlull("--restore").status == 1)
        #expect(try stage.xlull("--toggle").output == "disabled\n")
        try stage.unlock()
        try daemon.next("restored")
        try until("the window's contents and the hooks") { x.shows(Eyes.red) && stage.lines(of: "hooks").count == 2 }
        #expect(stage.lines(of: "hooks") == ["lock timeout", "unlock"])
        #expect(x.place(of: app.window) == place)
        #expect(x.title(of: app.window) == "Record 7")
        #expect(try stage.run("xset", "q") == saverSettings)
    }

    @Test(arguments: ["key", "click", "wheel", "motion"], [false, true])
    func inputRestoresInTheGraceAndKeepsTheCountFresh(kind: String, duringGrab: Bool) throws {
        let stage = try Stage()
        let x = try stage.x
        let window = x.makeWindow()
        if duringGrab {
            x.grabKeyboard(on: window)
            XGrabPointer(x.display, window, 0, 0, GrabModeAsync, GrabModeAsync, 0, 0, 0)
        }
        let give = { kind == "key" ? x.tap("a") : kind == "motion" ? x.move(by: 1) : x.click(kind == "click" ? 1 : 4) }
        let daemon = try stage.daemon("--timeout", "1s", "--grace", "1h", "--protect", "records")
        try daemon.next("cleared")
        give()
        try daemon.next("restored")
        var last = Date()
        keep(for: 1.3) {
            last = Date()
            give()
        }
        // The grace lasts an hour, so if the timeout came too soon, no second timeout follows and this wait fails.
        try daemon.next("timeout") { try $0.date >= last + 0.998 }
    }

    @Test(arguments: [App.Kind.xterm, .gtk, .tk])
    func applicationsGetAllTheirInput(_ kind: App.Kind) throws {
        let stage = try Stage(.openbox)
        let app = try App(kind, on: stage)
        _ = try stage.daemon("--protect", "records", "--window-timeout", "1h")
        let x = try stage.x
        x.point(at: app.window)
        try app.use(with: x)
        for _ in 1..<50 { x.tap("a") }
        try until("50 keys, in \(app.input)") { app.input == ["click"] + Array(repeating: "key a", count: 50) }
    }

    @Test func theNotifierRunsForTheWarningAndEndsAtInput() throws {
        let stage = try Stage()
        let daemon = try stage.daemon(
            "--timeout", "1h", "--warn", "3599s", "--notifier", "echo $XLULL_IDLE_MS >~/idle; exec sleep 999")
        try until("the notifier") { !stage.processes(named: "sleep").isEmpty }
        let notifier = stage.processes(named: "sleep")
        #expect(try daemon.status.state == "warning")
        let idleMs = try #require(stage.lines(of: "idle").first.flatMap { Int($0) })
        #expect(idleMs >= 1000)
        try stage.x.tap("a")
        try until("the notifier's end") { !stage.processes(named: "sleep").contains(where: notifier.contains) }
    }

    @Test(arguments: ["lock", "count", "restart"])
    func sleepIsNoticedFromTheClocks(mode: String) throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--timeout", "90m", "--on-sleep", mode, launcher: stage.sleepy())
        let hourMs = 3_600_000
        let start = Date()
        daemon.process.signal(SIGUSR2)
        // The event's timestamp shows the daemon's wall clock. A reload causes an event without changing the idle time.
        try stage.run("xlull", "--reload")
        #expect(try daemon.next("reloaded").date >= start + 3600)
        let awake = try daemon.status
        #expect(awake.state == "active")
        #expect(try #require(awake.idleMs) < hourMs)
        #expect(daemon.count("resume") == 0)
        for hoursAsleep in 1...2 {
            daemon.process.signal(SIGUSR1)
            try daemon.next("resume")
            let status = try daemon.status
            let hasCountedPastTheTimeout = mode == "count" && hoursAsleep == 2
            let shouldLock = mode == "lock" || hasCountedPastTheTimeout
            #expect((status.state != "active") == shouldLock)
            let idleMs = try #require(status.idleMs)
            #expect((idleMs < hourMs) == (mode == "restart"))
        }
    }

    @Test func inputAfterADeadlineDoesNotSaveTheDeskOfAStoppedDaemon() throws {
        try withTimeEnough(from: 2) { seconds in
            let stage = try Stage()
            let daemon = try stage.daemon("--timeout", "\(seconds)s")
            // The daemon logs its start before it has asked the X server to remember the timeout.
            try stage.run("xlull", "--status")
            try daemon.process.stop()
            guard daemon.count("timeout") == 0 else { return false }
            keep(for: TimeInterval(seconds) + 0.2)
            try stage.x.tap("a")
            #expect(isStopped(daemon.process.pid))
            #expect(daemon.count("timeout") == 0)
            daemon.process.signal(SIGCONT)
            try until("the lock, in spite of more input") {
                try stage.x.move(by: 1)
                return daemon.count("locked") > 0
            }
            return true
        }
    }

    @Test func aHeldKeyIsNoPersonAndDoesNotKeepTheLockerFromTheKeyboard() throws {
        let stage = try Stage()
        let x = try stage.x
        x.point(at: x.makeWindow())
        let daemon = try stage.daemon("--start-disabled", "--timeout", "2s", "--grace", "1s", "--protect", "records")
        x.key("a", down: true)
        try stage.run("xlull", "--enable")
        try daemon.awaitConfirmedLock()
        #expect(daemon.count("inhibited") == 0)
        #expect(daemon.count("lock-failed") == 0)
    }

    @Test func anIgnoredDeviceIsNoPersonAndHidesNone() throws {
        let stage = try Stage()
        let x = try stage.x
        let daemon = try stage.daemon("--timeout", "1s", "--grace", "1h", "--ignore-device", "*xtest*")
        try until("the timeout") {
            x.move(by: 1)
            x.tap("a")
            return daemon.count("timeout") == 1
        }
        keep(for: 0.3) { x.tap("a") }
        #expect(daemon.count("active") == 0)
        try x.tapSecondKeyboard()
        try daemon.next("active")
    }

    @Test(arguments: [true, false])
    func aDeviceThatIsPluggedInLaterIsJudgedByItsName(isIgnored: Bool) throws {
        let stage = try Stage()
        let daemon = try stage.daemon(
            "--timeout", "1s", "--grace", "1h", "--ignore-device", isIgnored ? "late *" : "other")
        try daemon.next("timeout")
        try stage.run("xinput", "create-master", "late")
        let x = try stage.x
        let pointer = try #require(Int32(try stage.run("xinput", "list", "--id-only", "late pointer")))
        XISetClientPointer(x.display, 0, pointer)
        keep(for: 0.5) { x.move(by: 1) }
        if isIgnored {
            #expect(try daemon.status.state == "grace")
            #expect(daemon.count("active") == 0)
        } else {
            try daemon.next("active")
        }
    }

    @Test func aTremblingMouseIsNoPersonButAMovingOneIs() throws {
        let stage = try Stage()
        let x = try stage.x
        let daemon = try stage.daemon("--timeout", "1s", "--grace", "1h", "--ignore-motion", "10")
        try until("the timeout") {
            for distance: Int32 in [3, -3] { x.move(by: distance) }
            return daemon.count("timeout") == 1
        }
        x.move(toX: 10, y: 10)
        try daemon.next("active")
    }

    @Test func stepsGoOnWhileLockedAndAreUndoneInReverse() throws {
        let stage = try Stage()
        let daemon = try stage.daemon(
            "--timeout", "1s", "--step", "500ms", "echo dim >>~/steps", "echo undim >>~/steps",
            "--step", "2s", "sleep 0.5; echo off >>~/steps", "echo on >>~/steps")
        try daemon.next("step") { $0.name == "2" }
        #expect(daemon.count("locking") == 1)
        try stage.xlull("--exit")
        #expect(stage.lines(of: "steps") == ["dim", "off", "on", "undim"])
    }

    @Test func cornersAreRightOnAScreenWhoseSizeChanges() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--corners", "000+", "--corner-delay", "200ms", "--timeout", "1m")
        try stage.x.move(toX: 635, y: 475)
        keep(for: 2.5)
        #expect(daemon.count("locking") == 0)
        try stage.run("xrandr", "--newmode", "small", "0", "640", "0", "0", "0", "480", "0", "0", "0")
        try stage.run("xrandr", "--addmode", "screen", "small")
        try stage.run("xrandr", "--output", "screen", "--mode", "small")
        try stage.x.move(by: 1)
        #expect(try daemon.next("locking").reason == "corner")
    }
}
