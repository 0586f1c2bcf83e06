import IdleCore

extension Draft {
    /// Tightens the settings by a policy: its durations are ceilings, its commands and switches are fixed, and its
    /// rules and steps are added.
    mutating func impose(_ written: Document, path: String, isSystem: Bool, safeLocker: Command?) {
        // The policy is first read alone, so that nothing the user wrote can reach its rules.
        var alone = Draft(home: home)
        (alone.isFromSystem, isFromSystem) = (isSystem, isSystem)
        alone.apply(written)
        alone.finishRules()
        if alone.settings.followsServer {
            alone.problems.append(
                Problem(origin: alone.origin(of: "timeout"), text: "a policy's timeout cannot be xset"))
        }
        problems += alone.problems
        let faulty = alone.problems.compactMap { $0.origin }
        var named = written.assignments.filter { !faulty.contains($0.origin) }
        if !alone.problems.isEmpty { named = Self.strict(named, path: path, timeout: alone.settings.timeout) }

        let table = Setting.all
        if named.contains(where: { $0.key == "not-when" }) { settings.notWhen = [] }
        for assignment in named + implied(by: named, path: path) where !Self.ruleKeys.contains(assignment.key) {
            // Where nobody chose a duration, the policy's is the value as well as the ceiling.
            let isChosen = origin(of: assignment.key) != nil
            apply(assignment, isChosen ? .cap : .set, from: table)
        }
        adopt(alone, named: named, path: path)
        settings.policy.source = path
        guard named.contains(where: { $0.key == "timeout" }) else { return }
        let ceiling =
            alone.problems.isEmpty ? alone.settings.timeout : min(alone.settings.timeout, Configuration().timeout)
        settings.policy.timeout = min(settings.policy.timeout ?? ceiling, ceiling)
        if !named.contains(where: { $0.key == "locker" || $0.key == "fallback-locker" }) {
            settings.fallbackLocker = safeLocker.map { isSystem ? .system($0.text) : $0 }
            note("fallback-locker", from: .policy(path))
        }
    }

    /// Keys that make rules and steps. A policy's belong to its own, and say nothing of the user's.
    static var ruleKeys: [String] { ["protect", "action", "reveal", "on-clear", "on-restore", "step"] }

    /// What is left of a broken policy: no line that loosens, and a timeout no longer than the default.
    private static func strict(_ named: [Assignment], path: String, timeout: Duration) -> [Assignment] {
        let dropped = [
            "timeout", "grace", "max-inhibit", "on-sleep", "start-disabled", "allow-disable", "max-disable",
            "allow-exit",
        ]
        let ceiling = Assignment(
            key: "timeout", words: [min(timeout, Configuration().timeout).text], origin: .policy(path))
        return named.filter { !dropped.contains($0.key) } + [ceiling]
    }

    /// The ways round a policy that it closes without naming them.
    private func implied(by named: [Assignment], path: String) -> [Assignment] {
        func names(_ key: String) -> Bool { named.contains { $0.key == key } }
        var implied: [(key: String, value: String)] = []
        if names("timeout") {
            implied += [("grace", "0"), ("max-inhibit", "0"), ("on-sleep", "lock"), ("allow-exit", "no")]
            if !names("max-disable") { implied.append(("allow-disable", "no")) }
            // The user may choose the locker, so it has to show that it locks.
            if !names("locker") { implied.append(("require-lock", "yes")) }
        }
        if names("timeout") || names("allow-disable") || names("max-disable") {
            implied.append(("start-disabled", "no"))
        }
        if names("locker") { implied += [("now-locker", ""), ("fallback-locker", "")] }
        if names("logoff-after") { implied += [("logoff", ""), ("session", "")] }
        return implied.filter { !names($0.key) }.map {
            Assignment(key: $0.key, words: [$0.value], origin: .policy(path))
        }
    }

    private mutating func adopt(_ policy: Draft, named: [Assignment], path: String) {
        if named.contains(where: { $0.key == "window-timeout" }), let ceiling = policy.plain.timeout {
            for index in settings.rules.indices {
                settings.rules[index].timeout = min(settings.rules[index].timeout ?? ceiling, ceiling)
            }
        }
        // They come first, so that their hooks are the ones that run.
        for var rule in policy.settings.rules.reversed() {
            rule.isFromPolicy = true
            settings.rules.insert(rule, at: 0)
            note("protect \(rule.name)", from: policy.origin(of: "protect \(rule.name)") ?? .policy(path))
        }
        for step in policy.settings.steps {
            settings.steps.append(step)
            note("step \(step.name)", from: policy.origin(of: "step \(step.name)") ?? .policy(path))
        }
    }
}
