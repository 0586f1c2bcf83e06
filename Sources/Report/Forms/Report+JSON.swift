import Control

extension Report {
    func writeJSON(to output: (String) -> Void) {
        var head = JSONObject()
        head.add("ok", !hasFindings)
        head.add("skipped_lines", skippedLines)
        head.add("notes", elements: notes.map { $0.jsonQuoted })
        output(head.text.dropLast() + #","desks":["#)
        for (index, desk) in desks.enumerated() { output((index == 0 ? "" : ",") + desk.json.text) }
        output("]}\n")
    }
}

extension Desk {
    fileprivate var json: JSONObject {
        var object = JSONObject()
        object.add("host", host)
        object.add("user", user)
        object.add("locks", locks)
        object.add("proven", provenLocks)
        object.add("longest_open_idle_ms", longestOpenIdle)
        object.add("findings", elements: findings.map { $0.json.text })
        return object
    }
}

extension Desk.Finding {
    fileprivate var json: JSONObject {
        var object = JSONObject()
        object.add("kind", kind.rawValue)
        object.add("time", Timestamp(millisecondsSince1970: time).text)
        object.add("text", text)
        return object
    }
}
