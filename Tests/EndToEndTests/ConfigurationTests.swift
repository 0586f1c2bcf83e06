import Foundation
import Testing

/// Files, the policy and the audit log.
@Suite(.ownThreads) struct ConfigurationTests {
    private static let file = ".config/xlull/xlull.conf"

    /// Returns a launcher that runs xlull in its own mount namespace, with an extra entry in a folder such as /etc.
    private func launcher(adding name: String, to folder: String, from source: String, on stage: Stage) -> [String] {
        let script = """
            set -e; real=$(mktemp -d -p "$HOME"); mount --rbind "$1" "$real"; mount -t tmpfs none "$1"
            for entry in "$real"/*; do ln -s "$entry" "$1"; done; ln -sfn "$3" "$1/$2"; shift 3; exec xlull "$@"
            """
        return ["unshare", geteuid() == 0 ? "-m" : "-rm", "sh", "-c", script, "sh", folder, name, source]
    }

    @Test func aMistakeIsRefusedByCheckAndReloadButDoesNotStopTheDaemon() throws {
        let stage = try Stage()
        let path = try stage.write(Self.file, "timeout = 1h\r\ngrase = 1s\r\n")
        let problem = "\(path):2: unknown key 'grase'; did you mean grace?"
        let check = try stage.xlull("--check")
        #expect(check.status == 2)
        #expect(check.errors.contains(problem))
        #expect(check.output.contains("# \(path):1"))
        let daemon = try stage.daemon()
        let status = try daemon.status
        #expect(status.problems == [problem])
        #expect(status.timeoutMs == 3_600_000)
        try daemon.process.awaitErrors(problem)
        try until("the message") { try stage.x.shows(Eyes.alarm) }
        try stage.write(Self.file, "timeout = 5")
        #expect(try stage.xlull("--reload").status == 2)
        #expect(try daemon.status.timeoutMs == 3_600_000)
        try stage.write(Self.file, "timeout = 2h")
        daemon.process.signal(SIGHUP)
        try daemon.next("reloaded")
        try until("the message to go") { try !stage.x.shows(Eyes.alarm) && daemon.status.problems == [] }
    }

    @Test func aReloadKeepsTheIdleTimeTheLockAndWhatARuleStillCovers() throws {
        let stage = try Stage()
        let windows = try ["One", "Two"].map { try stage.x.makeWindow(title: Array($0.utf8)) }
        try stage.write(Self.file, "timeout = 300ms\nprotect = title=one\nprotect = title=two")
        let daemon = try stage.daemon()
        try daemon.awaitConfirmedLock()
        try stage.write(Self.file, "timeout = 1h\nprotect = title=one")
        try stage.run("xlull", "--reload")
        let status = try daemon.status
        #expect(status.state == "locked")
        #expect(try #require(status.idleMs) >= 300)
        #expect(status.cleared?.contains(windows[0]) == true)
        try stage.unlock()
        try daemon.next("unlocked")
        try stage.run("xlull", "--clear")
        try stage.write(Self.file, "timeout = 1h\nprotect = title=two")
        try stage.run("xlull", "--reload")
        #expect(try daemon.status.cleared == [windows[1]])
        #expect(try stage.x.title(of: windows[0]) == "One")
    }

    @Test func endlessAndOversizedFilesAreRefused() throws {
        let home = try Home()
        mkfifo(home.folder + "/fifo", 0o600)
        let large = try home.write("large", String(repeating: "#\n", count: 600_000))
        for (path, cause) in [
            ("/dev/zero", "1 MB"), (large, "1 MB"), (home.folder + "/fifo", "timed out"), (home.folder, "directory"),
        ] {
            let check = try home.xlull("--check", "--config", path)
            #expect(check.status == 2)
            #expect(check.errors.contains(cause))
        }
    }

    @Test func checkReportsOnTheDesktop() throws {
        let stage = try Stage()
        _ = try Logind(on: stage)
        try stage.startBus("session")
        let other = try stage.start("xautolock", "-locker", "true")
        try until("xautolock") { !stage.processes(named: "xautolock").isEmpty }
        let check = try stage.xlull("--check", "--locker", "no-such-locker")
        #expect(check.status == 0)
        #expect(check.errors.contains("not installed"))
        for finding in ["MIT-SCREEN-SAVER: yes", "logind: yes", "session bus: yes", "xautolock (pid \(other.pid))"] {
            #expect(check.output.contains(finding))
        }
    }

