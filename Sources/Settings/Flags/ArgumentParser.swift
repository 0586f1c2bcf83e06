import IdleCore

/// Reads a command line of xlull's own flags.
struct ArgumentParser {
    /// The most bytes of a stray word to suggest as the locker. The word appears twice in the error message, which
    /// should still fit on a line.
    private static let longestSuggestedLocker: Int = 40

    private var words: ArraySlice<String>
    private var invocation: Invocation = Invocation()
    /// The flag that chose the action.
    private var actionFlag: Flag?
    private var duration: Duration?

    private init(_ arguments: [String]) {
        words = arguments[...]
    }

    static func parse(_ arguments: [String]) throws(UsageError) -> Invocation {
        var parser = ArgumentParser(arguments)
        while let word = parser.words.popFirst() {
            try parser.read(word)
            if case .print = parser.invocation.action { return parser.invocation }
        }
        try parser.completeAction()
        try parser.checkCompanions()
        return parser.invocation
    }

    private mutating func read(_ word: String) throws(UsageError) {
        if word == "--" {
            guard !words.isEmpty else { throw UsageError("a program must follow --") }
            invocation.sources.program = Array(words)
            words = []
            return
        }
        if invocation.action == .report, word == "-" || !word.hasScalarPrefix("-") {
            return invocation.report.paths.append(word)
        }
        var flagWord = FlagWord(word == "-h" ? "--help" : word)
        // After --set, a setting may be written as in a file.
        if actionFlag?.meaning == .set, Setting.named(flagWord.spelling) != nil { flagWord = FlagWord("--" + word) }
        guard let flag = flagWord.flag else { throw error(forStray: flagWord.spelling) }
        let values = try takeValues(of: flag, attached: flagWord.attachedValue)
        try apply(flag, values)
    }

    /// Consumes and returns the flag's values. The result is never empty: a flag that has no value gets `yes`.
    private mutating func takeValues(of flag: Flag, attached: String?) throws(UsageError) -> [String] {
        var values = attached.map { [$0] } ?? []
        let isWrittenAsInFile = actionFlag?.meaning == .set && ["yes", "no"].contains(words.first)
        let count = max(flag.valueCount(before: words.first), isWrittenAsInFile ? 1 : 0)
        while values.count < count {
            guard let next = words.popFirst(), !Self.showsThatValueWasForgotten(next) else {
                throw UsageError("--\(flag.name) needs \(flag.placeholder)")
            }
            values.append(next)
        }
        // A setting that is a switch can be turned off, as in `--require-lock=no`.
        let takesValue = !flag.operands.isEmpty || flag.meaning == .setting
        if attached != nil, !takesValue { throw UsageError("--\(flag.name) takes no value") }
        return values.isEmpty ? ["yes"] : values
    }

    private static func showsThatValueWasForgotten(_ word: String) -> Bool {
        word == "--" || Flag.spelled(word) != nil
    }

    private func error(forStray word: String) -> UsageError {
        let commandBefore = invocation.sources.flags.last.flatMap {
            Flag.named($0.key)?.takesCommand == true ? $0 : nil
        }
        if !word.hasScalarPrefix("--"), let commandBefore {
            return UsageError(stray: word, after: "--" + commandBefore.key, command: commandBefore.words[0])
        }
        if word.hasScalarPrefix("-") {
            return UsageError(unknown: "flag", word, among: Flag.all.map { "--" + $0.name })
        }
        if actionFlag?.meaning == .set {
            return UsageError(unknown: "setting", word, among: Setting.all.map { $0.name })
        }
        let asLocker = "-- \(word.clipped(to: Self.longestSuggestedLocker).shellQuoted), to run it as the locker"
        let guess = Flag.named(word) == nil ? asLocker : "--" + word
        return UsageError("unexpected word \(word.quoted); did you mean \(guess)?")
    }

