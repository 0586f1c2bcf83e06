import IdleCore

extension Configuration {
    /// Returns what `--windows` prints: a table, or one JSON array. Neither form includes the title of a sealed window.
    package func listing(of windows: [WindowInfo], sealed: Set<WindowID>, format: OutputFormat) -> String {
        guard format == .text else {
            return "[" + windows.map { json(of: $0, isSealed: sealed.contains($0.id)).text }.joined(separator: ",")
                + "]"
        }
        var rows = [["ID", "CLASS", "INSTANCE", "PID", "RULE", "TITLE"]]
        for window in windows {
            let pid = window.pid.map { "\($0)" } ?? ""
            let cells = [
                window.id.hex, window.className, window.instance, pid, rules(for: window).first?.name ?? "",
                sealed.contains(window.id) ? "(sealed)" : window.title,
            ]
            rows.append(cells.map { $0.isEmpty ? "-" : $0.clipped(to: 120).printable })
        }
        // The title comes last, and needs no padding.
        let widths = rows[0].indices.dropLast().map { column in rows.reduce(0) { max($0, $1[column].count) } + 2 }
        return rows.map { row in zip(row, widths + [0]).map { $0.padded(to: $1) }.joined() }.joined(separator: "\n")
    }

    private func json(of window: WindowInfo, isSealed: Bool) -> JSONObject {
        var object = JSONObject()
        object.add("id", Int(window.id))
        object.add("class", window.className)
        object.add("instance", window.instance)
        object.add("pid", window.pid)
        object.add("title", isSealed ? "" : window.title)
        object.add("rule", rules(for: window).first?.name)
        object.add("sealed", isSealed)
        return object
    }
}
