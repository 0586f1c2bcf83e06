import IdleCore

/// Where the settings come from.
package struct Sources: Equatable, Sendable {
    package static let systemPolicy: String = "/etc/xlull/policy.conf"

    var flags: [Assignment] = []
    /// The lock command given after `--`.
    var program: [String] = []
    var configPath: String?
    var policyPaths: [String] = []
    /// The settings from the partner's command line. They are applied before the layers that `--set` adds.
    var partner: Layer?
    /// The layers that `--set` has added, from the oldest to the newest.
    var layers: [Layer] = []

    /// The flags and the lock program, as command-line arguments that parse back to the same values.
    var words: [String] {
        let settings = flags.flatMap {
            $0.words.count == 1 ? ["--\($0.key)=\($0.words[0])"] : ["--\($0.key)"] + $0.words
        }
        return settings + (program.isEmpty ? [] : ["--"] + program)
    }

    /// Reads the files, and then applies the flags, the layers and the policies. Throws only for a mistake in the
    /// flags. A mistake in a file is listed in the result's `problems`, and the rest of that file is in force.
    package func load(from environment: some SettingsEnvironment) throws(UsageError) -> Resolved {
        try load(from: environment, isLimited: true)
    }

    /// Loads the settings. If `isLimited` is false, no policy or other limit is applied, so the result is what the user
    /// asks for, whether or not that is allowed.
    func load(from environment: some SettingsEnvironment, isLimited: Bool) throws(UsageError) -> Resolved {
        let policies = policies(in: environment)
        var builder = usersSettings(in: environment, isLimited: isLimited)
        // A warning longer than the timeout is normally an error. If the timeout comes from a policy, or a layer has
        // set either value, `fitWarning` shortens the warning instead.
        let isTimeoutPolicys = builder.origin(ofSetting: "timeout") == nil && policies.contains { $0.timeout != nil }
        let isLayered = ["warn", "timeout"].contains { builder.origin(ofSetting: $0) == .layer }
        if !isTimeoutPolicys, !(isLimited && isLayered) { builder.checkWarning() }
        if let problem = builder.problems.first(where: { $0.origin == .flag }) { throw UsageError(problem.text) }
        builder.findLockers()
        for policy in isLimited ? policies : [] { builder.impose(policy) }
        builder.chooseDefaultLocker()
        if isLimited { builder.fitWarning() }
        return Resolved(builder)
    }

    private func usersSettings(in environment: some SettingsEnvironment, isLimited: Bool) -> ConfigurationBuilder {
        var builder = ConfigurationBuilder(environment: environment)
        for path in configPaths(in: environment) {
            guard let file = Document(path: path, isRequired: configPath != nil, environment: environment) else {
                continue
            }
            builder.apply(file)
        }
        builder.apply(Document(assignments: flags))
        builder.apply(program: program, from: .flag)
        for layer in [partner].compactMap({ $0 }) + layers {
            // A user who sets a timeout with `--set`, say for a talk, wants it to apply on battery too.
            if layer != partner, layer.assignments.contains(where: { $0.key == "timeout" }) {
                builder.fields.configuration.batteryTimeout = nil
            }
            for assignment in layer.assignments {
                builder.apply(assignment, asCeiling: isLimited && assignment.isOfSetting(with: .refusesRequest))
            }
            builder.apply(program: layer.program, from: .layer)
        }
        builder.finishRules()
        builder.noteSourceOfRefusals()
        return builder
    }

    /// Returns the policies in the order in which to apply them. The system's policy comes last, so that a policy of
    /// the user's own making cannot loosen it. For the same reason the first `--policy` flag is applied after the later
    /// ones: a wrapper script may append the user's flags to its own.
    func policies(in environment: some SettingsEnvironment) -> [PolicyFile] {
        let ownPaths = policyPaths.reversed().map { $0.expandingHome(environment.variable("HOME")) }
        return (ownPaths + [Self.systemPolicy]).compactMap { path in
            let isSystem = path == Self.systemPolicy
            let file = Document(path: path, isRequired: !isSystem, mustBeRoots: isSystem, environment: environment)
            return file.map { PolicyFile($0, path: path, environment: environment) }
        }
    }

    /// Returns the paths of the configuration files in the order of reading. A later file overrides an earlier one.
    func configPaths(in environment: some SettingsEnvironment) -> [String] {
        func absolutePaths(in variable: String) -> [String] {
            (environment.variable(variable) ?? "").fields(separatedBy: ":").filter { $0.hasScalarPrefix("/") }
        }
        let home = environment.variable("HOME")
        if let configPath { return [configPath.expandingHome(home)] }
        var folders = Array(absolutePaths(in: "XDG_CONFIG_DIRS").reversed())
        if folders.isEmpty { folders = ["/etc/xdg"] }
        if let own = absolutePaths(in: "XDG_CONFIG_HOME").first ?? home.map({ $0 + "/.config" }) { folders.append(own) }
        return folders.map { $0 + "/xlull/xlull.conf" }
    }
}