    private mutating func apply(_ flag: Flag, _ values: [String]) throws(UsageError) {
        let value = values[0]
        switch flag.meaning {
        case .setting:
            if flag.name == "locker", value.trimmed.isEmpty { throw UsageError("--locker needs a command") }
            invocation.sources.flags.append(Assignment(key: flag.name, words: values))
        case .request:
            guard let request = Request(word: flag.name) else { throw UsageError("--\(flag.name) is no request") }
            try choose(.request(request), by: flag)
        case .duration: duration = try Self.duration(value, of: flag)
        case .set: try choose(.request(.set([], for: nil)), by: flag)
        case .pick: try choose(.pick(for: nil), by: flag)
        case .inhibit: try choose(.inhibit(reason: value, program: []), by: flag)
        case .windows: try choose(.windows, by: flag)
        case .check: try choose(.check, by: flag)
        case .strict: invocation.isStrict = true
        case .report: try choose(.report, by: flag)
        case .limit: invocation.report.limit = try Self.duration(value, of: flag)
        case .html: invocation.report.form = .html
        case .json: invocation.format = .json
        case .config: invocation.sources.configPath = value
        case .policy: invocation.sources.policyPaths.append(value)
        case .verbose: invocation.isVerbose = true
        case .completions: invocation.action = .print(try Completions.script(for: value))
        case .help: invocation.action = .print(Help.text)
        case .version: invocation.action = .print("xlull \(Release.version)")
        }
    }

    private static func duration(_ value: String, of flag: Flag) throws(UsageError) -> Duration {
        do { return try Duration(parsing: value, canBeZero: false) } catch {
            throw UsageError("--\(flag.name): \(error.text)")
        }
    }

    private mutating func choose(_ action: Invocation.Action, by flag: Flag) throws(UsageError) {
        if let actionFlag, actionFlag.name != flag.name {
            throw UsageError("--\(actionFlag.name) and --\(flag.name) cannot be used together")
        }
        invocation.action = action
        actionFlag = flag
    }

    /// Completes the action with the arguments that may appear anywhere on the command line, such as `--for`.
    private mutating func completeAction() throws(UsageError) {
        if case .inhibit(let reason, _) = invocation.action {
            guard !invocation.sources.program.isEmpty else {
                throw UsageError("--inhibit needs a program: --inhibit REASON -- PROGRAM")
            }
            invocation.action = .inhibit(reason: reason, program: invocation.sources.program)
            invocation.sources.program = []
        }
        if invocation.action == .report {
            if invocation.format == .json {
                guard invocation.report.form == .text else { throw UsageError("give only one of --json and --html") }
                invocation.report.form = .json
            }
            invocation.report.paths += invocation.sources.program
            invocation.sources.program = []
        }
        switch invocation.action {
        case .request(.set): invocation.action = .request(.set(try wordsToSet(), for: duration))
        case .request(.disable): invocation.action = .request(.disable(for: duration))
        case .pick: invocation.action = .pick(for: duration)
        default: if duration != nil { throw UsageError("--for goes with --disable, --set or --pick") }
        }
    }

    private func wordsToSet() throws(UsageError) -> [String] {
        let sources = invocation.sources
        let files = [sources.configPath.map { _ in "config" }, sources.policyPaths.first.map { _ in "policy" }]
        let fixed = files.compactMap { $0 } + sources.flags.filter { $0.isOfSetting(with: .onlyAtStart) }.map { $0.key }
        if let name = fixed.first { throw UsageError("--\(name) can be given only when the daemon starts") }
        guard !sources.words.isEmpty else { throw UsageError("--set needs a setting, as in --set --timeout 1h") }
        return sources.words
    }

    private func checkCompanions() throws(UsageError) {
        let sources = invocation.sources
        if invocation.format == .json, actionFlag?.companions.contains(.json) != true {
            throw UsageError("--json goes with --status, --watch, --windows, --check or --report")
        }
        if invocation.isStrict, invocation.action != .check { throw UsageError("--strict goes with --check") }
        if invocation.report != ReportRequest(), invocation.action != .report {
            throw UsageError("--limit and --html go with --report")
        }
        if !sources.program.isEmpty, sources.flags.contains(where: { $0.key == "locker" }) {
            throw UsageError("give the lock command once: with --locker, or after --")
        }
        guard let actionFlag else { return }
        if sources != Sources(), !actionFlag.companions.contains(.settings) {
            throw UsageError("--\(actionFlag.name) takes no settings; they are given at the start, or with --set")
        }
    }
}
