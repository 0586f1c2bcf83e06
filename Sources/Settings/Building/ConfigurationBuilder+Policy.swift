import IdleCore

extension ConfigurationBuilder {
    /// Tightens the settings by a policy: its durations are ceilings, its commands and switches are fixed, and its
    /// rules and steps are added. `knownLocker` is the fallback where it leaves the locker to the user.
    mutating func impose(_ policy: PolicyFile, knownLocker: Command?) {
        isReadingSystemPolicy = policy.isSystem
        problems += policy.alone.problems
        for assignment in policy.overrides {
            // Where nobody chose a duration, the policy's is the value as well as the ceiling.
            apply(assignment, asCeiling: origin(ofSetting: assignment.key) != nil)
        }
        if policy.names("window-timeout"), let ceiling = policy.alone.fields.sharedRule.timeout {
            limitRuleTimeouts(to: ceiling)
        }
        addRulesAndSteps(of: policy)
        fields.configuration.policy.source = policy.path
        fields.configuration.policy.written += policy.written

        guard let timeout = policy.timeout else { return }
        fields.configuration.policy.timeout = min(fields.configuration.policy.timeout ?? timeout, timeout)
        if !policy.names("locker"), !policy.names("fallback-locker") {
            fields.configuration.fallbackLocker = knownLocker.map { policy.isSystem ? .system($0.text) : $0 }
            origins[.setting("fallback-locker")] = .policy(policy.path)
        }
    }

    private mutating func limitRuleTimeouts(to ceiling: Duration) {
        for index in fields.configuration.rules.indices {
            let timeout = fields.configuration.rules[index].timeout ?? ceiling
            fields.configuration.rules[index].timeout = min(timeout, ceiling)
        }
    }

    private mutating func addRulesAndSteps(of policy: PolicyFile) {
        var rules = policy.alone.fields.configuration.rules
        for index in rules.indices { rules[index].policy = policy.path }
        // They come first, so that their hooks are the ones that run.
        fields.configuration.rules.insert(contentsOf: rules, at: 0)
        fields.configuration.steps += policy.alone.fields.configuration.steps
        for (subject, origin) in policy.alone.origins {
            if case .section = subject { origins[subject] = origin }
        }
    }
}
