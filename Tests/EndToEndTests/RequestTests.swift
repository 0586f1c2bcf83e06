import Foundation
import Testing

import class Linux.Descriptor

/// Requests, bad input, and the daemon's life.
@Suite(.ownThreads) struct RequestTests {
    @Test func requestsPrintTheirResultAndAreWatched() throws {
        let stage = try Stage()
        let window = try stage.x.makeWindow()
        #expect(try stage.xlull("--status").status == 3)
        let daemon = try stage.daemon("--start-disabled", "--protect", "records", "--verbose")
        let watcher = try stage.start("xlull", "--watch", "--json")
        try watcher.awaitOutput("\"status\"")
        let status = try daemon.status
        #expect(status.remainingMs == nil)
        #expect(status.pid == Int(daemon.process.pid))
        #expect(try stage.run("env", "DISPLAY=unix\(stage.display).0", "xlull", "--enable") == "enabled")
        #expect(try stage.run("xlull", "--disable", "--for", "200ms") == "disabled")
        try daemon.next("enabled") { $0.by == nil }
        try stage.run("xlull", "--clear")
        #expect(try !stage.x.shows(Eyes.red))
        #expect(try stage.run("xlull", "--status").contains("0x" + String(window, radix: 16)))
        try stage.run("xlull", "--restore")
        #expect(try stage.x.shows(Eyes.red))
        try stage.run("xlull", "--reset")
        try stage.run("xlull", "--exit")
        #expect(try daemon.process.wait().status == 0)
        #expect(try watcher.wait().status == 0)
        let events = try watcher.output.split(separator: "\n").map { try Record($0).event }
        #expect(events == ["status", "enabled", "disabled", "enabled", "cleared", "restored", "stopped"])
        #expect(daemon.process.errors.contains(" cleared windows=[\(window)]"))
    }

    @Test func oneDaemonADisplayAndAKilledOneLeavesNothingInTheWay() throws {
        let stage = try Stage()
        let rivals = try (0..<5).map { _ in try stage.start("xlull") }
        try until("all but one to give way") { rivals.count { $0.status == nil } == 1 }
        let winner = try #require(rivals.first { $0.status == nil })
        for rival in rivals where rival !== winner {
            #expect(rival.status == 1)
            #expect(rival.errors.hasSuffix("pid \(winner.pid)\n"))
        }
        winner.signal(SIGKILL)
        try winner.wait()
        #expect(try stage.daemon().status.state == "active")
    }

    @Test func aHundredTogglesAtOnceLoseNone() throws {
        let stage = try Stage()
        let daemon = try stage.daemon()
        let answers = try stage.run("sh", "-c", "for i in $(seq 100); do xlull --toggle & done; wait").split(
            separator: "\n")
        #expect(answers.count { $0 == "enabled" } == 50)
        #expect(answers.count { $0 == "disabled" } == 50)
        #expect(try daemon.status.enabled == true)
    }

