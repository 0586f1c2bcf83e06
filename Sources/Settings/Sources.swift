import IdleCore

/// Where the settings come from. It is kept for as long as the daemon runs, for `--reload`.
package struct Sources: Equatable, Sendable {
    package static var systemPolicy: String { "/etc/xlull/policy.conf" }

    var flags: [Assignment] = []
    /// The lock command given after `--`.
    var program: [String] = []
    var configPath: String?
    var policyPath: String?

    /// Reads the files, and lays the flags and the policies over them. It throws only for a mistake in the flags;
    /// what is wrong in a file is in the result's `problems`, and the rest of the file is in force.
    package func load(from host: some SettingsEnvironment) throws(UsageError) -> Resolved {
        var draft = Draft(home: host.variable("HOME"))
        for path in configPaths(host) {
            if let file = Document(path: path, isRequired: configPath != nil, host: host) { draft.apply(file) }
        }
        draft.apply(Document(assignments: flags))
        if !program.isEmpty {
            draft.settings.locker = .program(program)
            draft.note("locker", from: .flag)
        }
        draft.finishRules()
        draft.checkWarning()
        if let mistake = draft.problems.first(where: { $0.origin == .flag }) { throw UsageError(mistake.text) }
        draft.settings.policy.source = ["allow-disable", "allow-exit"].compactMap(draft.origin).first?.source ?? ""

        let installed = KnownLockers.commands.first { host.isInstalled($0[0]) }.map(Command.program)
        // The system's comes last, so that a policy of the user's own making cannot loosen it.
        for path in (policyPath.map { [$0.expandingHome(draft.home)] } ?? []) + [Self.systemPolicy] {
            let isSystem = path == Self.systemPolicy
            guard let file = Document(path: path, isRequired: !isSystem, mustBeRoots: isSystem, host: host) else {
                continue
            }
            draft.impose(file, path: path, isSystem: isSystem, safeLocker: installed)
        }
        draft.settings.locker = draft.settings.locker ?? installed
        // A policy has shortened the timeout under a warning that was valid.
        if draft.settings.warn > draft.settings.timeout { draft.settings.warn = draft.settings.timeout / 2 }
        return Resolved(draft, host: host)
    }

    /// In the order of reading: a later one wins.
    private func configPaths(_ host: some SettingsEnvironment) -> [String] {
        if let configPath { return [configPath.expandingHome(host.variable("HOME"))] }
        func absolute(_ list: String?) -> [String] { (list ?? "").parts(by: ":").filter { $0.starts("/") } }
        let shared = absolute(host.variable("XDG_CONFIG_DIRS"))
        let own = absolute(host.variable("XDG_CONFIG_HOME")).first ?? host.variable("HOME").map { $0 + "/.config" }
        let folders = (shared.isEmpty ? ["/etc/xdg"] : shared.reversed()) + (own.map { [$0] } ?? [])
        return folders.map { $0 + "/xlull/xlull.conf" }
    }
}

extension Draft {
    fileprivate mutating func checkWarning() {
        guard settings.warn > settings.timeout, !settings.followsServer else { return }
        // A file must not stop the daemon, so the flags are blamed only if no file has a part in it.
        let origins = ["warn", "timeout"].compactMap(origin)
        let text = "the warning (\(settings.warn.text)) is longer than the timeout (\(settings.timeout.text))"
        problems.append(Problem(origin: origins.first { $0 != .flag } ?? .flag, text: text))
        settings.warn = .zero
    }
}
