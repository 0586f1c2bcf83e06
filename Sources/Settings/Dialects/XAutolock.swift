import IdleCore

/// The flags of xautolock.
enum XAutolock {
    private enum Meaning {
        /// A setting, and the unit of its number if it has one.
        case setting(String, unit: String = "")
        case flags([String])
        case request(String)
        case nothing(takesValue: Bool, why: String)
    }

    private typealias Option = (name: String, meaning: Meaning)
    /// A flag with the command that it was given.
    private typealias CommandOption = (name: String, command: String)

    /// With its dash. One letter is a flag of some other program.
    private static let shortestAbbreviation: Int = 3
    /// With its dash. After a command, a shorter word is more likely one of that command's own flags.
    private static let shortestMisspelling: Int = 5
    /// What xautolock takes for `-killtime` when it is given only a `-killer`.
    private static let defaultKillTime: String = "20m"

    private static let options: [Option] = [
        ("-time", .setting("timeout", unit: "m")),
        ("-locker", .setting("locker")),
        ("-nowlocker", .setting("now-locker")),
        ("-killtime", .setting("logoff-after", unit: "m")),
        ("-killer", .setting("logoff")),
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
        ("-disable", .request("--disable")),
        ("-enable", .request("--enable")),
        ("-toggle", .request("--toggle")),
        ("-exit", .request("--exit")),
        ("-locknow", .request("--lock")),
        ("-unlocknow", .request("--unlock")),
        ("-restart", .request("--reload")),
        ("-help", .request("--help")),
        ("-version", .request("--version")),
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

    static func translate(_ arguments: [String]) throws(UsageError) -> Dialect.Translation {
        var translation = Dialect.Translation(arguments: ["--on-sleep=count", "--keep-notifier"])
        var words = arguments[...]
        var commandBefore: CommandOption?
        while let word = words.popFirst() {
            if translation.passOwnFlag(word, from: &words) { continue }
            guard let option = option(for: word) else {
                throw error(forUnknown: word, followedBy: words, after: commandBefore)
            }
            commandBefore = nil
            switch option.meaning {
            case .setting(let name, let unit):
                guard let value = words.popFirst() else { throw UsageError("\(option.name) needs a value") }
                let isNumber = value.scalars.allSatisfy { $0.isASCIIDigit || $0 == "." }
                translation.arguments.append("--\(name)=\(value)\(isNumber ? unit : "")")
                if Flag.named(name)?.takesCommand == true { commandBefore = (option.name, value) }
            case .flags(let flags):
                translation.arguments += flags
            case .request(let flag):
                return Dialect.Translation(arguments: [flag])
            case .nothing(let takesValue, let why):
                if takesValue, words.popFirst() == nil { throw UsageError("\(option.name) needs a value") }
                translation.notices.append("\(option.name) has no effect: \(why)")
            }
        }
        // A request takes no settings, so it must not get xautolock's defaults.
        if arguments.first.flatMap(Flag.spelled)?.meaning == .request {
            return Dialect.Translation(arguments: arguments)
        }
        pairKillerWithKillTime(in: &translation)
        return translation
    }

    /// Without `-killer`, `-killtime` does nothing in xautolock, and must not end the session here.
    private static func pairKillerWithKillTime(in translation: inout Dialect.Translation) {
        let killTime = "--logoff-after="
        if translation.arguments.contains(where: { $0.hasScalarPrefix("--logoff=") }) {
            translation.arguments.insert(killTime + defaultKillTime, at: 0)
        } else if translation.arguments.contains(where: { $0.hasScalarPrefix(killTime) }) {
            translation.arguments.removeAll { $0.hasScalarPrefix(killTime) }
            translation.notices.append("-killtime has no effect without -killer")
        }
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
