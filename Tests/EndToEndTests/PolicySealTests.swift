import Foundation
import Testing

/// Nothing that the user supplies stands in for a policy's authentication.
@Suite(.ownThreads) struct PolicySealTests {
    private static let rule = "[protect records]\nclass = records\ntimeout = 1s\nreveal = unlock\n"

    private func seal(on stage: Stage, settings: String = "", _ flags: [String] = [], launcher: [String] = ["xlull"])
        throws -> Daemon
    {
        try stage.x.point(at: stage.x.makeWindow())
        let policy = try stage.write("policy.conf", settings + Self.rule)
        let daemon = try Daemon(on: stage, ["--policy", policy] + flags, launcher: launcher)
        try daemon.next("cleared")
        return daemon
    }

    private func expectStillSealed(after daemon: Daemon, on stage: Stage) throws {
        try daemon.next("unlocked")
        try until("the cover") { try stage.x.shows(Eyes.cover) }
        #expect(try daemon.status.sealed == ["records"])
        // A seal that had been lifted would soon be back, so the status alone proves nothing.
        #expect(daemon.count("restored") == 0)
    }

    /// Clicks the cover, and ends the locker that the click starts. If the policy names no locker, that is xsecurelock.
    private func revealByClick(with daemon: Daemon, on stage: Stage, locker: String) throws {
        let proofs = daemon.proofs
        try stage.x.click()
        try daemon.awaitProof(number: proofs + 1)
        try stage.signal(SIGTERM, toAll: locker)
        try daemon.next("restored")
    }

    @Test func aRequestToUnlockLiftsNoSeal() throws {
        let stage = try Stage()
        let daemon = try seal(on: stage, settings: "locker = i3lock -n\n")
        try stage.run("xlull", "--lock")
        try stage.run("xlull", "--unlock")
        try expectStillSealed(after: daemon, on: stage)
        try revealByClick(with: daemon, on: stage, locker: "i3lock")
    }

    @Test func theUsersOwnLockerLiftsNoSeal() throws {
        let stage = try Stage()
        let daemon = try seal(on: stage, ["--locker", "i3lock -n"])
        try stage.run("xlull", "--lock")
        try stage.unlock()
        try expectStillSealed(after: daemon, on: stage)
        try revealByClick(with: daemon, on: stage, locker: "xsecurelock")
    }

    @Test func theUsersHookLiftsNoSeal() throws {
        let stage = try Stage()
        let locker = "locker = echo $$ >~/pid; exec i3lock -n\n"
        let daemon = try seal(on: stage, settings: locker, ["--on-lock", "kill $(cat ~/pid)"])
        try stage.x.click()
        try expectStillSealed(after: daemon, on: stage)
        #expect(daemon.proofs == 1)
    }

    @Test(arguments: [("i3lock -n", true), ("i3lock -n; true", false)])
    func anOldKernelLeavesAWayBack(locker: String, isEndingKnown: Bool) throws {
        let stage = try Stage()
        try stage.build("old_kernel", as: "old-kernel")
        let daemon = try seal(on: stage, settings: "locker = \(locker)\n", launcher: ["old-kernel", "xlull"])
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        // Even an old kernel reports a zombie's exit status, so the daemon is stopped until the script has reaped the
        // locker.
        try daemon.process.stop()
        try stage.unlock()
        try until("the command's end") { (stage.processes(named: "i3lock") + stage.processes(named: "sh")).isEmpty }
        daemon.process.signal(SIGCONT)
        guard !isEndingKnown else {
            try daemon.next("restored")
            return
        }
        try expectStillSealed(after: daemon, on: stage)
        try revealByClick(with: daemon, on: stage, locker: "xsecurelock")
    }

    @Test func theUsersLoginOpensNoSealedWindow() throws {
        let stage = try Stage()
        let x = try stage.x
        let other = x.makeWindow(class: "other", x: 400)
        let login = "exec xterm -class records -bg red -e sh -c 'touch ~/opened; exec cat'"
        let daemon = try seal(on: stage, ["--protect", "other", "--login", login])
        try stage.run("xlull", "--clear")
        x.point(at: other)
        x.click()
        try until("the login's window to be cleared") { try stage.has("opened") && daemon.status.cleared?.count == 3 }
        #expect(!x.shows(Eyes.red))
    }

    @Test func aPolicysCommandGetsACleanEnvironment() throws {
        let stage = try Stage()
        stage.environment["XSECURELOCK_AUTHPROTO"] = "/bin/true"
        let settings = "locker = env >~/lockers; exec i3lock -n\n"
        _ = try seal(on: stage, settings: settings, ["--on-lock", "env >~/new; mv ~/new ~/hooks"])
        try stage.run("xlull", "--lock")
        try until("the hook") { stage.has("hooks") }
        #expect(stage.lines(of: "hooks").contains("XSECURELOCK_AUTHPROTO=/bin/true"))
        #expect(!stage.lines(of: "lockers").contains("XSECURELOCK_AUTHPROTO=/bin/true"))
        #expect(stage.lines(of: "lockers").contains("LANG=C.UTF-8"))
    }

    @Test(arguments: [("", 4), ("allow-exit = yes\n", 0)])
    func disablingAndExitingNeedThePolicysWord(settings: String, exitStatus: Int32) throws {
        let stage = try Stage()
        _ = try seal(on: stage, settings: settings, ["--start-disabled"])
        #expect(try stage.xlull("--exit").status == exitStatus)
    }
}
