import Foundation
import Testing

/// Under `fail-closed` the screen stays shut when every locker has failed, and its owner still gets back in.
@Suite(.ownThreads) struct FailClosedTests {
    /// Starts a daemon and makes it fail closed. The daemon's locker fails until the file `mended` exists.
    private func failClosed(_ desk: Desk, flags: [String] = []) throws -> Daemon {
        let locker = "test -e ~/mended && exec i3lock -n"
        let daemon = try Daemon(on: desk.stage, ["--fail-closed", "--locker", locker] + flags)
        #expect(try desk.stage.xlull("--lock").status == 1)
        try until("the shield") { desk.x.isShieldUp }
        try desk.awaitHidden()
        return daemon
    }

    /// i3's frames are override-redirect, as a lock screen is.
    @Test(arguments: [Stage.Manager.openbox, .i3])
    func theShieldHoldsBothGrabsAndSaysWhy(_ manager: Stage.Manager) throws {
        let desk = try Desk(manager)
        let x = desk.x
        let daemon = try failClosed(desk)
        try until("both grabs") { x.isKeyboardGrabbed && x.isPointerGrabbed }
        try until("the message") { !x.windows(titled: "xlull message").isEmpty && x.shows(Eyes.ink) }
        let status = try daemon.status
        #expect(status.state == "locking")
        #expect(status.confirmed == false)
        x.point(at: try #require(x.windows(titled: "xlull message").first))
        x.click()
        desk.pry(for: 0.3)
        try until("the message, in spite of the click") { x.shows(Eyes.ink) }
        #expect(try desk.stage.xlull("--unlock").status == 0)
        try desk.expectFocusBackAndNothingLeaked()
        #expect(try daemon.next("unlocked").confirmed == false)
        try until("the message to go") { x.windows(titled: "xlull message").isEmpty }
    }

    @Test func inputTriesTheLockerAgainAndNothingShowsMeanwhile() throws {
        let desk = try Desk()
        let daemon = try failClosed(desk)
        try desk.pry(until: "a second round to fail") { daemon.events.count { $0.retrying == false } >= 2 }
        try desk.stage.write("mended", "")
        try desk.pry(until: "the lock") { daemon.proofs == 1 }
        try until("the message to go") { desk.x.windows(titled: "xlull message").isEmpty }
        try desk.stage.unlock()
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test func aRequestToUnlockWorksEvenUnderAPolicy() throws {
        let desk = try Desk()
        let policy = try desk.stage.write("policy.conf", "timeout = 1h\nlocker = exit 1\nfail-closed = yes\n")
        let daemon = try failClosed(desk, flags: ["--policy", policy])
        #expect(try desk.stage.xlull("--unlock").status == 0)
        #expect(try daemon.next("unlocked").how == "request")
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test func logindsUnlockOpensIt() throws {
        let desk = try Desk()
        let logind = try Logind(on: desk.stage)
        let daemon = try failClosed(desk)
        try until("xlull") { try logind.isSleepDelayed }
        try desk.stage.run("sh", "-c", Logind.unlock)
        #expect(try daemon.next("unlocked").how == "logind")
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test func aKilledDaemonShutsNobodyOut() throws {
        let desk = try Desk()
        try failClosed(desk).process.signal(SIGKILL)
        try desk.awaitShown()
        try until("the message to go") { desk.x.windows(titled: "xlull message").isEmpty }
        try desk.use()
    }
}
