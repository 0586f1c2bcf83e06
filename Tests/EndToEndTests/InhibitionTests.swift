import Foundation
import Testing

@Suite(.ownThreads) struct InhibitionTests {
    /// Checks that an inhibitor is reported by name and postpones the timeout, and that a whole timeout follows its
    /// end.
    private func check(
        _ source: String, named name: String? = nil, on stage: Stage, _ flags: [String] = [],
        begin: () throws -> Child?,
        end: (() throws -> Void)? = nil
    ) throws {
        let daemon = try Daemon(on: stage, flags + ["--timeout", "1s", "--grace", "1h", "--start-disabled"])
        let holder = try begin()
        try stage.run("xlull", "--enable")
        try daemon.next("inhibited") { $0.source == source && $0.name == name ?? $0.name }
        keep(for: 1.5)
        #expect(try daemon.status.inhibitors?.contains { $0.source == source } == true)
        #expect(daemon.count("timeout") == 0)
        let released = Date()
        holder?.signal(SIGKILL)
        try end?()
        try daemon.next("uninhibited")
        #expect(try daemon.next("timeout").date >= released + 1)
    }

    private func browser(on stage: Stage, _ arguments: String...) throws -> Child {
        try until("xlull's service") { try stage.run("busctl", "--user", "list", "--acquired").contains("ScreenSaver") }
        let child = try stage.start(["/usr/bin/python3", Stage.fixtures + "/inhibit.py"] + arguments)
        try child.awaitOutput("done")
        return child
    }

    @Test(arguments: ["/ScreenSaver", "/org/freedesktop/ScreenSaver"])
    func aBrowserOnTheSessionBus(path: String) throws {
        let stage = try Stage()
        try stage.startBus("session")
        try check("dbus", on: stage) { try browser(on: stage, path, "firefox", "1") }
    }

