import CX11
import Foundation
import Testing

/// What counts as proof of a lock, and what does not.
@Suite(.ownThreads) struct ProofTests {
    @Test func aPassingGrabIsNeitherLockNorUnlock() throws {
        let stage = try Stage()
        let x = try stage.x
        let gate = Gate(on: stage)
        x.makeWindow()
        let daemon = try stage.daemon("--policy", stage.sealingPolicy(locker: gate.before("i3lock -n")))
        try gate.shut()
        try stage.start("xlull", "--lock")
        try gate.awaitCommand()
        let holder = try Holder(.cover, on: stage)
        keep(for: 1)
        holder.process.signal(SIGTERM)
        try holder.process.wait()
        keep(for: 0.5)
        #expect(daemon.proofs == 0)
        #expect(daemon.count("unlocked") == 0)
        #expect(!x.shows(Eyes.red))
        gate.open()
        try daemon.awaitProof()
        try stage.unlock()
        try until("the window") { x.shows(Eyes.red) }
    }

    /// The daemon reads of the locker's grabs while the server is stopped, and so cannot ask whose they are.
    @Test(arguments: ["i3lock -n", "xsecurelock"])
    func aLockerIsProvenAfterTheServerHasStalled(locker: String) throws {
        let stage = try Stage()
        let x = try stage.x
        let gate = Gate(on: stage)
        let daemon = try stage.daemon("--locker", gate.before(locker))
        try gate.shut()
        try stage.start("xlull", "--lock")
        try gate.awaitCommand()
        try daemon.process.stop()
        gate.open()
        try until("the locker's grabs") { x.isKeyboardGrabbed && x.isPointerGrabbed }
        try stage.server?.stop()
        daemon.process.signal(SIGCONT)
        keep(for: 2)
        stage.server?.signal(SIGCONT)
        try daemon.awaitProof()
        try stage.run("xlull", "--unlock")
        #expect(try daemon.next("unlocked").confirmed == true)
    }

    @Test func xlullsOwnGrabOfAKeyIsNoLock() throws {
        let stage = try Stage()
        let x = try stage.x
        x.point(at: x.makeWindow())
        let daemon = try stage.daemon("--policy", stage.sealingPolicy(locker: "sleep 0.3; exit 1"))
        try stage.run("xlull", "--clear")
        x.key("a", down: true)
        try until("the grab of the key") { x.isKeyboardGrabbed }
        #expect(try stage.xlull("--lock").status == 1)
        x.key("a", down: false)
        keep(for: 0.5)
        #expect(daemon.proofs == 0)
        #expect(daemon.count("unlocked") == 0)
        #expect(daemon.count("restored") == 0)
    }

    @Test func aViewersGrabAfterTheUnlockLogsNobodyOff() throws {
        try withTimeEnough(from: 2) { seconds in
            let stage = try Stage()
            let x = try stage.x
            try stage.build("locker", as: "xtrlock")
            let viewer = try Holder(.viewer, on: stage)
            let daemon = try stage.daemon("--locker", "xtrlock", "--logoff-after", "\(seconds)s", "--logoff", "true")
            let start = Date()
            try stage.run("xlull", "--lock")
            try daemon.awaitProof()
            let grabs = { viewer.process.output.components(separatedBy: "has the keyboard").count }
            let before = grabs()
            x.tap("Return")
            try until("the viewer to grab again") { grabs() > before }
            guard Date() < start + Double(seconds) else { return false }
            try daemon.next("unlocked")
            keep(for: Double(seconds) + 0.5) { x.tap("a") }
            #expect(daemon.count("logoff") == 0)
            #expect(try daemon.status.state == "active")
            return true
        }
    }