    @Test func noFlagVariableOrRequestWeakensTheSystemsPolicy() throws {
        try withTimeEnough(from: 3) { seconds in
            let stage = try Stage()
            try stage.x.makeWindow()
            try stage.write("bin/i3lock", "#!/bin/sh\n", mode: 0o755)
            try stage.write(
                "etc/policy.conf",
                "timeout = \(seconds)s\nlocker = i3lock -n\n[protect records]\nclass = records\nreveal = unlock")
            let launcher = launcher(adding: "xlull", to: "/etc", from: stage.folder + "/etc", on: stage)
            let daemon = try stage.daemon(
                "--timeout", "9h", "--grace", "9h", "--locker", "true", "--start-disabled", "--not-when", "true",
                "--corners", "----",
                "--policy", stage.write("mine", "max-inhibit = 9h\nallow-disable = yes"), launcher: launcher)
            try stage.run("xlull", "--clear")
            let flags = ["--restore", "--toggle", "--disable", "--reset", "--unlock", "--exit"]
            let refusals = try flags.map { try stage.xlull($0) }
            // Once the screen is locked, --restore is refused because of the lock, and not because of the policy.
            guard daemon.count("locking") == 0 else { return false }
            for (flag, refusal) in zip(flags, refusals) {
                #expect(refusal.status == 4, "\(flag)")
                #expect(refusal.errors.contains("/etc/xlull/policy.conf"), "\(flag)")
            }
            try until("the lock") {
                for flag in ["--reset", "--enable"] { try stage.xlull(flag) }
                return try daemon.status.confirmed == true
            }
            daemon.process.signal(SIGTERM)
            #expect(try daemon.process.wait().status == 4)
            #expect(try daemon.next("stopped").reason == "signal")
            return true
        }
    }

    @Test(arguments: ["etc/policy.conf", "etc"])
    func aSystemPolicyThatOthersCanWriteMeansStrictDefaults(writable: String) throws {
        let stage = try Stage()
        try stage.write("etc/policy.conf", "timeout = 9h")
        chmod("\(stage.folder)/\(writable)", 0o777)
        let daemon = try stage.daemon(
            "--timeout", "9h", launcher: launcher(adding: "xlull", to: "/etc", from: stage.folder + "/etc", on: stage))
        #expect(try daemon.status.timeoutMs == 600_000)
        try daemon.process.awaitErrors("is not trusted")
        #expect(try stage.xlull("--disable").status == 4)
    }

    @Test func theAuditLogIsPrivateSaysWhoAskedAndFollowsARotation() throws {
        let stage = try Stage()
        let path = stage.folder + "/logs/audit"
        try stage.start("xlull", "--audit-log", "~/logs/audit")
        try until("the first line") { !contents(of: path).isEmpty }
        rename(path, path + ".1")
        let client = try stage.xlull("--disable")
        try until("the new file") { !contents(of: path).isEmpty }
        let record = try Record(contents(of: path))
        #expect(record.event == "disabled")
        #expect(record.by?.pid == Int(client.pid))
        #expect(record.display == stage.display)
        #expect(try record.user == stage.run("id", "-un"))
        #expect(try stage.run("stat", "-c", "%a", path) == "600")
    }

    @Test func aFullDiskLeavesWholeLinesAndIsReported() throws {
        let stage = try Stage()
        // A limit on a file's size cuts a write short as a full disk does.
        let daemon = try stage.daemon(launcher: ["prlimit", "--fsize=1000:unlimited", "xlull"])
        for _ in 0..<10 { try stage.run("xlull", "--toggle") }
        #expect(try daemon.status.problems?.first?.contains("audit log") == true)
        #expect(try stage.xlull("--lock").status == 0)
        try stage.run("prlimit", "--fsize=unlimited", "--pid", "\(daemon.process.pid)")
        try stage.run("xlull", "--disable")
        try daemon.next("disabled") { $0.lostBefore ?? 0 > 0 }
        #expect(try stage.run("sh", "-c", "cat ~/audit-*").split(separator: "\n").count == daemon.events.count)
    }

    @Test func syslogGetsTheLinesAndItsStallDelaysNothing() throws {
        let stage = try Stage()
        let reader =
            "import socket,sys,time; s=socket.socket(socket.AF_UNIX,socket.SOCK_DGRAM); s.bind(sys.argv[1]); print('up',flush=True); print(s.recv(999).decode(),flush=True); time.sleep(999)"
        let syslog = try stage.start("/usr/bin/python3", "-c", reader, stage.folder + "/log")
        try syslog.awaitOutput("up")
        let daemon = try stage.start(
            launcher(adding: "log", to: "/dev", from: stage.folder + "/log", on: stage) + ["--audit-log", "syslog"])
        try syslog.awaitOutput("<86>xlull[\(daemon.pid)]: {\"event\":\"started\"")
        try until("the reader's queue to fill") {
            try stage.run("sh", "-c", "for i in $(seq 20); do xlull --toggle; done")
            return daemon.errors.contains("audit log")
        }
        #expect(try stage.xlull("--lock").status == 0)
    }

    @Test func aReloadTellsItsCallerOfAMissingLocker() throws {
        let stage = try Stage()
        _ = try Daemon(on: stage, ["--config", stage.write("settings", "locker = i3lock -n")])
        #expect(try stage.xlull("--reload").errors == "")
        try stage.write("settings", "locker = i3lok -n")
        let reload = try stage.xlull("--reload")
        #expect(reload.status == 0)
        #expect(reload.output == "")
        #expect(reload.errors.contains("'i3lok' is not installed"))
    }
}