    @Test func theServiceHasLimitsAndCookiesCanBeGivenBack() throws {
        let stage = try Stage()
        try stage.startBus("session")
        let daemon = try stage.daemon()
        let refusal = "org.freedesktop.DBus.Error.LimitsExceeded"
        let polite = try browser(on: stage, "/ScreenSaver", "polite", "40", "release").output
        #expect(!polite.contains(refusal))
        #expect(polite.split(separator: "\n").compactMap { UInt($0) }.count == 40)
        #expect(
            try browser(on: stage, "/ScreenSaver", String(repeating: "n", count: 257), "1").output.hasPrefix(refusal))
        let answers = try browser(on: stage, "/ScreenSaver", "greedy\u{1b}", "33").output.split(separator: "\n")
        #expect(Set(answers.compactMap { UInt($0) }).subtracting([0]).count == 32)
        #expect(answers.dropFirst(32).map(String.init) == [refusal, "done"])
        #expect(try daemon.status.inhibitors?.map(\.name) == Array(repeating: "greedy\u{1b}", count: 32))
        let report = try stage.run("xlull", "--status")
        #expect(report.contains("greedy"))
        #expect(!report.contains("\u{1b}"))
    }

    @Test func anotherOwnerOfTheNameIsMentioned() throws {
        let stage = try Stage()
        try stage.startBus("session")
        try stage.start(
            "/usr/bin/python3", "-m", "dbusmock", "org.freedesktop.ScreenSaver", "/", "org.freedesktop.ScreenSaver")
        try until("the other service") {
            try stage.run("busctl", "--user", "list", "--acquired").contains("ScreenSaver")
        }
        let daemon = try stage.daemon("--timeout", "200ms")
        try daemon.process.awaitOutput("another program owns org.freedesktop.ScreenSaver")
        try daemon.next("locked")
    }

    @Test func systemdInhibit() throws {
        let stage = try Stage()
        _ = try Logind(on: stage)
        try check("logind", on: stage) {
            let holder = try stage.start("systemd-inhibit", "--what=idle", "--who=backup", "sleep", "999")
            try until("the inhibitor") { try stage.run("xlull", "--status").contains("backup") }
            return holder
        }
    }

    @discardableResult
    private func startFilm(on stage: Stage) throws -> Child {
        let player = try stage.start(
            "mpv", "--no-config", "--vo=x11", "--ao=null", "av://lavfi:color=red:size=64x64:rate=2")
        try until("the film") { try stage.x.shows(where: { $0 >> 16 > 0xe0 && $0 & 0xffff < 0x3000 }) }
        return player
    }

    @Test func mpv() throws {
        let stage = try Stage()
        try check("saver-suspend", on: stage) { try startFilm(on: stage) }
    }

    @Test func aProgramRunUnderInhibit() throws {
        let stage = try Stage()
        try check("program", on: stage) {
            let holder = try stage.start("xlull", "--inhibit", "a talk", "--", "sleep", "999")
            try until("the inhibitor") { try stage.run("xlull", "--status").contains("sleep: a talk") }
            return holder
        }
        #expect(try stage.xlull("--inhibit", "x", "--", "sh", "-c", "exit 7").status == 7)
        #expect(try stage.xlull("--inhibit", "x", "--", "no-such-program").status == 127)
    }

    @Test func aFullscreenWindow() throws {
        let stage = try Stage(.openbox)
        let app = try App(.gtk, on: stage)
        try stage.run("wmctrl", "-ir", "\(app.window)", "-b", "add,fullscreen")
        try until("fullscreen") { try stage.x.place(of: app.window).width == 800 }
        try check("fullscreen", on: stage, ["--not-when-fullscreen"]) { app.process }
    }

    @Test func aFullscreenWindowOnAnotherMonitorButNotOnAHiddenWorkspace() throws {
        let stage = try Stage()
        let settings = "# i3 config file (v4)\nfont pango:mono 8\nfake-outputs 400x600+0+0,400x600+400+0\n"
        try stage.start("i3", "-c", stage.write("i3.conf", settings))
        try until("i3") { try stage.x.hasManager }
        let film = try App(.xterm, on: stage)
        try stage.run("i3-msg", "fullscreen enable; focus output right")
        try until("fullscreen") { try stage.run("xprop", "-id", "\(film.window)").contains("STATE_FULLSCREEN") }
        try check(
            "fullscreen", on: stage, ["--not-when-fullscreen", "any"], begin: { nil },
            end: { try stage.run("i3-msg", "focus output left; workspace empty") })
    }

    @Test func aFullscreenWindowBehindAnotherIsNotSeen() throws {
        let stage = try Stage(.xfwm4)
        let film = try App(.gtk, on: stage)
        try stage.run("wmctrl", "-ir", "\(film.window)", "-b", "add,fullscreen")
        try until("fullscreen") { try stage.x.place(of: film.window).width == 800 }
        let notes = try App(.xterm, on: stage, title: "Notes")
        try until("the focus") { try stage.x.focus == notes.window }
        try check(
            "fullscreen", on: stage, ["--not-when-fullscreen=any"], begin: { nil },
            end: { try stage.run("wmctrl", "-ir", "\(notes.window)", "-b", "add,maximized_vert,maximized_horz") })
    }

    @Test(arguments: Stage.SoundServer.allCases, [["--playback", "/dev/zero"], ["--record", "/dev/null"]])
    func sound(server: Stage.SoundServer, direction: [String]) throws {
        let stage = try Stage()
        try stage.startSound(server)
        let stream = try stage.startStream(["--client-name=Dictation"] + direction)
        try check("audio", named: "Dictation", on: stage, ["--not-when-audio"]) { stream }
    }

    @Test func anIgnoredPlayerHoldsNothing() throws {
        let stage = try Stage()
        try startFilm(on: stage)
        let daemon = try stage.daemon("--timeout", "1s", "--ignore-inhibitor", "MPV")
        try daemon.next("locked")
        #expect(daemon.count("inhibited") == 0)
    }

    @Test func aCommand() throws {
        let stage = try Stage()
        try check(
            "command", on: stage, ["--not-when", "test ! -e ~/over"], begin: { nil },
            end: { try stage.write("over", "") })
    }

    @Test func aCorner() throws {
        let stage = try Stage()
        try stage.x.move(toX: 0, y: 599)
        try check(
            "corner", on: stage, ["--corners", "00-0"], begin: { nil }, end: { try stage.x.move(toX: 400, y: 300) })
    }

    @Test(arguments: [("sleep 999", "gave no answer"), ("no-such-program", "was not found")])
    func aCommandThatHangsOrIsMissingDoesNotInhibit(command: String, cause: String) throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--timeout", "500ms", "--not-when", command)
        try daemon.next("locked")
        try daemon.process.awaitErrors(cause)
        try until("the command's end") { stage.processes(named: "sleep").isEmpty }
    }

    @Test(arguments: [["xset", "s", "reset"], ["xdotool", "mousemove", "5", "5", "mousemove", "9", "9"]])
    func softwareResetsInhibitUpToTheCeiling(command: [String]) throws {
        try withTimeEnough(from: 2) { seconds in
            let stage = try Stage()
            let ceiling = seconds + 2
            let start = Date()
            var resets = Rhythm()
            let daemon = try stage.daemon("--timeout", "\(seconds)s", "--max-inhibit", "\(ceiling)s")
            try until("the ceiling") {
                try resets.beat { try stage.start(command).wait() }
                usleep(100_000)
                return daemon.count("timeout") > 0
            }
            // Only the server knows of a reset, and xlull goes ahead without a server that is silent for a second.
            guard resets.longestGap < TimeInterval(seconds) / 2 else { return false }
            #expect(try daemon.next("inhibited").source == "reset")
            #expect(try daemon.next("timeout").date >= start + TimeInterval(ceiling))
            return true
        }
    }
}
