import Foundation
import Testing

/// The process that draws text, when it dies, hangs or is missing.
@Suite(.ownThreads) struct PainterTests {
    private static let warning = ["--timeout", "1h", "--warn", "1h"]

    private func painters(on stage: Stage) -> [pid_t] {
        stage.processes(named: "xlull-painter")
    }

    private func showsInk(_ stage: Stage) throws -> Bool {
        try stage.x.pixels(stride: 1).contains(Eyes.ink)
    }

    @Test(arguments: ["xlull warning", "xlull message"])
    func aKilledPainterIsReplaced(title: String) throws {
        let stage = try Stage()
        let isWarning = title == "xlull warning"
        _ = try Daemon(on: stage, isWarning ? Self.warning : ["--config", stage.write("bad", "nonsense")])
        for _ in 0..<3 {
            try until("the text") { try !stage.x.windows(titled: title).isEmpty }
            let killed = painters(on: stage)
            try stage.signal(SIGKILL, toAll: "xlull-painter")
            try until("another painter") { painters(on: stage).contains { !killed.contains($0) } }
        }
        try until("the text to be back") { try !stage.x.windows(titled: title).isEmpty }
    }

    @Test func theBannerFollowsTheSizeOfTheScreen() throws {
        let stage = try Stage()
        let x = try stage.x
        _ = try Daemon(on: stage, Self.warning)
        try stage.run("xrandr", "--newmode", "small", "0", "400", "0", "0", "400", "300", "0", "0", "300")
        try stage.run("xrandr", "--addmode", "screen", "small")
        for (mode, width) in [("800x600", 800), ("small", 400), ("800x600", 800)] {
            try stage.run("xrandr", "--output", "screen", "--mode", mode)
            try until("the banner in the middle of \(width) pixels") {
                guard let banner = x.windows(titled: "xlull warning").first.map(x.place) else { return false }
                let centre = Int(banner.left + banner.width / 2)
                return abs(centre - width / 2) <= 1
            }
        }
    }

    @Test func aNewPainterDrawsTheCaptionsAgain() throws {
        let stage = try Stage()
        let window = try stage.x.makeWindow()
        _ = try stage.daemon("--protect", "records")
        try stage.run("xlull", "--clear")
        try until("the caption") { try showsInk(stage) }
        try stage.signal(SIGKILL, toAll: "xlull-painter")
        try stage.run("xdotool", "windowunmap", "--sync", "\(window)", "windowmap", "--sync", "\(window)")
        try until("the caption to be back") { try showsInk(stage) }
    }

    @Test func aHungPainterLeavesNoBannerThoughCaptionsStay() throws {
        let stage = try Stage()
        try stage.x.makeWindow()
        _ = try Daemon(on: stage, Self.warning + ["--protect", "records"])
        try stage.run("xlull", "--clear")
        try until("the banner and both painters") {
            try !stage.x.windows(titled: "xlull warning").isEmpty && painters(on: stage).count == 2
        }
        for pid in painters(on: stage) { kill(pid, SIGSTOP) }
        try until("the painters to stop") { painters(on: stage).allSatisfy(isStopped) }
        try stage.run("xlull", "--disable")
        try until("the banner to go") { try stage.x.windows(titled: "xlull warning").isEmpty }
        try stage.run("xlull", "--restore")
        try until("the last painter to go") { painters(on: stage).isEmpty }
    }

    @Test(arguments: [(false, "xlull-painter is not in"), (true, "xlull-painter keeps ending")])
    func withNoWorkingPainterXlullSaysSoAndLocks(isBroken: Bool, cause: String) throws {
        let stage = try Stage()
        if isBroken { try stage.write("libexec/xlull/xlull-painter", "#!/bin/sh\nexit 1\n", mode: 0o755) }
        try stage.run("install", "-D", Stage.binary, stage.folder + "/bin/xlull")
        let daemon = try Daemon(on: stage, Self.warning + ["--locker", "i3lock -n"])
        try daemon.process.awaitOutput(cause)
        #expect(try stage.xlull("--check").errors.contains("no text can be shown") == !isBroken)
        #expect(try stage.xlull("--lock").status == 0)
    }

    @Test func aPainterWhoseServerGoesWhileItDrawsEndsCleanly() throws {
        let stage = try Stage()
        let feeder = try stage.start(
            "python3", Stage.fixtures + "/feed_painter.py", Stage.prefix + "/libexec/xlull/xlull-painter")
        try until("the message") { try showsInk(stage) }
        for pid in painters(on: stage) { kill(pid, SIGSTOP) }
        try until("the painter to stop") { painters(on: stage).allSatisfy(isStopped) }
        feeder.signal(SIGUSR1)
        try feeder.awaitOutput("sent")
        try stage.stopServer()
        for pid in painters(on: stage) { kill(pid, SIGCONT) }
        #expect(try feeder.wait().status == 0)
        #expect(feeder.errors.isEmpty)
    }

    /// Japanese has no spaces to break at.
    @Test func textInAnotherScriptIsWrappedWithinTheScreen() throws {
        let stage = try Stage()
        let name = String(repeating: "診療記録", count: 20)
        _ = try stage.daemon("--config", stage.write(name, "nonsense"))
        try until("the message") { try showsInk(stage) && !stage.x.windows(titled: "xlull message").isEmpty }
        let place = try stage.x.place(of: stage.x.windows(titled: "xlull message")[0])
        #expect(place.left >= 0)
        #expect(place.left + place.width <= 800)
    }
}
