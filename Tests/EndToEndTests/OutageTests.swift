import Foundation
import Testing

/// A file that hangs or a bus that goes away never delays a lock. xlull uses each again once it is back.
@Suite(.ownThreads) struct OutageTests {
    /// Returns a launcher under which the folder `share` hangs while the file `hang` exists.
    private func sharing(_ program: String = "xlull", on stage: Stage) throws -> [String] {
        try stage.write("share/xlull.conf", "[protect records]\nclass = records\n")
        return try stage.preloading("share") + [program]
    }

    @Test func aHungLogGetsItsLinesWhenItIsBack() throws {
        let stage = try Stage()
        try stage.start(sharing(on: stage) + ["--audit-log", "~/share/audit", "--locker", "i3lock -n"])
        try until("the first line") { !stage.lines(of: "share/audit").isEmpty }
        try stage.write("hang", "")
        try stage.run("xlull", "--disable")
        try until("the log to hang") { stage.has("waiting") }
        try stage.run("xlull", "--lock", "--require-lock")
        try until("--status to tell") { try stage.run("xlull", "--status").contains("the audit log does not answer") }
        stage.remove("hang")
        try until("the lines") { stage.lines(of: "share/audit").count == 4 }
        #expect(
            try stage.lines(of: "share/audit").map { try Record($0).event } == [
                "started", "disabled", "locking", "locked",
            ])
    }

    @Test func aHungReloadFailsAndHoldsNoOtherRequestUp() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--config", "~/share/xlull.conf", launcher: sharing(on: stage))
        try stage.write("hang", "")
        let reload = try stage.start("xlull", "--reload")
        try until("the file to hang") { stage.has("waiting") }
        try stage.run("xlull", "--set", "--timeout", "100ms")
        try daemon.awaitProof()
        #expect(try reload.wait().status == 1)
        #expect(reload.errors.contains("the files do not answer"))
        stage.remove("hang")
        try stage.run("xlull", "--reload")
    }

    @Test func neitherAHungProgramNorAHungStderrDelaysTheLock() throws {
        let stage = try Stage()
        let program = try stage.write("share/locker", "#!/bin/sh\n", mode: 0o755)
        let launcher = try ["sh", "-c", "exec \"$@\" 2>~/share/errors", "sh"] + sharing(on: stage)
        let daemon = try stage.daemon("--verbose", "--now-locker", "i3lock -n", "--", program, launcher: launcher)
        try stage.write("hang", "")
        try stage.run("xset", "s", "activate")
        #expect(try daemon.next("locked").confirmed == false)
        try stage.run("xlull", "--unlock")
        try stage.run("xlull", "--lock", "--require-lock")
    }

    @Test(arguments: [true, false], ["--config", "--policy"])
    func aSuccessorKeepsTheRulesOfAFileThatHangsOrIsBroken(hangs: Bool, flag: String) throws {
        let desk = try Desk()
        let share = desk.stage.folder + "/share"
        let home = ["env", "XAUTHORITY=\(share)/cookies", "PATH=\(desk.stage.environment["PATH"] ?? ""):\(share)"]
        let launcher = try home + sharing("xlull-start", on: desk.stage)
        let daemon = try desk.stage.daemon(flag, "~/share/xlull.conf", "--on-lock", "absent", launcher: launcher)
        try desk.stage.run("xlull", "--clear")
        try desk.stage.write(hangs ? "hang" : "share/xlull.conf", "[prot")
        try daemon.kill()
        try daemon.next("started")
        #expect(try daemon.status.cleared == [desk.app.window])
    }

    @Test func aLockerIsNotEndedByAStderrThatNobodyReads() throws {
        let stage = try Stage()
        let launcher = ["sh", "-c", "\"$@\" 2>&1 | true", "sh", "xlull"]
        _ = try stage.daemon("--locker", "echo hello >&2; exec i3lock -n", launcher: launcher)
        try stage.run("xlull", "--lock", "--require-lock")
    }

    @Test func aSignalToReloadWaitsForAStartThatABusHoldsUp() throws {
        let stage = try Stage()
        try stage.startBus("session").stop()
        let daemon = try stage.start("xlull", "--audit-log", "~/audit", "--locker", "i3lock -n")
        // The daemon joins the bus after it has begun to catch signals.
        try until("the daemon to call on the bus") {
            contents(of: "/proc/net/unix").components(separatedBy: "\(stage.folder)/session\n").count > 2
        }
        daemon.signal(SIGHUP)
        try until("the reload") { try stage.lines(of: "audit").contains { try Record($0).event == "reloaded" } }
        #expect(daemon.status == nil)
    }

    @Test(arguments: [true, false])
    func bothBusesAreJoinedWhenTheyCome(again: Bool) throws {
        let stage = try Stage()
        let first = again ? try ["system", "session"].map(stage.startBus) : []
        let daemon = try stage.daemon()
        if again { try stage.awaitSessionService("org.freedesktop.ScreenSaver") }
        for bus in first {
            bus.signal(SIGTERM)
            try bus.wait()
        }
        try stage.startBus("session")
        let logind = try Logind(on: stage)
        try stage.awaitSessionService("org.freedesktop.ScreenSaver")
        try logind.fallAsleep()
        try daemon.awaitProof()
        try until("LockedHint") { try logind.hint("LockedHint") }
    }
}
