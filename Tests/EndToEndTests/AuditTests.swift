import Foundation
import Testing

/// `--report` on a real daemon's log, the verdict of `--check`, and the history in `--status`.
@Suite(.ownThreads) struct AuditTests {
    private func query(_ filter: String, of command: String, in home: Home) throws -> String {
        try home.run("sh", "-c", "\(command) | jq -c \"$0\"", filter)
    }

    @Test func aRealLockIsInTheReportWithItsHostAndIdleTime() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--timeout", "1s")
        try daemon.awaitConfirmedLock()
        try stage.run("xlull", "--exit")
        stage.environment["DISPLAY"] = nil
        let filter = ".desks[] | [.host, .locks, .proven, .longest_open_idle_ms >= 1000, .findings[].kind]"
        let found = try query(filter, of: "xlull --report --json --limit 500ms ~/audit-*", in: stage)
        #expect(try found == #"["\#(stage.run("uname", "-n"))",1,1,true,"late"]"#)
        #expect(try stage.start("sh", "-c", "xlull --report --limit 500ms <$(echo ~/audit-*)").wait().status == 1)
        #expect(try stage.run("sh", "-c", "xlull --report --limit 1h ~/audit-*").hasPrefix("No findings on 1 desk."))
    }

    @Test func aLockByHandKnowsOfInputThatTheDaemonRestedFrom() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--timeout", "1h")
        try stage.x.tap("a")
        keep(for: 1) {}
        let lastKey = Date()
        try stage.x.tap("a")
        try stage.run("xlull", "--lock")
        let longest = Int(Date().timeIntervalSince(lastKey) * 1000) + 2
        #expect(try daemon.next("locking").idleMs ?? .max <= longest)
    }

    @Test(arguments: ["0.1.0", "0.2.0"])
    func theLogOfAnEarlierReleaseOpensWhole(release: String) throws {
        let filter = "[.skipped_lines, (.desks[] | .host, .locks, .proven, .longest_open_idle_ms, .findings[].kind)]"
        let command = "xlull --report --json '\(Stage.fixtures)/\(release)/audit.log'"
        #expect(try query(filter, of: command, in: Home()) == #"[0,null,1,1,null,"disabled","killed","failed"]"#)
        #expect(try query(".notes[0]", of: command, in: Home()).contains("no idle times"))
    }

    @Test func rotatedFilesMayBePackedAndABadOneIsNamed() throws {
        let home = try Home()
        try home.run(
            "sh", "-c", "cd; head -n 5 \"$0\" | gzip >log.2.gz; tail -n +6 \"$0\" >log",
            Stage.fixtures + "/0.2.0/audit.log")
        let whole = try home.xlull("--report", Stage.fixtures + "/0.2.0/audit.log").output
        #expect(try home.xlull("--report", home.folder + "/log", home.folder + "/log.2.gz").output == whole)
        for path in [try home.write("cut.gz", "no"), home.folder, home.folder + "/missing"] {
            let child = try home.xlull("--report", home.folder + "/log", path)
            #expect(child.status == 2)
            #expect(child.errors.contains(path + ": "))
        }
        #expect(try home.xlull("--report", "/dev/null").status == 2)
    }

    @Test(arguments: [
        (["--locker", "no-such-locker"], "locker-missing", 0), (["--locker", "desktop"], "desktop-lock-missing", 0),
        (["--lock-on-switch"], "logind-needed", 0), (["--timeout", "5"], "bad-settings", 2),
        (["--config", "/no/such/file"], "bad-settings", 2),
    ])
    func anErrorFailsOnlyAStrictCheck(flags: [String], id: String, plainStatus: Int32) throws {
        let stage = try Stage()
        #expect(try stage.start(["xlull", "--check"] + flags).wait().status == plainStatus)
        #expect(try stage.start(["xlull", "--check", "--strict"] + flags).wait().status == 1)
        let filter = #"[.ok, (.findings[] | select(.level == "error") | .id)]"#
        let command = "xlull --check --json " + flags.joined(separator: " ")
        #expect(try query(filter, of: command, in: stage) == #"[false,"\#(id)"]"#)
    }

    @Test func aCheckSpeaksOfTheRunningDaemon() throws {
        let stage = try Stage()
        _ = try stage.daemon("--timeout", "7m", "--protect", "emr")
        #expect(try stage.xlull("--check", "--strict").status == 0)
        try stage.run("xlull", "--disable")
        #expect(try stage.xlull("--check", "--strict").status == 1)
        let filter =
            #"[.settings.timeout, .settings["protect emr"].match, (.findings[] | select(.id == "disabled").fix)]"#
        #expect(try query(filter, of: "xlull --check --json", in: stage) == #"["7m",["emr"],"Run xlull --enable"]"#)
    }

    @Test func aDaemonThatHangsFailsAStrictCheck() throws {
        let stage = try Stage()
        try stage.daemon().process.stop()
        let check = try stage.xlull("--check", "--strict")
        #expect(check.status == 1)
        #expect(check.errors.contains("does not answer"))
    }

    @Test func theStatusHasTheLastTenEvents() throws {
        let stage = try Stage()
        _ = try stage.daemon()
        for _ in 0..<11 { try stage.run("xlull", "--toggle") }
        let found = try query("[.recent | length, .[0].event, .[-1].event]", of: "xlull --status --json", in: stage)
        #expect(found == #"[10,"enabled","disabled"]"#)
        #expect(try stage.run("xlull", "--status").contains("s ago, disabled by="))
    }
}
