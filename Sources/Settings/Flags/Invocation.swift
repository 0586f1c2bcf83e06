import IdleCore

/// What a command line asks for.
package struct Invocation: Equatable, Sendable {
    package enum Action: Equatable, Sendable {
        case run
        case check
        case windows
        /// Print this, and exit.
        case print(String)
        case request(Request)
        case inhibit(reason: String, program: [String])
    }

    package static var version: String { "0.1.0" }

    package private(set) var action: Action = .run
    package private(set) var sources: Sources = Sources()
    package private(set) var format: OutputFormat = .text
    package private(set) var isVerbose: Bool = false
    /// What there is to say about another tool's flags.
    package private(set) var notices: [String] = []

    /// The flag that chose the action.
    private var actionFlag: String?

    /// `arguments` starts with the program's name, which can choose a dialect.
    package init(arguments: [String]) throws(UsageError) {
        let translation = try Dialect.translate(Array(arguments.dropFirst()), runAs: arguments.first ?? "")
        notices = translation.notices
        var words = translation.arguments[...]
        var pause: Duration?
        while let word = words.popFirst() {
            if word == "--" {
                guard !words.isEmpty else { throw UsageError("a program must follow --") }
                (sources.program, words) = (Array(words), [])
                break
            }
            let (flag, values) = try read(word, from: &words)
            if flag.name == "for" {
                do { pause = try Access.duration(in: values[0], isPositive: true) } catch {
                    throw UsageError("--for: \(error.text)")
                }
            } else {
                try take(flag, values)
            }
            if case .print = action { return }
        }
        try finish(pause: pause)
    }

    private func read(_ word: String, from words: inout ArraySlice<String>) throws(UsageError) -> (Flag, [String]) {
        let (name, attached) = word.splitOnce(at: "=").map { ($0.before, [$0.after]) } ?? (word, [])
        guard word.starts("--") || word == "-h", let flag = Flag.named(word == "-h" ? "help" : name.dropping(2)) else {
            throw stray(name)
        }
        var values = attached
        while values.count < flag.wordCount {
            // A flag in the place of a value means that the value was forgotten.
            guard let next = words.first, next != "--", !(next.starts("--") && Flag.named(next.dropping(2)) != nil)
            else {
                throw UsageError("\(name) needs \(flag.value)")
            }
            values.append(next)
            words.removeFirst()
        }
        if flag.wordCount == 0, !values.isEmpty, Setting.named(flag.name) == nil {
            throw UsageError("\(name) takes no value")
        }
        return (flag, values.isEmpty ? ["yes"] : values)
    }

    private func stray(_ word: String) -> UsageError {
        let names = Flag.all.map { "--" + $0.name }
        if !word.starts("--"), let last = sources.flags.last, Setting.named(last.key)?.value == "CMD" {
            return UsageError(stray: [word], after: "--" + last.key, last.words[0])
        }
        if word.starts("-") { return UsageError(unknown: "flag", word, among: names) }
        let guess =
            names.contains("--" + word)
            ? "--" + word : "-- \(word.clipped(to: 40).shellQuoted), to run it as the locker"
        return UsageError("unexpected word \(word.quoted); did you mean \(guess)?")
    }

    private mutating func take(_ flag: Flag, _ values: [String]) throws(UsageError) {
        switch flag.name {
        case "json": format = .json
        case "verbose": isVerbose = true
        case "config": sources.configPath = values[0]
        case "policy": sources.policyPath = values[0]
        case "help": action = .print(Help.text)
        case "version": action = .print("xlull \(Self.version)")
        case "completions": action = .print(try Completions.script(for: values[0]))
        case "check": try choose(.check, by: flag)
        case "windows": try choose(.windows, by: flag)
        case "inhibit": try choose(.inhibit(reason: values[0], program: []), by: flag)
        default:
            if let request = Request(word: flag.name) { return try choose(.request(request), by: flag) }
            if flag.name == "locker", values[0].trimmed.isEmpty { throw UsageError("--locker needs a command") }
            sources.flags.append(Assignment(key: flag.name, words: values))
        }
    }

    private mutating func choose(_ new: Action, by flag: Flag) throws(UsageError) {
        if let actionFlag, actionFlag != flag.name {
            throw UsageError("--\(actionFlag) and --\(flag.name) cannot be used together")
        }
        (action, actionFlag) = (new, flag.name)
    }

    private mutating func finish(pause: Duration?) throws(UsageError) {
        if case .inhibit(let reason, _) = action {
            guard !sources.program.isEmpty else {
                throw UsageError("--inhibit needs a program: --inhibit REASON -- PROGRAM")
            }
            (action, sources.program) = (.inhibit(reason: reason, program: sources.program), [])
        }
        if let pause {
            guard actionFlag == "disable" else { throw UsageError("--for goes with --disable") }
            action = .request(.disable(for: pause))
        }
        if format == .json, !["status", "watch", "windows"].contains(actionFlag ?? "") {
            throw UsageError("--json goes with --status, --watch or --windows")
        }
        if !sources.program.isEmpty, sources.flags.contains(where: { $0.key == "locker" }) {
            throw UsageError("give the lock command once: with --locker, or after --")
        }
        if let actionFlag, !["check", "windows", "lock"].contains(actionFlag), sources != Sources() {
            throw UsageError("--\(actionFlag) takes no settings; they are given when the daemon starts")
        }
    }
}

extension UsageError {
    /// For words that were meant as part of a command.
    init(stray words: [String], after flag: String, _ command: String) {
        let meant = ([command] + words.map { $0.shellQuoted }).joined(separator: " ")
        self.init("unexpected word \(words[0].quoted); quote the whole command: \(flag) \(meant.shellQuoted)")
    }
}