    @Test(.enabled(if: geteuid() == 0, "it takes root to be another user"))
    func onlyTheSameUserAndRootAreServedAndAStrangersSocketStopsNothing() throws {
        let stage = try Stage()
        try stage.run("cp", Stage.binary, stage.folder + "/copy")
        chmod(stage.folder, 0o777)
        func user(_ uid: Int) -> [String] { ["setpriv", "--reuid=\(uid)", "--regid=\(uid)", "--clear-groups"] }
        let squat =
            "import socket,sys,time; s=socket.socket(socket.AF_UNIX); s.bind('\\0xlull/'+sys.argv[1]); s.listen(); print('up',flush=True); time.sleep(999)"
        try stage.start(user(60002) + ["/usr/bin/python3", "-c", squat, stage.display]).awaitOutput("up")
        let daemon = try stage.daemon(launcher: user(60001) + [stage.folder + "/copy"])
        let stranger = try stage.start(user(60003) + [stage.folder + "/copy", "--disable"]).wait()
        #expect(stranger.status == 1)
        #expect(stranger.errors.contains("another user's"))
        let name = try #require(
            contents(of: "/proc/net/unix").firstMatch(of: try Regex("xlull/\(stage.display)/\\S+"))?.0)
        let raw = "import socket,sys; s=socket.socket(socket.AF_UNIX); s.connect('\\0'+sys.argv[1]); print(s.recv(99))"
        #expect(
            try stage.start(user(60003) + ["/usr/bin/python3", "-c", raw, String(name)]).wait().output.contains(
                "another user"))
        #expect(try daemon.status.enabled == true)
        #expect(try stage.start(user(60001) + [stage.folder + "/copy", "--toggle"]).wait().output == "disabled\n")
    }

    @Test func silentClientsGarbageAndEndlessRequestsDelayNothing() throws {
        let stage = try Stage()
        let daemon = try stage.daemon()
        let name = "@xlull/\(stage.display)"
        let silent = try (0..<20).map { _ in try Descriptor.connected(to: name) }
        let garbage = try Descriptor.connected(to: name)
        try garbage.send([0xff, 0, 0x1b, 9, 9, 10])
        try until("the refusal") { (try? garbage.read())?.first == UInt8(ascii: "2") }
        let flood =
            "import socket,sys; s=socket.socket(socket.AF_UNIX); s.connect('\\0'+sys.argv[1])\nfor _ in range(1024): s.sendall(b'x'*2**20)"
        #expect(
            try stage.start("/usr/bin/python3", "-c", flood, String(name.dropFirst())).wait().errors.contains("Error"))
        #expect(try stage.xlull("--lock").status == 0)
        #expect(try daemon.status.confirmed == true)
        withExtendedLifetime(silent) {}
    }

    @Test(arguments: [
        (["xlull", "--timeot", "5m"], 2, "did you mean --timeout?"), (["xlull", "--timeout", "5"], 2, "needs a unit"),
        (["xlull", "--protect", "nam=\u{1b}[2J"], 2, "kind of match"),
        (["xlull", "--\u{1b}[2J\n"], 2, "\\u001b[2J\\u000a"),
        (["xlull", "--timeout", "1m", "--warn", "2m"], 2, "longer than the timeout"),
        (["env", "-u", "DISPLAY", "xlull"], 2, "DISPLAY is not set"),
        (["env", "PATH=/none", Stage.binary], 2, "no lock command"),
        (["env", "XDG_SESSION_TYPE=wayland", "xlull"], 1, "Wayland"),
        (["env", "WAYLAND_DISPLAY=wayland-0", "xlull"], 1, "Wayland"),
        (["env", "DISPLAY=nonsense", "xlull"], 1, "cannot open the display nonsense"),
    ])
    func badInputGetsOneClearLine(words: [String], status: Int32, cause: String) throws {
        let stage = try Stage()
        let run = try stage.start(words).wait()
        #expect(run.status == status, "\(run.errors)")
        #expect(run.errors.contains(cause), "\(run.errors)")
        #expect(run.errors.count { $0 == "\n" } == 1, "\(run.errors)")
    }

    @Test func helpAndVersionNeedNoDisplay() throws {
        let home = try Home()
        #expect(try home.run("xlull", "--help").contains("--window-timeout DUR"))
        #expect(try home.run("xlull", "--version").wholeMatch(of: /xlull \d+\.\d+\.\d+/) != nil)
    }

    @Test func childrenGetNoDescriptorsNoBlockedSignalsAndAreReaped() throws {
        let stage = try Stage()
        try stage.startBus("session")
        let launcher = ["sh", "-c", "trap '' USR1; exec xlull \"$@\" 9</dev/null", "sh"]
        let daemon = try stage.daemon("--timeout", "200ms", "--", "sleep", "999", launcher: launcher)
        try until("the locker") { !stage.processes(named: "sleep").isEmpty }
        let child = stage.processes(named: "sleep")[0]
        try until("only the three standard descriptors") {
            try FileManager.default.contentsOfDirectory(atPath: "/proc/\(child)/fd").sorted() == ["0", "1", "2"]
        }
        let masks = contents(of: "/proc/\(child)/status").matches(of: /Sig(?:Blk|Ign):\s(\w+)/).map {
            UInt($0.1, radix: 16)
        }
        // The mask ignores signals above 31, because the C library reserves two of them.
        #expect(masks.map { $0.map { $0 & 0x7fff_ffff } } == [0, 0])
        #expect(getpgid(child) == child)
        kill(child, SIGTERM)
        try daemon.next("unlocked")
        #expect(access("/proc/\(child)", F_OK) != 0)
    }
}
