import IdleCore

extension ConfigurationBuilder {
    /// Tightens the settings by a policy: its durations are ceilings, its commands and switches are fixed, and its
    /// rules and steps are added.
    mutating func impose(_ policy: PolicyFile) {
        isReadingPolicy = true
        problems += policy.alone.problems
        if policy.alone.fields.configuration.batteryTimeout != nil { spellOutBatteryTimeout() }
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

        if let timeout = policy.longestTimeout {
            fields.configuration.policy.timeout = min(fields.configuration.policy.timeout ?? timeout, timeout)
        }
        if let ceiling = fields.configuration.policy.timeout, fields.configuration.batteryTimeout ?? .zero > ceiling {
            fields.configuration.batteryTimeout = ceiling
            origins[.setting("battery-timeout")] = .policy(policy.path)
        }
        let demandsLocks = policy.longestTimeout != nil || policy.alone.fields.configuration.lockOnSwitch
        if fields.configuration.neverLocks, policy.overrulesNoLocker {
            fields.configuration.neverLocks = false
            origins[.setting("locker")] = .policy(policy.path)
        }
        if demandsLocks, !policy.names("locker"), !policy.names("fallback-locker") {
            fields.configuration.fallbackLocker =
                plainLockerOfPolicy ?? fields.configuration.desktopLocker.map { _ in .desktop }
            origins[.setting("fallback-locker")] = .policy(policy.path)
        }
    }

    /// Copies the user's timeout to `battery-timeout` if they have not set that. Their timeout then applies on battery
    /// too, and a policy's `battery-timeout` ceiling must not lengthen it.
    private mutating func spellOutBatteryTimeout() {
        let own = fields.configuration
        guard own.batteryTimeout == nil, own.hasTimeout, !own.followsServer, let origin = origin(ofSetting: "timeout")
        else { return }
        fields.configuration.batteryTimeout = own.timeout
        origins[.setting("battery-timeout")] = origin
    }

    /// The first well-known locker on the system's `PATH`. The user's `PATH` is consulted only if the system's has no
    /// such locker.
    private var plainLockerOfPolicy: LockMethod? {
        let folders = Command.systemPath.fields(separatedBy: ":")
        let installed = LockerCatalog.commands.first { words in
            folders.contains { environment.isInstalled("\($0)/\(words[0])") }
        }
        return (installed.map(Command.program) ?? fields.configuration.plainLocker).map { .command(.system($0.text)) }
    }

    private mutating func limitRuleTimeouts(to ceiling: Duration) {
        for index in fields.configuration.rules.indices {
            let timeout = fields.configuration.rules[index].timeout ?? ceiling
            fields.configuration.rules[index].timeout = min(timeout, ceiling)
        }
    }

    private mutating func addRulesAndSteps(of policy: PolicyFile) {
        var rules = policy.alone.fields.configuration.rules
        let own = policy.alone.fields.configuration
        let lockers = [
            own.locker ?? .desktop, plainLockerOfPolicy, own.fallbackLocker, own.nowLocker,
            own.timeoutLocker.map { .command($0) },
        ]
        for index in rules.indices {
            rules[index].policy = policy.path
            guard rules[index].seals else { continue }
            rules[index].lockers = lockers.compactMap { $0 }
            let namesDisabling = policy.names("allow-disable") || policy.names("max-disable")
            rules[index].outlastsDisabling = !(namesDisabling && own.policy.allowDisable)
            rules[index].forbidsExit = !(policy.names("allow-exit") && own.policy.allowExit)
        }
        // The policy's rules come first, so that their hooks are the ones that run.
        fields.configuration.rules.insert(contentsOf: rules, at: 0)
        fields.configuration.steps += policy.alone.fields.configuration.steps
        for (subject, origin) in policy.alone.origins {
            if case .section = subject { origins[subject] = origin }
        }
    }
}
