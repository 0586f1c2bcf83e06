import IdleCore

extension Status {
    /// The most bytes that are shown of a recent event. An event with a policy's settings would fill the screen.
    private static let longestEvent = 160

    func json(pid: Int) -> JSONObject {
        var object = JSONObject()
        object.add("state", state.rawValue)
        object.add("enabled", isEnabled)
        object.add("idle_ms", idle)
        object.add("remaining_ms", remaining)
        object.add("timeout_ms", timeout)
        object.add("confirmed", isConfirmed)
        object.add("inhibitors", elements: inhibitors.map { $0.json.text })
        object.add("cleared", elements: cleared.map { "\($0)" })
        object.add("pid", pid)
        object.add("disabled_ms", disabledFor)
        object.add("lock_error", lockError)
        object.add("problems", elements: problems.map { $0.jsonQuoted })
        object.add("sealed", elements: sealed.map { $0.jsonQuoted })
        return object
    }

    func text(pid: Int, recent: [Record], at now: Timestamp) -> String {
        var rows: [(label: String, value: String)] = [
            ("state", stateText),
            ("enabled", enabledText),
            ("idle", idle.wholeSecondsText),
            ("timeout", (timeout?.text ?? "off") + (remaining.map { ", in \($0.wholeSecondsText)" } ?? "")),
        ]
        rows += inhibitors.map { ("inhibitor", "\($0.name): \($0.reason) (\($0.source.rawValue))") }
        if !cleared.isEmpty { rows.append(("cleared", cleared.map { $0.hex }.joined(separator: " "))) }
        rows += sealed.map { ("sealed", $0) }
        if let lockError { rows.append(("failure", lockError)) }
        rows += problems.map { ("problem", $0) }
        rows.append(("pid", "\(pid)"))
        for record in recent {
            let age = Duration.milliseconds(now.millisecondsSince1970 - record.time.millisecondsSince1970)
            rows.append(("recent", "\(age.wholeSecondsText) ago, \(record.summary.clipped(to: Self.longestEvent))"))
        }
        return rows.map { ($0.label + ":").padded(to: 11) + $0.value.printable }.joined(separator: "\n")
    }

    private var stateText: String {
        if state == .active { return isEnabled ? "active" : "disabled" }
        let proof = isConfirmed ? " (confirmed)" : " (no lock screen seen)"
        return state.rawValue + (state == .locked ? proof : "") + (isEnabled ? "" : ", and disabled")
    }

    private var enabledText: String {
        if isEnabled { return "yes" }
        return disabledFor.map { "no, for another \($0.wholeSecondsText)" } ?? "no"
    }
}

extension Duration {
    package var wholeSecondsText: String {
        self < .seconds(1) ? "0s" : Duration.seconds(components.seconds).text
    }
}

extension Inhibitor {
    var json: JSONObject {
        var object = JSONObject()
        object.add("source", source.rawValue)
        object.add("name", name)
        object.add("reason", reason)
        return object
    }
}
