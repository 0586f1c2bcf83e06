import IdleCore

/// What a command line asks for.
package struct Invocation: Equatable, Sendable {
    package enum Action: Equatable, Sendable {
        case run
        case check
        case report
        case windows
        case pick(for: Duration?)
        /// Report through the exit status whether a daemon is running.
        case findDaemon
        /// Print the text, and exit.
        case print(String)
        case request(Request)
        case inhibit(reason: String, program: [String])
    }

    package internal(set) var action: Action = .run
    package internal(set) var sources: Sources = Sources()
    package internal(set) var format: OutputFormat = .text
    package internal(set) var isVerbose: Bool = false
    package internal(set) var isStrict: Bool = false
    package internal(set) var report: ReportRequest = ReportRequest()
    /// Messages for the user about how xautolock's or xss-lock's flags were interpreted.
    package private(set) var notices: [String] = []

    package var hasSettings: Bool { sources != Sources() }

    /// True if any setting other than `--require-lock` was given. If a daemon is running, `--lock` ignores all the
    /// others.
    package var hasSettingsBesideRequireLock: Bool {
        var others = sources
        others.flags.removeAll { $0.key == "require-lock" }
        return others != Sources()
    }

    package func requiresLock(on machine: any SettingsEnvironment) -> Bool {
        var builder = ConfigurationBuilder(environment: machine)
        builder.apply(Document(assignments: sources.flags))
        return action == .request(.lock) && builder.fields.configuration.requireLock
    }

    /// True for a command line like `xlull -- LOCKER`, which may be a renamed xss-lock line, though no flag shows it.
    package var isBareLockerLine: Bool { sources.imitated.isEmpty && sources.halfOfPair != nil }

    /// The arguments to send in a request to join a running daemon, or nil if this command line cannot be half of a
    /// pair.
    package var wordsToJoinWith: [String]? { sources.halfOfPair.map { _ in sources.words } }

    package var isXAutolocksLine: Bool { sources.halfOfPair == .xautolock }

    init() {}

    /// Parses a command line. `arguments` starts with the program's name, which can select xautolock's or xss-lock's
    /// flags.
    package init(arguments: [String], on machine: any SettingsEnvironment) throws(UsageError) {
        let translation = try Dialect.translate(Array(arguments.dropFirst()), runAs: arguments.first ?? "", on: machine)
        self = try ArgumentParser.parse(translation.arguments)
        action = translation.action ?? action
        notices = translation.notices
    }

    package func noticesOnJoining(daemon pid: Int) -> [String] {
        let joined =
            "this line has joined the daemon (pid \(pid)). xautolock's line runs its command at its time, "
            + "and xss-lock's locks at the time of xset s, before sleep and on request"
        let namesFiles = sources.configPath != nil || !sources.policyPaths.isEmpty
        return [joined] + (namesFiles ? ["only the first line's --config and --policy count"] : [])
    }
}
