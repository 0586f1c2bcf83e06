/// The programs that play or record, as `pactl` lists them for PulseAudio and for PipeWire.
struct SoundStreams {
    /// One of the entries that begin with a line like `Sink Input #7`.
    private struct Stream {
        let isRecording: Bool
        /// The stream's fields and properties. The quotes round a property's value are removed.
        var values: [String: String] = [:]

        var names: [String] { ["application.name", "application.process.binary"].compactMap { values[$0] } }

        /// True if the stream is the sound server's own, such as a loopback, an effect or a sink that feeds another
        /// sink. Such a stream runs even when there is no sound.
        var isServersOwn: Bool {
            values["Client"] == "n/a" || values["node.virtual"] == "true" || values["node.link-group"] != nil
        }

        /// True if the stream is speech-dispatcher's. Browsers start that program, and its streams run even while it is
        /// silent.
        var isSpeechServers: Bool { names.contains { $0.hasPrefix("speech-dispatcher") } }

        var isLevelMeter: Bool {
            values["Resample method"] == "peaks" || values["resample.peaks"] == "true"
                || values["stream.monitor"] == "true"
        }

        /// Returns true if the stream is `program`'s. Prefixes match, because a browser's name on D-Bus may be longer
        /// or shorter than the name that it gives the sound server.
        func belongs(to program: String) -> Bool {
            let program = (program.split(separator: ".").last ?? "").lowercased()
            guard !program.isEmpty else { return false }
            return names.map { $0.lowercased() }.contains { $0.hasPrefix(program) || program.hasPrefix($0) }
        }
    }

    static let listingCommand =
        "export LC_ALL=C; pactl list short sources && pactl list sink-inputs && pactl list source-outputs"

    private static let mostStreams = 64

    private let running: [Stream]

    init(listing: String) {
        var monitors: Set<String> = []
        var streams: [Stream] = []
        for line in listing.unicodeScalars.split(separator: "\n").map(String.init) {
            if line.hasPrefix("Sink Input #") || line.hasPrefix("Source Output #") {
                streams.append(Stream(isRecording: line.hasPrefix("Source")))
            } else if streams.isEmpty {
                let columns = line.split(separator: "\t")
                if columns.count > 1, columns[1].hasSuffix(".monitor") { monitors.insert(String(columns[0])) }
            } else if let (key, value) = Self.entry(in: line) {
                streams[streams.count - 1].values[key] = value
            }
        }
        running = streams.filter { stream in
            // A stream that records a sink's monitor hears only other streams, and those are counted already.
            let hearsMonitor = stream.values["Source"].map(monitors.contains) ?? false
            let maySilentlyRun = stream.isServersOwn || stream.isSpeechServers || stream.isLevelMeter || hearsMonitor
            return stream.values["Corked"] == "no" && !maySilentlyRun
        }
    }

    /// Parses a `Key: value` field, which is indented by one tab, or a `key = "value"` property, which is indented by
    /// two.
    private static func entry(in line: String) -> (key: String, value: String)? {
        guard line.hasPrefix("\t") else { return nil }
        let isProperty = line.hasPrefix("\t\t")
        guard let (key, text) = line.splitOnce(at: isProperty ? "=" : ":") else { return nil }
        let value = isProperty ? String(text.trimmed.unicodeScalars.dropFirst().dropLast()) : text.trimmed
        return value.isEmpty ? nil : (key.trimmed, value)
    }

    /// The inhibitors for `not-when-audio`: one for each program that plays, and one for each that records.
    var inhibitors: [Inhibitor] {
        running.prefix(Self.mostStreams).map { stream in
            let name = (stream.names.first ?? Inhibitor.unknownName).clipped(to: Inhibitor.textLimit)
            return Inhibitor(source: .audio, name: name, reason: stream.isRecording ? "records sound" : "plays sound")
        }.withoutRepeats
    }

    /// Returns an inhibitor for each of `programs` that is recording. A browser announces a call without video just as
    /// it announces music, but in a call it also records.
    func calls(among programs: [String]) -> [Inhibitor] {
        let callers = programs.filter { browser in running.contains { $0.isRecording && $0.belongs(to: browser) } }
        return callers.map { Inhibitor(source: .audio, name: $0, reason: "is in a call") }.withoutRepeats
    }
}
