import CX11
import Foundation
import Testing

/// xlull reports a lock only on evidence, and notices a lock that it did not start.
@Suite(.ownThreads) struct EvidenceTests {
    @Test(arguments: ["i3lock -n", "i3lock", "xsecurelock", "xtrlock"])
    func aLockThatTheUserStartsIsNoticed(locker: String) throws {
        let desk = try Desk()
        try desk.stage.build("locker", as: "xtrlock")
        let daemon = try desk.stage.daemon("--protect", "records", "--on-lock", "touch ~/hook")
        try desk.stage.start("sh", "-c", locker)
        try daemon.awaitProof()
        #expect(try daemon.status.cleared == [desk.app.window])
        try until("the hook") { desk.stage.has("hook") }
        try desk.stage.signal(SIGTERM, toLockerOf: locker)
        try daemon.next("restored")
    }

    @Test func draggingAWindowWakesNobody() throws {
        let desk = try Desk()
        let x = desk.x
        let daemon = try desk.stage.daemon("--timeout", "10h")
        func sleeps() -> Substring? {
            contents(of: "/proc/\(daemon.process.pid)/status").split(separator: "\n").first {
                $0.hasPrefix("voluntary")
            }
        }
        x.tap("a")
        try until("the daemon to rest") {
            let before = sleeps()
            keep(for: 1.5)
            return sleeps() == before
        }
        let before = try #require(sleeps())
        let place = x.place(of: desk.app.window)
        x.move(toX: place.left + 100, y: place.top - 8)
        x.button(down: true)
        try until("the drag") {
            x.move(by: 1)
            return x.place(of: desk.app.window) != place
        }
        x.button(down: false)
        x.tap("b")
        // A new folder above the path where the daemon waits for a missing bus must not wake the daemon either.
        _ = try Home()
        try x.awaitManager()
        #expect(sleeps() == before)
    }

    @Test func aMenuOfTheLockCommandsProgramIsNoLock() throws {
        let stage = try Stage()
        try stage.build("locker", as: "shell")
        try stage.start("shell").awaitOutput("locked")
        let daemon = try stage.daemon("--locker", "shell -b")
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        #expect(try stage.x.shows(0x0000ff))
    }

    @Test func aHintNeitherProvesALockNorHoldsOneOff() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let daemon = try stage.daemon()
        try until("xlull") { try logind.isSleepDelayed }
        try logind.setLockedHint(true)
        #expect(try daemon.next("locked").confirmed == false)
        try stage.run("xlull", "--lock", "--require-lock")
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test func aRequestSaysWhenNothingHasLocked() throws {
        let stage = try Stage()
        #expect(try stage.xlull("--lock", "--locker", "true").status == 1)
        _ = try stage.daemon("--locker", "true")
        let plain = try stage.xlull("--lock")
        #expect(plain.status == 0)
        #expect(plain.errors == "xlull: nothing is known to have locked the screen\n")
        let strict = try stage.xlull("--lock", "--require-lock")
        #expect(strict.status == 1)
        #expect(strict.errors == plain.errors)
    }
}
