import IdleCore

/// The flags of xautolock.
enum XAutolock {
    private enum Meaning {
        /// A setting, and the unit of its number if it has one.
        case setting(String, unit: String = "")
        case flags([String])
        case request(Request)
        case nothing(takesValue: Bool, why: String)

        var takesValue: Bool {
            switch self {
            case .setting, .nothing(takesValue: true, _): true
            case .flags, .request, .nothing: false
            }
        }

        var takesCommand: Bool {
            if case .setting(let name, _) = self { Flag.named(name)?.takesCommand == true } else { false }
        }
    }

    private typealias Option = (name: String, meaning: Meaning)
    /// A flag with the command that it was given.
    private typealias CommandOption = (name: String, command: String)

    /// The shortest abbreviation of a flag, counting its dash. A single letter is a flag of some other program.
    private static let shortestAbbreviation: Int = 3
    /// The shortest word, counting its dash, that is taken for a misspelt flag after a command. A shorter word is more
    /// likely one of that command's own flags.
    private static let shortestMisspelling: Int = 5

    private static let options: [Option] = [
        ("-time", .setting("timeout", unit: "m")),
        ("-locker", .setting("locker")),
        ("-nowlocker", .setting("now-locker")),
        ("-killtime", .setting("kill-time", unit: "m")),
        ("-killer", .setting("killer")),
        ("-notify", .setting("warn", unit: "s")),
        ("-notifier", .setting("notifier")),
        ("-corners", .setting("corners")),
        ("-cornerdelay", .setting("corner-delay", unit: "s")),
        ("-cornersize", .setting("corner-size")),
        ("-secure", .flags(["--allow-disable=no", "--allow-exit=no"])),
        ("-detectsleep", .flags(["--on-sleep=restart"])),
        // xlull never closes its output.
        ("-noclose", .flags([])),
        ("-nocloseout", .flags([])),
        ("-nocloseerr", .flags([])),
        ("-bell", .nothing(takesValue: true, why: "the warning is a banner, or the notifier")),
        ("-cornerredelay", .nothing(takesValue: true, why: "a corner locks again only after the pointer has left it")),
        ("-resetsaver", .nothing(takesValue: false, why: "xlull leaves the server's screensaver alone")),
        ("-disable", .request(.disable(for: nil))),
        ("-enable", .request(.enable)),
        ("-toggle", .request(.toggle)),
        ("-exit", .request(.exitXAutolock)),
        ("-locknow", .request(.lock)),
        ("-unlocknow", .request(.unlock)),
        ("-restart", .request(.reload)),
        ("-help", .flags(["--help"])),
        ("-version", .flags(["--version"])),
    ]

    static func recognises(_ word: String) -> Bool {
        option(for: word) != nil
    }

    /// Like every Xlib program, xautolock takes any abbreviation that fits one flag alone.
    private static func option(for word: String) -> Option? {
        guard word.scalars.count >= shortestAbbreviation else { return nil }
        let fitting = options.filter { $0.name.hasScalarPrefix(word) }
        return fitting.count == 1 ? fitting[0] : fitting.first { $0.name == word }
    }

    /// Translates an xautolock command line. `isUnderLink` is true if xlull was started under the name xautolock.
    static func translate(_ arguments: [String], isUnderLink: Bool, on machine: any SettingsEnvironment)
        throws(UsageError) -> Dialect.Translation
    {
        var own = Dialect.Translation()
        var line = XAutolockLine()
        var request: Request?
        var words = arguments[...]
        var commandBefore: CommandOption?
        while let word = words.popFirst() {
            if own.passOwnFlag(word, from: &words) { continue }
            guard let option = option(for: word) else {
                throw error(forUnknown: word, followedBy: words, after: commandBefore)
            }
            let value = option.meaning.takesValue ? words.popFirst() : ""
            guard let value else { throw UsageError("\(option.name) needs a value") }
            if case .request(let named) = option.meaning { request = request ?? named }
            take(option, value, into: &line)
            commandBefore = option.meaning.takesCommand ? (option.name, value) : nil
        }
        if let request { return translate(request, isChecked: own.arguments.contains("--check"), isUnderLink) }
        // A request takes no settings, so it must not get xautolock's defaults.
        let meaning = arguments.first.flatMap(Flag.spelled)?.meaning
        if meaning == .request || meaning == .set || meaning == .pick {
            return Dialect.Translation(arguments: arguments)
        }
        line.lay(over: resources(on: machine))
        return Dialect.Translation(arguments: line.arguments + own.arguments, notices: line.notices)
    }

    private static func take(_ option: Option, _ value: String, into line: inout XAutolockLine) {
        switch option.meaning {
        case .setting(let name, let unit):
            let isNumber = value.scalars.allSatisfy { $0.isASCIIDigit || $0 == "." }
            line.values[name] = value + (isNumber ? unit : "")
        case .flags(let flags): line.flags += flags
        case .nothing(_, let why): line.remarks.append("\(option.name) has no effect: \(why)")
        case .request: break
        }
    }

    private static func translate(_ request: Request, isChecked: Bool, _ isUnderLink: Bool) -> Dialect.Translation {
        // xdg-screensaver runs `xautolock -unlocknow` to ask for the status, whichever program has that name.
        let isQuestion = request == .unlock && isUnderLink
        let notices = isQuestion ? ["under the name xautolock, -unlocknow unlocks nothing; xlull --unlock does"] : []
        let description =
            "# This line is a request, and has no settings: xlull --\(isQuestion ? "status" : request.word)"
        let action: Invocation.Action = isChecked ? .print(description) : isQuestion ? .findDaemon : .request(request)
        return Dialect.Translation(notices: notices, action: action)
    }

    /// Reads xautolock's X resources. A resource with an invalid value is skipped, as it is by xautolock.
    private static func resources(on machine: any SettingsEnvironment) -> XAutolockLine {
        var line = XAutolockLine()
        for option in options where !["-help", "-version"].contains(option.name) {
            let name = String(option.name.dropFirst())
            let found = machine.resource(name, of: "xautolock") ?? machine.resource(name, of: "Xautolock")
            guard let value = found?.trimmed else { continue }
            var changed = line
            take(option, value, into: &changed)
            let isTurnedOff = !option.meaning.takesValue && ["false", "no", "off", "0"].contains(value.lowercased())
            if let problem = changed.firstProblem(on: machine) {
                line.remarks.append("the X resource Xautolock.\(name) is passed over: \(problem)")
            } else if !isTurnedOff {
                line = changed
            }
        }
        return line
    }

    private static func error(
        forUnknown word: String, followedBy rest: ArraySlice<String>, after commandBefore: CommandOption?
    ) -> UsageError {
        let names = options.map { $0.name }
        guard let commandBefore, !isMisspelling(word, among: names) else {
            return UsageError(unknown: "flag", word, among: names)
        }
        let others = Array(rest.prefix { !names.contains($0) })
        return UsageError(stray: word, followedBy: others, after: commandBefore.name, command: commandBefore.command)
    }

    private static func isMisspelling(_ word: String, among names: [String]) -> Bool {
        let hasOneDash = word.hasScalarPrefix("-") && !word.hasScalarPrefix("--")
        guard hasOneDash, word.scalars.count >= shortestMisspelling else { return false }
        return Spelling.nearest(to: word, in: names) != nil
    }
}
