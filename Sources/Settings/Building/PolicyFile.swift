import IdleCore

/// What a policy asks for. It is read alone, so that nothing the user wrote can reach its rules.
struct PolicyFile {
    let path: String
    /// The settings with nothing but the policy in them.
    let alone: ConfigurationBuilder
    /// The lines that count.
    private let assignments: [Assignment]
    private let names: Set<String>
    /// Nil if it sets none.
    let timeout: Duration?
    /// The lines that count, and the sections.
    let written: [WrittenSetting]

    init(_ document: Document, path: String, environment: any SettingsEnvironment) {
        var alone = ConfigurationBuilder(environment: environment, isReadingPolicy: true)
        alone.apply(document)
        alone.finishRules()
        if alone.fields.configuration.followsServer || !alone.fields.configuration.hasTimeout {
            let text = "a policy's timeout cannot be \(alone.fields.configuration.timeoutText)"
            alone.problems.append(Problem(origin: alone.origin(ofSetting: "timeout"), text: text))
        }
        var assignments = document.assignments
        var timeout = alone.fields.configuration.timeout
        if !alone.problems.isEmpty {
            // What is left of a broken policy: no line that loosens, and a timeout no longer than the default.
            let faulty = Set(alone.problems.compactMap { $0.origin })
            assignments.removeAll { faulty.contains($0.origin) || $0.isOfSetting(with: .canLoosen) }
            timeout = min(timeout, Configuration().timeout)
            assignments.append(Assignment(key: "timeout", words: [timeout.text], origin: .policy(path)))
        }
        self.path = path
        self.alone = alone
        self.assignments = assignments
        self.names = Set(assignments.map { $0.key })
        self.timeout = names.contains("timeout") ? timeout : nil
        written = Document(assignments: assignments, sections: document.sections).written
    }

    func names(_ setting: String) -> Bool {
        names.contains(setting)
    }

    /// Nil if it demands no lock of an idle desk. A timeout for the battery alone leaves the other to the user, and
    /// closes the same ways round it.
    var longestTimeout: Duration? {
        timeout ?? alone.fields.configuration.batteryTimeout.map { _ in .longestSetting }
    }

    /// True if `locker = none` would undo it. Its own counts, unless it has a mistake.
    var overrulesNoLocker: Bool {
        let own = alone.fields.configuration
        let demands = [
            longestTimeout != nil, own.lockOnSwitch, own.rules.contains(where: \.seals), own.requireLock,
            own.failClosed,
            own.logoffAfter != nil, names("on-sleep") && own.onSleep == .lock,
        ]
        return demands.contains(true) && !(own.neverLocks && alone.problems.isEmpty)
    }

    /// What it lays over the user's settings, in order. Its rules and steps are not among them.
    var overrides: [Assignment] {
        let replaced = Setting.all.filter { $0.has(.replacedByPolicy) && names($0.name) }
        let clearings = replaced.map { unwritten($0, "") }
        return clearings + assignments.filter { !$0.isOfSetting(with: .partOfSection) } + implied
    }

    /// The ways round a policy that it closes without naming them.
    private var implied: [Assignment] {
        let promises = longestTimeout == nil ? names : names.union(["timeout"])
        return Setting.all.filter { !names($0.name) }.compactMap { setting in
            setting.weakens.value(underPolicyNaming: promises).map { unwritten(setting, $0) }
        }
    }

    private func unwritten(_ setting: Setting, _ text: String) -> Assignment {
        Assignment(key: setting.name, words: [text], origin: .policy(path))
    }
}
