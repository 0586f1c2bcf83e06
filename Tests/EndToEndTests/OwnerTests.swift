import Foundation
import Testing

/// The desk's owner can always get back in, and loses nothing on the way.
@Suite(.ownThreads) struct OwnerTests {
    @Test func whatALockScriptLeavesRunningLivesOn() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--locker", "tail -f /dev/null & exit 0")
        try stage.start("xlull", "--lock")
        try until("the script's child") { !stage.processes(named: "tail").isEmpty }
        try until("the failure") {
            try stage.x.tap("a")
            return daemon.count("lock-failed") > 0
        }
        keep(for: 0.5)
        #expect(stage.processes(named: "tail").count == 1)
    }

    @Test func aLockerThatCannotBeNamedStays() throws {
        let desk = try Desk()
        try desk.stage.build("locker", as: "mylock")
        let container = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", "xlull"]
        let daemon = try desk.stage.daemon("--locker", "mylock -b", launcher: container)
        try desk.stage.start("xlull", "--lock")
        try daemon.next("locked")
        try desk.awaitHidden()
        try until("its grabs") { desk.x.isKeyboardGrabbed && desk.x.isPointerGrabbed }
        desk.pry(for: 11)
        #expect(daemon.count("lock-failed") == 0)
        desk.x.tap("Return")
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test func aLockerThatKeepsCrashingGivesWayToTheFallback() throws {
        let desk = try Desk()
        try desk.stage.build("locker", as: "xlock")
        let daemon = try desk.stage.daemon("--locker", "ulimit -c 0; exec i3lock -n", "--fallback-locker", "xlock -b")
        try desk.lock(with: daemon)
        for crash in 1...3 {
            // This is long enough for xlull to count the lock as working.
            desk.pry(for: 2.2)
            try desk.stage.signal(SIGSEGV, toAll: "i3lock")
            try daemon.awaitProof(number: crash + 1)
        }
        #expect(desk.stage.processes(named: "xlock").count == 1)
        desk.x.tap("Return")
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test func logOffWaitsWhileAPasswordIsTyped() throws {
        let desk = try Desk()
        let daemon = try desk.stage.daemon("--logoff-after", "4s", "--logoff", "true")
        try desk.stage.start("xlull", "--lock")
        try until("the lock") {
            desk.x.tap("Shift_L")
            return daemon.proofs > 0
        }
        desk.pry(for: 6)
        #expect(daemon.count("logoff") == 0)
        try daemon.next("logoff")
    }

    @Test func aKiosksBrowserIsClosedOnceForEachAbsence() throws {
        let stage = try Stage(.openbox)
        try stage.start("sh", "-c", "while :; do echo start >>~/starts; xterm -class Kiosk -bg red -e cat; done")
        try until("the browser") { try stage.x.shows(Eyes.red) }
        let daemon = try stage.daemon("--timeout", "2s", "--grace", "1h", "--protect", "Kiosk", "--action", "close")
        for absence in 1...2 {
            try daemon.next("closed")
            try daemon.next("cleared")
            keep(for: 1)
            #expect(stage.lines(of: "starts").count == absence + 1)
            try stage.x.tap("Shift_L")
        }
    }

    @Test func aPickEndsWithItsWindow() throws {
        let stage = try Stage(.openbox)
        let x = try stage.x
        let daemon = try stage.daemon()
        let picked = try App(.xterm, on: stage)
        let pick = try stage.start("xlull", "--pick")
        try until("the pick's grabs") { x.isKeyboardGrabbed && x.isPointerGrabbed }
        x.point(at: picked.window)
        x.click()
        try #require(pick.wait().status == 0)
        try daemon.next("set")
        picked.process.signal(SIGTERM)
        try daemon.next("set")
        let stranger = try App(.xterm, on: stage)
        try #require(stranger.window == picked.window)
        try stage.run("xlull", "--clear")
        #expect(try daemon.status.cleared == [])
        #expect(x.shows(Eyes.red))
    }
}
