import IdleCore

/// What a daemon sends the other line of its pair whenever it is disabled or enabled.
extension Enablement {
    /// With its newline.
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
