import IdleCore

/// An event in the form that `--watch` clients and the audit log receive.
package struct Record: Sendable {
    var event: String
    var time: Timestamp
    package var details: JSONObject

    /// Returns the record as one line of text or JSON, including the newline.
    package func line(_ format: OutputFormat) -> String {
        (format == .json ? json.text : "\(time.text) \(summary)") + "\n"
    }

    /// The event's name, followed by those of its details that have a value.
    var summary: String {
        let shown = details.fields.filter { !["null", "[]", "\"\""].contains($0.value) }
        return ([event] + shown.map { "\($0.key)=\($0.value)" }).joined(separator: " ")
    }

    var json: JSONObject {
        var object = JSONObject()
        object.add("event", event)
        object.add("time", time.text)
        object.append(details)
        return object
    }

    /// Adds the fields that only the audit log has.
    package mutating func sign(host: String, user: String, display: String) {
        details.add("user", user)
        details.add("display", display)
        details.add("host", host)
    }
}

extension Record {
    /// Makes the record for a notice. `describe` returns the fields that identify a client. `idleness` is called only
    /// for the events that report idle time.
    package init(_ notice: Notice, at time: Timestamp, idleness: () -> Idleness, describe: (Client) -> JSONObject) {
        self.init(event: Self.name(of: notice), time: time, details: JSONObject())
        switch notice {
        case .started(let timeout, let policy, let problems, let isSuccessor):
            details.add("timeout_ms", timeout)
            details.add("policy", policy.source.isEmpty ? nil : policy.source)
            details.add("problems", elements: problems.map { $0.jsonQuoted })
            add(settingsOf: policy)
            details.add("version", Release.version)
            details.add("successor", isSuccessor)
        case .warning(let remaining):
            details.add("remaining_ms", remaining)
        case .windowWarning(let windows, let rules, let remaining):
            add(windows, rules: rules)
            details.add("remaining_ms", remaining)
        case .cleared(let windows, let rules, let reason):
            details.add("windows", elements: windows.map { "\($0)" })
            details.add("reason", reason)
            details.add("rules", elements: rules.map { $0.jsonQuoted })
        case .restored(let windows, let rules), .closed(let windows, let rules):
            add(windows, rules: rules)
        case .login(let rules, let succeeded):
            details.add("rules", elements: rules.map { $0.jsonQuoted })
            details.add("succeeded", succeeded)
        case .locking(let reason):
            details.add("reason", reason.rawValue)
        case .locked(let isConfirmed):
            details.add("confirmed", isConfirmed)
        case .unlocked(let wasConfirmed, let cause):
            details.add("confirmed", wasConfirmed)
            details.add("how", cause.rawValue)
        case .lockFailed(let text, let isRetrying):
            details.add("error", text)
            details.add("retrying", isRetrying)
        case .enabled(let client):
            details.add("by", client.map(describe))
        case .disabled(let duration, let client):
            details.add("for_ms", duration)
            details.add("by", client.map(describe))
        case .inhibited(let inhibitor), .uninhibited(let inhibitor):
            details = inhibitor.json
        case .step(let name, let isUndo):
            details.add("name", name)
            details.add("undo", isUndo)
        case .reloaded(let timeout, let policy):
            details.add("timeout_ms", timeout)
            add(settingsOf: policy)
            details.add("policy", policy.source.isEmpty ? nil : policy.source)
        case .set(let change, let timeout):
            details.add("settings", JSONObject(change.settings))
            details.add("for_ms", change.duration)
            details.add("timeout_ms", timeout)
            details.add("by", change.client.map(describe))
        case .refused(let request, let client, let policy):
            details.add("request", request.word)
            details.add("policy", policy)
            details.add("by", describe(client))
        case .stopped(let reason, let client):
            details.add("reason", reason.rawValue)
            details.add("by", client.map(describe))
        case .resume(let slept):
            details.add("slept_ms", slept)
        case .alive(let state, let isEnabled, let timeout, let policy):
            details.add("state", state.rawValue)
            details.add("enabled", isEnabled)
            details.add("timeout_ms", timeout)
            details.add("policy", policy.source.isEmpty ? nil : policy.source)
        case .active, .timeout, .confirmed, .sleep, .logoff, .absence:
            break
        }
        switch notice {
        case .timeout, .cleared, .locking, .locked, .confirmed, .absence, .alive, .stopped:
            let idleness = idleness()
            details.add("idle_ms", idleness.time)
            details.add("limit_ms", idleness.limit)
        default:
            break
        }
    }

    private mutating func add(_ windows: [WindowID], rules: [String]) {
        details.add("windows", elements: windows.map { "\($0)" })
        details.add("rules", elements: rules.map { $0.jsonQuoted })
    }

    private mutating func add(settingsOf policy: Policy) {
        details.add("policy_settings", policy.written.isEmpty ? nil : JSONObject(policy.written))
    }

    private static func name(of notice: Notice) -> String {
        switch notice {
        case .started: "started"
        case .warning: "warning"
        case .active: "active"
        case .timeout: "timeout"
        case .windowWarning: "window-warning"
        case .cleared: "cleared"
        case .restored: "restored"
        case .closed: "closed"
        case .login: "login"
        case .locking: "locking"
        case .locked: "locked"
        case .confirmed: "confirmed"
        case .unlocked: "unlocked"
        case .lockFailed: "lock-failed"
        case .enabled: "enabled"
        case .disabled: "disabled"
        case .sleep: "sleep"
        case .resume: "resume"
        case .inhibited: "inhibited"
        case .uninhibited: "uninhibited"
        case .step: "step"
        case .logoff: "logoff"
        case .reloaded: "reloaded"
        case .set: "set"
        case .refused: "refused"
        case .stopped: "stopped"
        case .absence: "absence"
        case .alive: "alive"
        }
    }
}
