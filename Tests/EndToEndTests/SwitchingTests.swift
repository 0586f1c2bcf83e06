import Foundation
import Testing

/// The real xautolock and xss-lock beside xlull, on the same lines.
@Suite(.ownThreads) struct SwitchingTests {
    /// Runs a line on a stage of its own. `note NAME` records when it ran.
    private func start(_ words: [String], saver: [String] = []) throws -> (stage: Stage, start: Date) {
        let stage = try Stage()
        try stage.write(
            "bin/note", "#!/bin/sh\necho $1 $(date +%s.%N) >>~/notes\nshift\nexec \"${@:-true}\"\n", mode: 0o755)
        _ = try Logind(on: stage)
        if !saver.isEmpty { try stage.start(["xset", "s"] + saver).wait() }
        let start = Date()
        try stage.x.move(by: 1)
        try stage.start(words)
        return (stage, start)
    }

    private func notes(of run: (stage: Stage, start: Date), count: Int) throws -> [(name: String, after: TimeInterval)]
    {
        try until("\(count) commands", limit: 120) { run.stage.lines(of: "notes").count >= count }
        return run.stage.lines(of: "notes").map { $0.split(separator: " ") }.map {
            (String($0[0]), (Double($0[1]) ?? 0) - run.start.timeIntervalSince1970)
        }
    }

    /// xautolock's shortest time is a minute.
    @Test func xautolocksLineWarnsAndLocksInTheSameOrderAndNoSooner() throws {
        let flags = [
            "-time", "1", "-locker", "note lock i3lock -n", "-notify", "20", "-notifier", "note warn", "-corners",
            "----", "-detectsleep",
        ]
        for run in try ["xautolock", "xlull"].map({ try start([$0] + flags) }) {
            let notes = try notes(of: run, count: 2)
            // xautolock counts in whole seconds.
            #expect(notes.map(\.name) == ["warn", "lock"])
            #expect(notes[0].after >= 38)
            #expect(notes[1].after >= 58)
        }
    }

    @Test(arguments: ["xautolock", "xlull"])
    func xautolocksMessages(program: String) throws {
        let run = try start([program, "-time", "10", "-locker", "note lock", "-nowlocker", "note now i3lock -n"])
        try until("the daemon") { try run.stage.start(program, "-enable").wait().status == 0 }
        try until("the lock") {
            try run.stage.start(program, "-locknow").wait().status == 0 && run.stage.x.isKeyboardGrabbed
        }
        #expect(try notes(of: run, count: 1).map(\.name) == ["now"])
        try run.stage.run(program, "-exit")
        try until("the exit") { run.stage.processes(named: program).isEmpty }
    }

    @Test(arguments: ["xss-lock", "xlull"])
    func xssLocksLineFollowsTheServersTimes(program: String) throws {
        let run = try start(
            [program, "-s", "c1", "-n", "note warn sleep 99", "-l", "--", "note", "lock", "i3lock", "--nofork"],
            saver: ["3", "2"])
        let notes = try notes(of: run, count: 2)
        #expect(notes.map(\.name) == ["warn", "lock"])
        #expect(notes[0].after >= 2.99)
        #expect(notes[1].after >= 4.99)
        try until("the notifier's end") { run.stage.processes(named: "sleep").isEmpty }
        try run.stage.run("sh", "-c", Logind.unlock)
        try until("the unlock") { run.stage.processes(named: "i3lock").isEmpty }
    }

    @Test func xsetOffIsAVisibleInhibitorAndLaterTimesAreFollowed() throws {
        let stage = try Stage()
        try stage.run("xset", "s", "off")
        let daemon = try stage.daemon("--transfer-sleep-lock", "--", "i3lock", "--nofork")
        #expect(try daemon.status.inhibitors?.map(\.source) == ["xset"])
        try stage.run("xset", "s", "1")
        #expect(try daemon.next("locking").reason == "timeout")
    }

    @Test func aBareLockerMentionsTheServersOtherTime() throws {
        let stage = try Stage()
        try stage.run("xset", "s", "300")
        #expect(try stage.daemon("--", "i3lock").process.errors.contains("not the server's (5m)"))
    }
}
