/// The programs that play or record, as `pactl` lists them for PulseAudio and for PipeWire.
struct SoundStreams {
    /// One of the entries that begin with a line like `Sink Input #7`.
    private struct Stream {
        let isRecording: Bool
        /// Its fields, and its properties without their quotes.
        var values: [String: String] = [:]

        var names: [String] { ["application.name", "application.process.binary"].compactMap { values[$0] } }

        /// A loopback, an effect or a sink that feeds another runs in silence too.
        var isServersOwn: Bool {
            values["Client"] == "n/a" || values["node.virtual"] == "true" || values["node.link-group"] != nil
        }

        /// speech-dispatcher, which browsers start, keeps its streams running while it says nothing.
        var isSpeechServers: Bool { names.contains { $0.hasPrefix("speech-dispatcher") } }

        var isLevelMeter: Bool {
            values["Resample method"] == "peaks" || values["resample.peaks"] == "true"
                || values["stream.monitor"] == "true"
        }

        /// The browser calls itself by one name on the bus and by a longer or shorter one here.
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
            // What records a sink's monitor hears only other streams, which count for themselves.
            let hearsMonitor = stream.values["Source"].map(monitors.contains) ?? false
            let maySilentlyRun = stream.isServersOwn || stream.isSpeechServers || stream.isLevelMeter || hearsMonitor
            return stream.values["Corked"] == "no" && !maySilentlyRun
        }
    }

    /// A field has one tab before it, and a property two.
    private static func entry(in line: String) -> (key: String, value: String)? {
        guard line.hasPrefix("\t") else { return nil }
        let isProperty = line.hasPrefix("\t\t")
        guard let (key, text) = line.splitOnce(at: isProperty ? "=" : ":") else { return nil }
        let value = isProperty ? String(text.trimmed.unicodeScalars.dropFirst().dropLast()) : text.trimmed
        return value.isEmpty ? nil : (key.trimmed, value)
    }

    /// For `not-when-audio`.
    var inhibitors: [Inhibitor] {
        running.prefix(Self.mostStreams).map { stream in
            let name = (stream.names.first ?? Inhibitor.unknownName).clipped(to: Inhibitor.textLimit)
            return Inhibitor(source: .audio, name: name, reason: stream.isRecording ? "records sound" : "plays sound")
        }.withoutRepeats
    }

    /// A browser tells of a call with no picture just as it does of music. But it records too.
    func calls(among programs: [String]) -> [Inhibitor] {
        let callers = programs.filter { browser in running.contains { $0.isRecording && $0.belongs(to: browser) } }
        return callers.map { Inhibitor(source: .audio, name: $0, reason: "is in a call") }.withoutRepeats
    }
}
