import Foundation
import Testing

/// Debian's xtrlock is setgid. Only its parent can read its exit status, and its user cannot read its environment.
@Suite(.ownThreads, .enabled(if: geteuid() == 0, "it takes root to make a program setgid"))
struct SetgidLockerTests {
    /// Runs a program with no right to look into other processes, as an ordinary user does.
    private static let asUser = ["setpriv", "--bounding-set=-all"]

    private let desk: Desk

    init() throws {
        desk = try Desk()
        try desk.stage.build("locker", as: "xtrlock")
        try desk.stage.run("sh", "-c", "chgrp 1 ~/bin/xtrlock && chmod g+s ~/bin/xtrlock")
    }

    @Test(arguments: ["xtrlock -b", "xtrlock -b -f", "xtrlock -b &", "setsid -f xtrlock -b"], [false, true])
    func aLockThatAnotherDaemonStartedIsPutBackOnce(locker: String, crashes: Bool) throws {
        let daemon = try desk.stage.daemon("--locker", locker, launcher: Self.asUser + ["xlull-start"])
        try desk.lock(with: daemon)
        try daemon.kill()
        try daemon.next("started")
        // Once the keeper has reaped the locker, a new kernel tells its exit status. So the keeper is stopped.
        try daemon.process.stop()
        desk.pry(for: 0.3)
        if crashes { try desk.stage.signal(SIGSEGV, toAll: "xtrlock") } else { desk.x.tap("Return") }
        try desk.pry(until: "another proof") { daemon.proofs == 2 }
        #expect(try daemon.next("lock-failed").error?.hasSuffix("has ended under the lock") == true)
        desk.x.tap("Return")
        try daemon.next("unlocked")
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test func aCrashThatNobodyReapsLiftsNoSeal() throws {
        let locker = "setsid -f sh -c 'xtrlock -b & exec sleep 999'"
        let daemon = try desk.stage.daemon(
            "--locker", locker, "--protect", "records", "--reveal", "unlock", launcher: Self.asUser + ["xlull"])
        try desk.lock(with: daemon)
        try desk.stage.signal(SIGSEGV, toAll: "xtrlock")
        #expect(try daemon.next("unlocked").how == "unknown")
        #expect(try daemon.status.cleared == [desk.app.window])
    }

    /// The daemon is stopped while the locker starts, so the process that connected has gone before it can be named.
    @Test(arguments: [false, true])
    func aLockerThatForksIsProvenAndItsCrashIsSeen(isDaemonLate: Bool) throws {
        let gate = Gate(on: desk.stage)
        try gate.shut()
        let daemon = try desk.stage.daemon(
            "--locker", gate.before("xtrlock -f >~/said"), launcher: Self.asUser + ["xlull"])
        try desk.stage.start("xlull", "--lock")
        try gate.awaitCommand()
        if isDaemonLate { try daemon.process.stop() }
        gate.open()
        try until("the locker") { desk.stage.lines(of: "said") == ["locked"] }
        daemon.process.signal(SIGCONT)
        try daemon.awaitProof()
        // The daemon answers only after it has begun to follow the locker.
        #expect(try daemon.status.state == "locked")
        try desk.stage.signal(SIGSEGV, toAll: "xtrlock")
        #expect(try daemon.next("lock-failed").error?.contains("SIGSEGV") == true)
        try daemon.awaitProof(number: 2)
        #expect(daemon.count("unlocked") == 0)
    }
}
