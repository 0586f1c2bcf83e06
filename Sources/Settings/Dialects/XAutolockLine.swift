import IdleCore

/// The settings that an xautolock command line asks for, in xlull's terms, with notices of where xlull behaves
/// differently.
struct XAutolockLine {
    private static let ways: [String] = ["--like=xautolock", "--on-sleep=count", "--keep-notifier", "--repeat-locker"]
    /// The ranges, in minutes, to which xautolock clamps its times.
    private static let limits: [(setting: String, flag: String, minutes: ClosedRange<Int>)] = [
        ("timeout", "-time", 1...60), ("kill-time", "-killtime", 10...120),
    ]

    /// The values that were given, keyed by the name of xlull's setting.
    var values: [String: String] = [:]
    var flags: [String] = []
    var remarks: [String] = []

    mutating func lay(over resources: XAutolockLine) {
        values.merge(resources.values) { given, _ in given }
        flags = resources.flags + flags
        remarks = resources.remarks + remarks
    }

    var arguments: [String] { Self.ways + assignments.map { "--\($0.key)=\($0.words[0])" } + flags }

    func firstProblem(on machine: any SettingsEnvironment) -> String? {
        var builder = ConfigurationBuilder(environment: machine)
        builder.apply(Document(assignments: assignments))
        return builder.problems.first?.text
    }

    private var assignments: [Assignment] {
        var values = values
        // xautolock accepts zero and empty values that xlull's own flags would refuse, so they are replaced.
        for limit in Self.limits where duration(limit.setting) == .zero {
            values[limit.setting] = "\(limit.minutes.lowerBound)m"
        }
        if values["corner-size"] == "0" { values["corner-size"] = "1" }
        if values["locker"]?.trimmed == "" { values["locker"] = "true" }
        // A command that suspends becomes the `timeout-locker`, so that a request to lock still runs a real locker.
        if locker.namesSleep { values["timeout-locker"] = values.removeValue(forKey: "locker") }
        return values.sorted { $0.key < $1.key }.map { Assignment(key: $0.key, words: [$0.value]) }
    }

    private func duration(_ setting: String) -> Duration? {
        values[setting].flatMap { try? Duration(parsing: $0) }
    }

    private var locker: Command { .shell(values["locker"] ?? "") }

    // MARK: What differs

    var notices: [String] {
        remarks + timeNotices + commandNotices + warningNotices
            + ["unlike under xautolock, a film or a call holds the lock off, up to --max-inhibit"]
    }

    private var timeNotices: [String] {
        let beyondLimits = Self.limits.compactMap { limit -> String? in
            guard let time = duration(limit.setting), time > .zero else { return nil }
            let kept = min(max(time, .seconds(limit.minutes.lowerBound * 60)), .seconds(limit.minutes.upperBound * 60))
            return kept == time ? nil : "\(limit.flag) is \(time.text), where xautolock would make it \(kept.text)"
        }
        let hasNoKiller = values["kill-time"] != nil && values["killer"] == nil
        let hasHoldingCorner = values["corners"]?.contains("-") == true
        return beyondLimits + (hasNoKiller ? ["-killtime has no effect without -killer"] : [])
            + (hasHoldingCorner ? ["a - corner holds the lock off only up to --max-inhibit"] : [])
    }

    private var commandNotices: [String] {
        var notices: [String] = []
        if locker.namesSleep {
            notices.append("-locker is no locker, so -locknow and other requests to lock run a real one")
        }
        // xautolock puts `exec` before a command that has no semicolon.
        let isCutShort = Glob("*[&|][&|]*").matches(values["locker"] ?? "") && values["locker"]?.contains(";") == false
        if isCutShort { notices.append("all of -locker runs, where xautolock stops at its first && or ||") }
        let forks = locker.names.first == "i3lock" && !locker.names.contains { $0 == "-n" || $0 == "--nofork" }
        if forks, values["killer"] != nil {
            notices.append("-killer runs, where xautolock loses sight of a locker that forks and never runs it")
        }
        return notices
    }

    private var warningNotices: [String] {
        guard let warn = duration("warn"), warn > .zero else { return [] }
        let isCutForCorner = values["corners"]?.contains("+") == true && warn > duration("corner-delay") ?? .seconds(5)
        return (values["notifier"] == nil ? ["the warning is a banner, and not the bell"] : [])
            + (isCutForCorner ? ["-notify stays as it is, where xautolock cuts it to the delay of a + corner"] : [])
    }
}
