import IdleCore

extension Status {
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
        return object
    }

    func text(pid: Int) -> String {
        func seconds(_ duration: Duration) -> String {
            duration < .seconds(1) ? "0s" : Duration.seconds(duration.components.seconds).text
        }
        var rows = [
            (
                "state",
                state.rawValue + (state != .locked ? "" : isConfirmed ? " (confirmed)" : " (no lock screen seen)")
            ),
            ("enabled", isEnabled ? "yes" : "no" + (disabledFor.map { ", for another \(seconds($0))" } ?? "")),
            ("idle", seconds(idle)),
            ("timeout", timeout.text + (remaining.map { ", in \(seconds($0))" } ?? "")),
        ]
        rows += inhibitors.map { ("inhibitor", "\($0.name): \($0.reason) (\($0.source.rawValue))") }
        if !cleared.isEmpty { rows.append(("cleared", cleared.map { $0.hex }.joined(separator: " "))) }
        if let lockError { rows.append(("failure", lockError)) }
        rows += problems.map { ("problem", $0) } + [("pid", "\(pid)")]
        return rows.map { ($0.0 + ":").padded(to: 11) + $0.1.printable }.joined(separator: "\n")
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
