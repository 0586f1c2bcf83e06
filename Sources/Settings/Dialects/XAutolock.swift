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

    private static var table: [(name: String, meaning: Meaning)] {
        [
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
            ("-noclose", .flags([])), ("-nocloseout", .flags([])), ("-nocloseerr", .flags([])),
            ("-bell", .nothing(takesValue: true, why: "the warning is a banner, or the notifier")),
            (
                "-cornerredelay",
                .nothing(takesValue: true, why: "a corner locks again only after the pointer has left it")
            ),
            ("-resetsaver", .nothing(takesValue: false, why: "xlull leaves the server's screensaver alone")),
            ("-disable", .request("--disable")), ("-enable", .request("--enable")), ("-toggle", .request("--toggle")),
            ("-exit", .request("--exit")), ("-locknow", .request("--lock")), ("-unlocknow", .request("--unlock")),
            ("-restart", .request("--reload")), ("-help", .request("--help")), ("-version", .request("--version")),
        ]
    }

    static func recognises(_ word: String) -> Bool {
        entry(for: word) != nil
    }

    /// Like every Xlib program, xautolock takes any abbreviation that fits one flag alone.
    private static func entry(for word: String) -> (name: String, meaning: Meaning)? {
        let fitting = table.filter { word.utf8.count > 2 && $0.name.starts(word) }
        return fitting.count == 1 ? fitting[0] : fitting.first { $0.name == word }
    }

    static func translate(_ arguments: [String]) throws(UsageError) -> Dialect.Translation {
        var result = Dialect.Translation(arguments: ["--on-sleep=count", "--keep-notifier"])
        var words = arguments[...]
        var command: (flag: String, text: String)?
        while let word = words.popFirst() {
            if result.passOwnFlag(word, from: &words) { continue }
            guard let (name, meaning) = entry(for: word) else { throw mistake(word, before: words, after: command) }
            command = nil
            switch meaning {
            case .setting(let key, let unit):
                guard let value = words.popFirst() else { throw UsageError("\(name) needs a value") }
                let isNumber = value.utf8.allSatisfy { $0.isDigit || $0 == UInt8(ascii: ".") }
                result.arguments.append("--\(key)=\(value)\(isNumber ? unit : "")")
                if Setting.named(key)?.value == "CMD" { command = (name, value) }
            case .flags(let flags):
                result.arguments += flags
            case .request(let flag):
                return Dialect.Translation(arguments: [flag])
            case .nothing(let takesValue, let why):
                if takesValue, words.popFirst() == nil { throw UsageError("\(name) needs a value") }
                result.notices.append("\(name) has no effect: \(why)")
            }
        }
        if let request = arguments.first, request.starts("--"), Request(word: request.dropping(2)) != nil {
            return Dialect.Translation(arguments: arguments)
        }
        pairKiller(in: &result)
        return result
    }

    /// Without `-killer`, `-killtime` does nothing there, and must not end the session here. Its default is 20 minutes.
    private static func pairKiller(in result: inout Dialect.Translation) {
        if result.arguments.contains(where: { $0.starts("--logoff=") }) {
            result.arguments.insert("--logoff-after=20m", at: 0)
        } else if result.arguments.contains(where: { $0.starts("--logoff-after=") }) {
            result.arguments.removeAll { $0.starts("--logoff-after=") }
            result.notices.append("-killtime has no effect without -killer")
        }
    }

    private static func mistake(
        _ word: String, before rest: ArraySlice<String>, after command: (flag: String, text: String)?
    ) -> UsageError {
        let names = table.map { $0.name }
        let isSlip = word.utf8.count > 4 && word.starts("-") && !word.starts("--") && word.nearest(in: names) != nil
        guard let command, !isSlip else { return UsageError(unknown: "flag", word, among: names) }
        return UsageError(stray: [word] + rest.prefix { !names.contains($0) }, after: command.flag, command.text)
    }
}
