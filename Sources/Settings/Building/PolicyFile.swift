import IdleCore

/// A parsed policy file. It is read on its own, so that nothing the user wrote can affect its rules.
struct PolicyFile {
    let path: String
    /// The settings that result from applying only this policy to the defaults.
    let alone: ConfigurationBuilder
    /// The policy's top-level assignments that are in force. A policy with a mistake loses some of them.
    private let assignments: [Assignment]
    private let names: Set<String>
    /// The policy's timeout, or nil if it sets none.
    let timeout: Duration?
    /// The assignments that are in force and the sections, as keys and values.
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
            // A broken policy loses its faulty lines and any line that could loosen it, and gets a timeout no longer
            // than the default.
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

    /// The longest timeout that the policy allows, or nil if it does not require an idle lock. A policy with only a
    /// `battery-timeout` leaves the timeout on mains to the user, but closes the same loopholes as a `timeout`.
    var longestTimeout: Duration? {
        timeout ?? alone.fields.configuration.batteryTimeout.map { _ in .longestSetting }
    }

    /// True if `locker = none` must be ignored, because the policy needs a lock. The policy's own `locker = none` is
    /// honoured, unless the policy has a mistake.
    var overrulesNoLocker: Bool {
        let own = alone.fields.configuration
        let demands = [
            longestTimeout != nil, own.lockOnSwitch, own.rules.contains(where: \.seals), own.requireLock,
            own.failClosed,
            own.logoffAfter != nil, names("on-sleep") && own.onSleep == .lock,
        ]
        return demands.contains(true) && !(own.neverLocks && alone.problems.isEmpty)
    }

    /// The assignments to apply over the user's settings, in order. The policy's rules and steps are not among them.
    var overrides: [Assignment] {
        let replaced = Setting.all.filter { $0.has(.replacedByPolicy) && names($0.name) }
        let clearings = replaced.map { unwritten($0, "") }
        return clearings + assignments.filter { !$0.isOfSetting(with: .partOfSection) } + implied
    }

    /// Assignments for settings that the policy does not name, but with which a user could get round it.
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
