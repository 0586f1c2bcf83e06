import Foundation
import Testing

/// Telling a film and a call from music, and a program's sound from the sound server's own.
@Suite(.ownThreads) struct SoundTests {
    @Test(arguments: Stage.SoundServer.allCases)
    func loopbacksAndMetersAreNoSound(server: Stage.SoundServer) throws {
        let stage = try Stage()
        try stage.startSound(server)
        try stage.run("pactl", "load-module", "module-loopback", "source=mic", "sink=out")
        try stage.run("pactl", "load-module", "module-remap-sink", "sink_name=mono", "master=out")
        try stage.startStream(["--record", "--device=out.monitor", "/dev/null"])
        try until("the loopback") { try stage.run("pactl", "list", "sink-inputs").contains("Corked: no") }
        let daemon = try stage.daemon("--timeout", "500ms", "--not-when-audio")
        try daemon.next("locked")
        #expect(daemon.count("inhibited") == 0)
        #expect(!daemon.process.errors.contains("pactl"))
    }

    @Test(arguments: ["firefox", "chromium"])
    func aBrowsersToneDoesNotHoldAndItsCallAndFilmDo(browser: String) throws {
        let stage = try Stage(.openbox)
        try stage.startBus("session")
        try stage.startSound()
        let settings = try stage.write("xlull.conf", "not-when-audio = yes")
        let daemon = try stage.daemon("--config", settings, "--timeout", "1s", "--grace", "1h")
        try stage.awaitSessionService("org.freedesktop.ScreenSaver")
        try openMedia(in: browser, on: stage)
        try awaitInhibitor(of: daemon, on: stage) { $0.source == (browser == "firefox" ? "dbus" : "saver-suspend") }

        try stage.write("xlull.conf", "")
        try stage.run("xlull", "--reload")
        try stage.run("xlull", "--reset")
        try until("the timeout, over the tone") { try daemon.status.state == "grace" }
        #expect(try stage.run("pactl", "list", "sink-inputs").contains("Corked: no"))

        for (key, title, reason) in [("c", "call", "call"), ("f", "film", "video")] {
            try until("the \(title)", limit: 60) {
                keep(for: 0.5) { try? stage.x.tap(key) }
                return try stage.run("wmctrl", "-l").contains(title)
            }
            try awaitInhibitor(of: daemon, on: stage) { $0.reason.lowercased().contains(reason) }
        }
    }

    private func openMedia(in browser: String, on stage: Stage) throws {
        let encode = ["mpv", "--no-config", "--really-quiet", "--length=20"]
        let film = ["av://lavfi:testsrc=size=320x240:rate=2", "--audio-file=av://lavfi:sine", "--ovc=libvpx"]
        try stage.start(encode + ["av://lavfi:sine", "--oac=libvorbis", "--o=\(stage.folder)/tone.ogg"]).wait()
        try stage.start(encode + film + ["--oac=libvorbis", "--o=\(stage.folder)/film.webm"]).wait()
        let page = "file://" + (try stage.write("media.html", contents(of: "\(Stage.fixtures)/media.html")))
        if browser == "firefox" { return try stage.startFirefox(page) }
        try stage.startChromium(["--autoplay-policy=no-user-gesture-required", "--use-fake-ui-for-media-stream", page])
    }

    /// Waits until a wanted inhibitor has postponed the timeout for twice the timeout's length.
    private func awaitInhibitor(
        of daemon: Daemon, on stage: Stage, line: Int = #line, where isWanted: (Record.Inhibitor) -> Bool
    ) throws {
        try until("an inhibitor, among \(daemon.events.compactMap(\.reason).suffix(9))", limit: 90, line: line) {
            try stage.run("xlull", "--reset")
            keep(for: 2)
            let status = try daemon.status
            return status.state == "active" && status.inhibitors?.contains(where: isWanted) == true
        }
    }
}
