import Foundation
import Testing

/// xtrlock and xscreensaver. Neither locks for an account with no password, so the tests use stand-ins that behave like
/// them.
@Suite(.ownThreads) struct OtherLockerTests {
    @Test func xtrlockAsTheDefaultHidesTheScreen() throws {
        let desk = try Desk()
        try desk.stage.build("locker", as: "xtrlock")
        let daemon = try Daemon(on: desk.stage, [], launcher: ["env", "PATH=\(desk.stage.folder)/bin", Home.binary])
        try desk.lock(with: daemon)
        #expect(desk.stage.processes(named: "xtrlock").count == 1)
        desk.x.tap("Return")
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test func anXtrlockThatIsUpIsAdoptedAndItsGrabsAreNotBroken() throws {
        let stage = try Stage()
        try stage.build("locker", as: "xtrlock")
        let daemon = try stage.daemon("--locker", "touch ~/ran; exit 1")
        try stage.start("xtrlock").awaitOutput("locked")
        let start = Date()
        #expect(try stage.xlull("--lock").status == 0)
        #expect(Date() >= start + 0.5)
        #expect(try daemon.status.confirmed == true)
        #expect(!stage.has("ran"))
        try stage.x.tap("Return")
        #expect(try daemon.next("unlocked").confirmed == true)
    }

    @Test func xscreensaversBlankingIsNoLock() throws {
        let stage = try Stage()
        let gate = Gate(on: stage)
        let saver = try startSaver(on: stage)
        saver.signal(SIGUSR1)
        try saver.awaitOutput("BLANK")
        let daemon = try stage.daemon("--locker", gate.before("kill -USR2 \(saver.pid)"))
        try gate.shut()
        try stage.start("xlull", "--lock")
        try gate.awaitCommand()
        keep(for: 1)
        #expect(daemon.proofs == 0)
        gate.open()
        try daemon.awaitProof()
        #expect(saver.output == "OPEN\nBLANK\nLOCK\n")
    }

    @Test(arguments: [false, true])
    func xscreensaversOwnLockOfABlankIsNoticed(isDaemonLate: Bool) throws {
        let stage = try Stage()
        let saver = try startSaver(on: stage)
        let earlyDaemon = isDaemonLate ? nil : try stage.daemon()
        saver.signal(SIGUSR1)
        try saver.awaitOutput("BLANK")
        let daemon = try earlyDaemon ?? stage.daemon()
        // The lock comes after the probes that follow a grab or a start.
        keep(for: 3)
        #expect(daemon.count("locked") == 0)
        saver.signal(SIGUSR2)
        try daemon.awaitProof()
    }

    @Test func xscreensaversPasswordDialogIsNoUnlock() throws {
        let desk = try Desk()
        let saver = try startSaver(on: desk.stage)
        let daemon = try desk.stage.daemon("--locker", "kill -USR2 \(saver.pid)")
        try desk.lock(with: daemon)
        try desk.pry(until: "the dialog") { saver.output.contains("AUTH") }
        desk.pry(for: 1)
        desk.x.tap("Escape")
        desk.pry(for: 0.3)
        #expect(daemon.count("unlocked") == 0)
        desk.x.tap("Return")
        #expect(try daemon.next("unlocked").confirmed == true)
        try desk.expectFocusBackAndNothingLeaked()
        #expect(saver.status == nil)
    }

    private func startSaver(on stage: Stage) throws -> Child {
        try stage.build("saver", as: "xscreensaver")
        let saver = try stage.start("xscreensaver")
        try saver.awaitOutput("OPEN")
        return saver
    }
}
