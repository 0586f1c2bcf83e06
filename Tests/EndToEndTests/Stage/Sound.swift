import Foundation

extension Stage {
    enum SoundServer: CaseIterable {
        case pulseAudio, pipeWire
    }

    /// Starts a sound server with a sink named `out`, and a source named `mic` that is not a monitor source.
    func startSound(_ server: SoundServer = .pulseAudio) throws {
        environment["PULSE_SERVER"] = "unix:\(folder)/pulse/native"
        mkdir("\(folder)/pulse", 0o700)
        switch server {
        case .pulseAudio:
            try start(
                "pulseaudio", "-n", "--exit-idle-time=-1", "--realtime=no", "--high-priority=no", "-L",
                "module-native-protocol-unix auth-anonymous=1 socket=\(folder)/pulse/native")
        case .pipeWire:
            if !has("session") { try startBus("session") }
            try start("pipewire")
            try until("PipeWire") { has("pipewire-0") }
            try start("wireplumber")
            try start("pipewire-pulse")
        }
        try until("the sound server") { (try? run("pactl", "info")) != nil }
        try run("pactl", "load-module", "module-null-sink", "sink_name=out")
        if server == .pulseAudio {
            try run("pactl", "load-module", "module-null-source", "source_name=mic")
        } else {
            try run("pactl", "load-module", "module-null-sink", "sink_name=mic", "media.class=Audio/Source/Virtual")
        }
        try until("the microphone") { (try? run("pactl", "set-default-source", "mic")) != nil }
    }

    @discardableResult
    func startStream(_ arguments: [String]) throws -> Child {
        let stream = try start(["pacat", "-v", "--raw"] + arguments)
        try stream.awaitOutput("Connected to device")
        return stream
    }
}