    @Test(arguments: [Holder.Kind.keyboard, .pointer])
    func aGrabOnTheRootIsALoudFailureThatLeavesTheDeskUsable(_ device: Holder.Kind) throws {
        let desk = try Desk()
        let holder = try Holder(device, on: desk.stage)
        let daemon = try desk.stage.daemon("--locker", "xsecurelock")
        #expect(try desk.stage.xlull("--lock").status == 1)
        #expect(try daemon.failure().contains("could not lock while another program held the \(device)"))
        #expect(daemon.proofs == 0)
        #expect(daemon.count("unlocked") == 0)
        try until("the message") { desk.x.shows(Eyes.alarm) }
        try desk.awaitShown()
        holder.process.signal(SIGTERM)
        try until("the grab's end") { !desk.x.isKeyboardGrabbed && !desk.x.isPointerGrabbed }
        try desk.use()
    }

    @Test func aWindowThatMayBeAnUnknownLockerIsNamedAndNeverUnmapped() throws {
        let stage = try Stage()
        let holder = try Holder(.cover, on: stage)
        let daemon = try stage.daemon("--locker", "xsecurelock")
        #expect(try stage.xlull("--lock").status == 1)
        #expect(try daemon.failure().contains("could not lock while holder held the keyboard"))
        try stage.x.tap("b")
        try until("the holder to get a key") { holder.got("b") }
        #expect(!holder.process.output.contains("unmapped"))
        #expect(daemon.proofs == 0)
    }

    @Test(arguments: ["bol*", "Latch"])
    func aKnownLockerIsAdoptedByItsProcessOrItsClass(name: String) throws {
        let stage = try Stage()
        try stage.build("locker", as: "bolt")
        let daemon = try stage.daemon("--known-locker", name, "--locker", "touch ~/ran; exit 1")
        try stage.start("bolt", "-b", "-c", "Latch").awaitOutput("locked")
        #expect(try stage.xlull("--lock").status == 0)
        #expect(try daemon.status.confirmed == true)
        #expect(!stage.has("ran"))
    }

    @Test func aPolicyWithATimeoutIgnoresTheUsersKnownLockers() throws {
        let stage = try Stage()
        try stage.build("locker", as: "bolt")
        let policy = try stage.write("policy.conf", "timeout = 1h\nlocker = exit 1\n")
        let daemon = try stage.daemon("--known-locker", "bolt", "--policy", policy)
        try stage.start("bolt", "-b").awaitOutput("locked")
        #expect(try stage.xlull("--lock").status == 1)
        #expect(daemon.proofs == 0)
    }

    @Test func anUnknownProgramThatTheCommandHandsOverToIsProof() throws {
        let stage = try Stage()
        try stage.build("locker", as: "bolt")
        let daemon = try stage.daemon("--locker", "touch ~/ran", "--require-lock")
        try stage.start("xlull", "--lock")
        try until("the command") { stage.has("ran") }
        try stage.start("bolt", "-b")
        try daemon.awaitProof()
    }

    @Test func withoutRECORDItSaysSoAndTakesLongerToBeSure() throws {
        let stage = try Stage(serverFlags: ["-extension", "RECORD"])
        let x = try stage.x
        x.makeWindow()
        let daemon = try stage.daemon()
        try daemon.process.awaitErrors("lacks the RECORD extension")
        let start = Date()
        #expect(try stage.xlull("--lock").status == 0)
        try daemon.awaitProof()
        #expect(Date() >= start + 5)
        #expect(!x.shows(Eyes.red))
        try stage.unlock()
        #expect(try daemon.next("unlocked").confirmed == true)
        try until("the desk") { x.shows(Eyes.red) }
    }

    /// One RECORD context always remains, and records only who is granted the keyboard. `EvidenceTests` shows that
    /// input does not reach that context.
    @Test(arguments: ["i3lock -n", "exit 1"])
    func noRecordingOutlastsItsLock(locker: String) throws {
        let stage = try Stage()
        let x = try stage.x
        _ = try stage.daemon("--locker", locker)
        for _ in 0..<3 {
            try stage.xlull("--lock")
            try until("one recording, not \(x.recordContexts)") { x.recordContexts == 1 }
            try stage.xlull("--unlock")
        }
    }
}
