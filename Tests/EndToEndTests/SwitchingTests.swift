import Foundation
import Testing

/// Compares xlull with the real xautolock and xss-lock, on the same command lines.
@Suite(.ownThreads) struct SwitchingTests {
    /// A program that runs on a stage of its own, and the time of the last input there.
    private struct Run {
        let stage: Stage
        let lastInput: Date
    }

    /// Starts a command line on a new stage. Within the line, the command `note NAME` records when it ran.
    private func start(_ words: [String], saverTimes: [String] = []) throws -> Run {
        let stage = try Stage()
        try stage.write(
            "bin/note", "#!/bin/sh\necho $1 $(date +%s.%N) >>~/notes\nshift\nexec \"${@:-true}\"\n", mode: 0o755)
        let logind = try Logind(on: stage)
        let x = try stage.x
        if !saverTimes.isEmpty { try stage.start(["xset", "s"] + saverTimes).wait() }
        var input = Rhythm()
        input.beat { x.move(by: 1) }
        try stage.start(words)
        if !saverTimes.isEmpty {
            // The X server's screensaver timeout must not expire before the program is listening for it.
            try until("\(words[0]) to be ready") {
                input.beat { x.move(by: 1) }
                return try logind.isSleepDelayed
            }
            // The input before this one may have come while the program was starting, and not yet listening.
            input.beat { x.move(by: 1) }
        }
        return Run(stage: stage, lastInput: input.last)
    }

    private func notes(of run: Run, count: Int) throws -> [(name: String, after: TimeInterval)] {
        try until("\(count) commands", limit: 120) { run.stage.lines(of: "notes").count >= count }
        return try run.stage.lines(of: "notes").map { line in
            let fields = line.split(separator: " ")
            let time = try #require(Double(fields[1]))
            return (String(fields[0]), time - run.lastInput.timeIntervalSince1970)
        }
    }

    /// Sends one of xautolock's messages, and waits for its effect. xlull gets it once.
    ///
    /// The real xautolock loses messages and still exits with 0. Its client writes a property of the root window and
    /// hangs up without a round trip, and a server that sees the hang-up first drops the request. Its daemon reads the
    /// property and deletes it in two steps, so what is written in between is lost too. It therefore gets the message
    /// until it has obeyed.
    private func send(_ message: String, to program: String, on stage: Stage, hasObeyed: () throws -> Bool) throws {
        try stage.run(program, message)
        try until("\(program) to obey \(message)") {
            if try hasObeyed() { return true }
            if program == "xautolock" { try stage.start(program, message).wait() }
            return false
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
        try send("-locknow", to: program, on: run.stage) { try run.stage.x.isKeyboardGrabbed }
        #expect(try notes(of: run, count: 1).map(\.name) == ["now"])
        try send("-exit", to: program, on: run.stage) { run.stage.processes(named: program).isEmpty }
    }

    @Test(arguments: ["xss-lock", "xlull"])
    func xssLocksLineFollowsTheServersTimes(program: String) throws {
        let run = try start(
            [program, "-s", "c1", "-n", "note warn sleep 99", "-l", "--", "note", "lock", "i3lock", "--nofork"],
            saverTimes: ["3", "2"])
        let notes = try notes(of: run, count: 2)
        #expect(notes.map(\.name) == ["warn", "lock"])
        #expect(notes[0].after >= 2.99)
        #expect(notes[1].after >= 4.99)
        try until("the notifier's end") { run.stage.processes(named: "sleep").isEmpty }
        try until("the lock screen") { try run.stage.x.isKeyboardGrabbed }
        try run.stage.run("sh", "-c", Logind.unlock)
        try until("the unlock") { run.stage.processes(named: "i3lock").isEmpty }
    }

    @Test func xsetOffIsNoTimeoutAndLaterTimesAreFollowed() throws {
        let stage = try Stage()
        try stage.run("xset", "s", "off")
        let daemon = try stage.daemon("--transfer-sleep-lock", "--", "i3lock", "--nofork")
        #expect(try daemon.status.inhibitors?.map(\.source) == ["xset"])
        #expect(try daemon.status.timeoutMs == nil)
        try stage.run("xset", "s", "1")
        #expect(try daemon.next("locking").reason == "timeout")
    }

    @Test func aBareLockerMentionsTheServersOtherTime() throws {
        let stage = try Stage()
        try stage.run("xset", "s", "300")
        #expect(try stage.xlull("--check", "--", "i3lock").errors.contains("not the server's (5m)"))
        try stage.daemon("--", "i3lock").process.awaitErrors("not the server's (5m)")
    }
}
