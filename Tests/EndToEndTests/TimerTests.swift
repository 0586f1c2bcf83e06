import Foundation
import TestSupport
import Testing

/// The recipes with a condition, and idleness that the daemon cannot hear.
@Suite(.ownThreads) struct TimerTests {
    /// Starts a daemon with an unchanged recipe from docs/recipes.md. The recipe's commands are stubs that only log
    /// their calls. The tests use `--idle` instead of waiting out its long times.
    private func start(recipe mark: String, on stage: Stage) throws -> Daemon {
        let recipe = try #require(Checkout.blocks(in: "docs/recipes.md", language: "conf").first { $0.contains(mark) })
        for name in ["systemctl", "xset", "pkill"] {
            try stage.write("bin/\(name)", "#!/bin/sh\necho \(name) \"$@\" >>~/notes\n", mode: 0o755)
        }
        let daemon = try Daemon(on: stage, ["--config", stage.write("recipe", recipe)])
        #expect(try daemon.status.problems == [])
        return daemon
    }

    @Test func theLaptopSuspendsOnlyOnBatteryAndLocksFirst() throws {
        let stage = try Stage()
        try stage.startBus("system")
        let power = try Power(on: stage)
        let daemon = try start(recipe: "battery-timeout", on: stage)
        try stage.run("xlull", "--idle")
        try daemon.awaitConfirmedLock()
        keep(for: 1) { #expect(!stage.lines(of: "notes").contains("systemctl suspend")) }
        try power.set(isOnBattery: true)
        try until("the suspend") { stage.lines(of: "notes").contains("systemctl suspend") }
        #expect(try daemon.status.timeoutMs == 180_000)
        #expect(try stage.run("xlull", "--check").contains("# power: battery"))
        power.process.signal(SIGTERM)
        try until("the timeout of mains") { try daemon.status.timeoutMs == 600_000 }
        #expect(try stage.xlull("--check").errors.contains("counts as on mains"))
    }

    @Test func theKioskIsResetAndNeverLocks() throws {
        let desk = try Desk()
        try desk.stage.run("xprop", "-id", "\(desk.app.window)", "-f", "WM_CLASS", "8s", "-set", "WM_CLASS", "kiosk")
        let daemon = try start(recipe: "locker = none", on: desk.stage)
        try desk.stage.run("xlull", "--idle")
        #expect(try daemon.next("closed").windows == [desk.app.window])
        try until("the browser's end") { desk.stage.lines(of: "notes") == ["pkill -x chromium"] }
        #expect(try desk.stage.xlull("--lock").status == 1)
        #expect(daemon.count("locking") == 0)
    }

    @Test func theMonitorGoesOffOnlyUnderTheLock() throws {
        let stage = try Stage()
        let daemon = try start(recipe: "when = locked", on: stage)
        try stage.run("xlull", "--lock")
        #expect(stage.lines(of: "notes") == [])
        try daemon.next("step")
        try until("the command") { stage.lines(of: "notes") == ["xset dpms force off"] }
    }

    @Test func anUnlockWithNoKeyWakesTheScreen() throws {
        let desk = try Desk()
        let daemon = try desk.stage.daemon()
        try desk.lock(with: daemon)
        try desk.stage.run("xset", "s", "noblank", "s", "activate")
        try desk.stage.unlock()
        try desk.awaitShown()
        #expect(daemon.count("inhibited") == 0)
    }

    @Test(arguments: [true, false])
    func aDaemonThatWasStoppedLocksOnlyIfTheUserWasAway(wasAway: Bool) throws {
        try withTimeEnough(from: 2) { seconds in
            let stage = try Stage()
            let x = try stage.x
            // The X server is left idle first, to check that an absence before the daemon's start does not count.
            keep(for: TimeInterval(seconds)) {}
            let daemon = try stage.daemon("--timeout", "\(seconds)s")
            var typing = Rhythm()
            typing.beat { x.tap("a") }
            for _ in 0..<2 { _ = try daemon.status }
            try daemon.process.stop()
            keep(for: TimeInterval(seconds + 3)) { if !wasAway { typing.beat { x.tap("a") } } }
            typing.beat { x.tap("a") }
            daemon.process.signal(SIGCONT)
            let state = try daemon.status.state
            typing.beat { x.tap("a") }
            guard wasAway || typing.longestGap < TimeInterval(seconds) else { return false }
            #expect((state != "active") == wasAway)
            return true
        }
    }

    @Test func commandsRunRoundASleep() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let hooks = ["--before-sleep", "sleep 1; echo before >>~/notes", "--after-wake", "echo after >>~/notes"]
        let daemon = try Daemon(on: stage, hooks + ["--on-sleep", "count"])
        try logind.fallAsleep()
        #expect(stage.lines(of: "notes") == ["before"])
        try logind.wake()
        try daemon.next("resume")
        try until("the second command") { stage.lines(of: "notes") == ["before", "after"] }
    }
}
