import IdleCore

/// The message that a daemon sends its partner whenever the daemon is disabled or enabled.
extension Enablement {
    /// The message as one line, including the newline.
    package var line: String {
        guard case .disabled(let end) = self else { return "enabled\n" }
        return Fields.line(["disabled", end?.word ?? ""])
    }

    package init?(line: String) {
        let fields = Fields.split(line)
        guard fields.first == "disabled", fields.count == 2 else { return nil }
        self = .disabled(until: Int(fields[1]).map { Instant(sinceBoot: .milliseconds($0)) })
    }
}
