import IdleCore

/// Where the settings come from.
package struct Sources: Equatable, Sendable {
    package static let systemPolicy: String = "/etc/xlull/policy.conf"

    var flags: [Assignment] = []
    /// The lock command given after `--`.
    var program: [String] = []
    var configPath: String?
    var policyPaths: [String] = []
    /// The other line of a pair, under all that `--set` adds.
    var partner: Layer?
    /// From the oldest to the newest.
    var layers: [Layer] = []

    /// The flags and the program, as words that give them again.
    var words: [String] {
        let settings = flags.flatMap {
            $0.words.count == 1 ? ["--\($0.key)=\($0.words[0])"] : ["--\($0.key)"] + $0.words
        }
        return settings + (program.isEmpty ? [] : ["--"] + program)
    }

    /// Reads the files, and lays the flags, the layers and the policies over them. It throws only for a mistake in the
    /// flags; what is wrong in a file is in the result's `problems`, and the rest of the file is in force.
    package func load(from environment: some SettingsEnvironment) throws(UsageError) -> Resolved {
        try load(from: environment, isLimited: true)
    }

    /// Unless `isLimited`, the result is what the user asks for, whether or not it is allowed.
    func load(from environment: some SettingsEnvironment, isLimited: Bool) throws(UsageError) -> Resolved {
        let policies = policies(in: environment)
        var builder = usersSettings(in: environment, isLimited: isLimited)
        // Where the policy gives the timeout, or a layer has come to clash with it, the warning is cut to fit.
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
            // Whoever sets a timeout for a talk means it on battery too.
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

    /// The system's comes last, so that a policy of the user's own making cannot loosen it. For the same reason the
    /// first flag comes after the others: a wrapper may pass the user's flags on behind its own.
    func policies(in environment: some SettingsEnvironment) -> [PolicyFile] {
        let ownPaths = policyPaths.reversed().map { $0.expandingHome(environment.variable("HOME")) }
        return (ownPaths + [Self.systemPolicy]).compactMap { path in
            let isSystem = path == Self.systemPolicy
            let file = Document(path: path, isRequired: !isSystem, mustBeRoots: isSystem, environment: environment)
            return file.map { PolicyFile($0, path: path, environment: environment) }
        }
    }

    /// In the order of reading: a later one wins.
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
