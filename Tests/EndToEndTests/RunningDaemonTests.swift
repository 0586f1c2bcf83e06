import Foundation
import TestSupport
import Testing

/// Seeing and changing a daemon that runs.
@Suite(.ownThreads) struct RunningDaemonTests {
    @Test func aSettingHoldsForItsTimeAndIsLoggedWithWhoAsked() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--timeout", "5m")
        let asker = try stage.xlull("--set", "--timeout", "1h")
        #expect(try daemon.next("set").by?.pid == Int(asker.pid))
        #expect(try daemon.status.timeoutMs == 3_600_000)
        try stage.run("xlull", "--set", "timeout=2h", "--for", "200ms")
        #expect(try daemon.next("set").timeoutMs == 7_200_000)
        #expect(try daemon.next("set") { $0.by == nil }.timeoutMs == 3_600_000)
        #expect(try stage.xlull("--set", "--timeout", "5").status == 2)
        #expect(try stage.xlull("--set", "--notice", String(repeating: "x", count: 70000)).errors.contains("at most"))
        try stage.run("xlull", "--unset")
        #expect(try daemon.next("set").timeoutMs == 300_000)
        #expect(try stage.run("sh", "-c", "tail -n 1 ~/audit-* | jq -c .settings") == "{}")
        #expect(try stage.xlull().errors.contains("--set"))
    }

    /// Under the long timeout the daemon's rest lasts minutes, so it does not hear the typing.
    @Test func aShorterTimeoutDoesNotLockOutSomeoneWhoHasTypedUnheard() throws {
        try withTimeEnough(from: 2) { seconds in
            let stage = try Stage()
            let x = try stage.x
            let daemon = try stage.daemon("--timeout", "1h")
            var typing = Rhythm()
            keep(for: TimeInterval(seconds) + 0.5) { typing.beat { x.tap("a") } }
            try stage.run("xlull", "--set", "--timeout", "\(seconds)s")
            keep(for: 0.5) { typing.beat { x.tap("a") } }
            guard typing.longestGap < TimeInterval(seconds) / 2 else { return false }
            #expect(daemon.count("timeout") == 0)
            return true
        }
    }

    @Test func aSettingThatEndsDuringASleepDoesNotDecideTheWake() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--timeout", "9h", launcher: stage.sleepy())
        try stage.run("xlull", "--set", "on-sleep", "restart", "--for", "30m")
        daemon.process.signal(SIGUSR1)
        #expect(try daemon.next("locking").reason == "sleep")
    }

    @Test func thePolicyIsInTheLogAndRefusesWhatItWouldUndo() throws {
        let stage = try Stage()
        let policy = try stage.write("policy", "timeout = 5m\nnot-when = a\n[protect \"x\" y]\nclass = emr\n")
        let daemon = try stage.daemon("--policy", policy)
        #expect(try stage.xlull("--set", "--timeout", "1h").status == 4)
        #expect(try daemon.next("refused").request == "set")
        try stage.run("xlull", "--set", "--audit-log", "off")
        try daemon.next("set")
        let said = try stage.run("sh", "-c", "head -n 1 ~/audit-* | jq -c .policy_settings")
        #expect(said == #"{"not-when":["a"],"timeout":"5m","protect \"x\" y":{"class":["emr"]}}"#)
    }

    @Test func checkAndWindowsSpeakOfTheDaemonAndStillFindAFilesMistake() throws {
        let stage = try Stage()
        try stage.x.makeWindow()
        let daemon = try stage.daemon("--timeout", "5m", "--protect", "records")
        let listing = try stage.run("xlull", "--check")
        #expect(listing.hasPrefix("# The settings of the running daemon (pid \(daemon.process.pid))"))
        #expect(listing.contains("timeout = 5m"))
        #expect(try stage.listedWindows.map(\.rule) == ["records"])
        #expect(try stage.xlull("--windows").errors.contains("running daemon"))
        #expect(try stage.run("xlull", "--check", "--grace", "1s").contains("timeout = 10m"))
        try stage.write(".config/xlull/xlull.conf", "timeot = 1m")
        #expect(try stage.xlull("--check").status == 2)
    }

    @Test func aSealedWindowsTitleIsNotListed() throws {
        let stage = try Stage()
        _ = try App(.xterm, on: stage, title: "Record 4711")
        _ = try stage.daemon("--protect", "title=Record*", "--reveal", "unlock")
        #expect(try stage.run("xlull", "--windows").contains("4711"))
        try stage.run("xlull", "--clear")
        for flags in [[], ["--json"], ["--config", "/dev/null"]] {
            let listing = try stage.start(["xlull", "--windows"] + flags).wait().output
            #expect(listing.contains("Records"))
            #expect(!listing.contains("4711"))
        }
    }

    @Test func aPickedWindowIsProtectedAndItsRuleCanBeKept() throws {
        let stage = try Stage(.openbox)
        let app = try App(.xterm, on: stage)
        let x = try stage.x
        _ = try stage.daemon()
        let nothing = try stage.xlull("--clear")
        #expect(nothing.status == 0)
        #expect(nothing.errors.contains("nothing is protected"))
        let picker = try stage.start("xlull", "--pick")
        try until("the grab") { x.isKeyboardGrabbed }
        let place = x.place(of: app.window)
        // The click lands on the title bar.
        x.move(toX: place.left + 60, y: place.top - 8)
        x.click()
        let rule = try stage.write("rule", picker.wait().output)
        #expect(try stage.xlull("--clear").errors == "")
        #expect(!x.shows(Eyes.red))
        #expect(try stage.run("xlull", "--windows", "--json", "--config", rule).contains(#""rule":"records""#))
    }

    @Test func aPickThatIsLeftOpenKeepsNoLockOut() throws {
        let stage = try Stage(.openbox)
        let daemon = try stage.daemon()
        let picker = try stage.start("xlull", "--pick")
        try until("the grab") { try stage.x.isKeyboardGrabbed }
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        #expect(try picker.wait().status == 1)
    }

    @Test func aSwitchWithNoTerminalShowsForAMoment() throws {
        let stage = try Stage()
        var isShown: Bool { get throws { try !stage.x.windows(titled: "xlull state").isEmpty } }
        _ = try stage.daemon()
        try stage.run("script", "-qec", "xlull --toggle", "/dev/null")
        #expect(try stage.run("xlull", "--status").hasPrefix("state:     disabled\n"))
        #expect(stage.processes(named: "xlull-painter").isEmpty)
        try until("the word") {
            try stage.run("xlull", "--toggle")
            keep(for: 1)
            return try isShown
        }
        try until("its end") { try !isShown }
    }

    @Test func theBarOutlivesTheDaemonAndEndsWithTheDisplay() throws {
        let stage = try Stage()
        let bar = try stage.start("xlull", "--bar")
        try bar.awaitOutput("not running\n")
        let first = try stage.daemon("--timeout", "1h")
        try bar.awaitOutput("1h\n")
        try stage.run("xlull", "--reset")
        try stage.run("xlull", "--disable")
        try bar.awaitOutput("off\n")
        first.process.signal(SIGKILL)
        try first.process.wait()
        _ = try stage.daemon("--timeout", "20m")
        try bar.awaitOutput("20m\n")
        try stage.run("xlull", "--set", "--timeout", "4s")
        try bar.awaitOutput("locked\n")
        #expect(bar.output.hasPrefix("not running\n1h\noff\nnot running\n20m\n"))
        try stage.stopServer()
        #expect(try bar.wait().status == 0)
    }

    /// Under the systemd unit the journal has the daemon's and the locker's stderr under the same tag.
    @Test func theManualsJournalLinesPassOverOtherOutput() throws {
        let home = try Home()
        let journal = [
            "xlull: there is no session bus",
            #"{"event":"disabled","time":"2026-03-02T09:00:00.000Z","by":{"user":"root"},"user":"u"}"#, "42", "{oops",
        ]
        try home.write("journal", journal.joined(separator: "\n") + "\n")
        try home.write("bin/journalctl", "#!/bin/sh\ncat ~/journal\n", mode: 0o755)
        let scripts =
            try Checkout.examples(in: "xlull.conf.5", section: "AUDIT LOG")
            + Checkout.blocks(in: "docs/administrators.md", language: "sh").filter { $0.contains("journalctl") }
        #expect(scripts.count == 2)
        for script in scripts {
            #expect(try home.start("sh", "-ec", "cd\n" + script).wait().output.contains("disabled"))
        }
    }
}
