import Foundation
import Testing

/// The machine never sleeps on an open desk, whatever the lock script does.
@Suite(.ownThreads) struct SleepLockTests {
    @Test func aLockerThatIsTooSlowIsShieldedThroughTheWake() throws {
        let desk = try Desk()
        let logind = try Logind(on: desk.stage, limit: 1)
        let gate = Gate(on: desk.stage)
        let daemon = try desk.stage.daemon("--locker", gate.before("i3lock -n"))
        try gate.shut()
        try logind.fallAsleep()
        desk.pry(for: 0.2)
        try logind.wake()
        try desk.pry(until: "the wake") { daemon.count("resume") == 1 }
        desk.pry(for: 0.5)
        gate.open()
        try desk.pry(until: "the lock") { daemon.proofs == 1 }
        try desk.stage.unlock()
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test(arguments: ["lock", "count"])
    func sleepWaitsForALockThatWasAskedForAMomentEarlier(onSleep: String) throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let gate = Gate(on: stage)
        let daemon = try stage.daemon("--on-sleep", onSleep, "--locker", gate.before("i3lock -n"))
        try gate.shut()
        try stage.start("xlull", "--lock")
        try gate.awaitCommand()
        try until("xlull's delay inhibitor") { try logind.isSleepDelayed }
        try stage.run("sh", "-c", Logind.suspend)
        try daemon.next("sleep")
        keep(for: 0.5)
        #expect(try logind.isSleepDelayed)
        gate.open()
        try until("the release of the delay inhibitor") { try !logind.isSleepDelayed }
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test func aScriptThatHasDeclinedIsAskedAgain() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        try stage.write("film", "")
        let daemon = try stage.daemon("--timeout", "300ms", "--locker", "test -e ~/film || exec i3lock -n")
        try until("the end of the wait for a lock") { try daemon.status.state == "grace" }
        stage.remove("film")
        try logind.fallAsleep()
        #expect(try daemon.status.confirmed == true)
        #expect(try stage.x.isKeyboardGrabbed)
    }

    /// i3lock closes the descriptor number in XSS_SLEEP_LOCK_FD even if the script has closed it already. i3lock aborts
    /// if one of its own descriptors has that number by then.
    @Test func aScriptCanKeepTheSleepDescriptorFromI3lock() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let script = "#!/bin/bash\necho $XSS_SLEEP_LOCK_FD >~/number\ni3lock -n {XSS_SLEEP_LOCK_FD}<&- &\nwait\n"
        let daemon = try stage.daemon("--locker", stage.write("lock", script, mode: 0o755))
        try logind.fallAsleep()
        keep(for: 1)
        #expect(stage.lines(of: "number") == ["9"])
        #expect(try daemon.status.confirmed == true)
        #expect(daemon.count("lock-failed") == 0)
    }
}
