import IdleCore

/// A flag of the command line: every setting, and the flags that say what to do.
struct Flag: Sendable {
    enum Meaning: Equatable, Sendable {
        case setting
        /// Sends the daemon the request that has the flag's name.
        case request
        case duration, set, pick, inhibit, windows, check, strict, report, limit, json, html
        case config, policy, verbose, completions, help, version
    }

    /// A kind of flag that may be combined with a flag that chooses the action.
    enum Companion: Sendable {
        case settings, json
    }

    let name: String
    let meaning: Meaning
    let operands: [Operand]
    let optionalWord: String?
    let summary: String
    let companions: [Companion]

    private init(
        _ name: String, _ meaning: Meaning, operands: [Operand] = [], optionalWord: String? = nil, _ summary: String,
        with companions: [Companion] = []
    ) {
        self.name = name
        self.meaning = meaning
        self.operands = operands
        self.optionalWord = optionalWord
        self.summary = summary
        self.companions = companions
    }

    /// What follows the flag, as the manual writes it. Empty for a switch.
    var placeholder: String { optionalWord.map { "[\($0)]" } ?? operands.map { $0.placeholder }.joined(separator: " ") }
    var takesCommand: Bool { operands == [.command] }

    /// Returns how many values the flag takes, given the word that follows it.
    func valueCount(before next: String?) -> Int {
        optionalWord != nil && next?.lowercased() == optionalWord ? 1 : operands.count
    }

    /// Every flag. The list is built on each use, so that the daemon does not keep it in memory.
    static var all: [Flag] { settings + control + other }

    static func named(_ name: String) -> Flag? {
        all.first { $0.name == name }
    }

    /// Returns the flag that a word such as `--timeout` names, or nil if there is no such flag.
    static func spelled(_ word: String) -> Flag? {
        word.removingScalarPrefix("--").flatMap(named)
    }

    static var settings: [Flag] {
        Setting.all.map { setting in
            let form = setting.value.form
            return Flag(
                setting.name, .setting, operands: form.operands, optionalWord: form.optionalWord, setting.summary)
        }
    }

    static var control: [Flag] {
        [
            Flag("enable", .request, "start counting idle time"),
            Flag("disable", .request, "stop counting idle time"),
            Flag("for", .duration, operands: [.duration], "with --disable, --set or --pick: for this long"),
            Flag("toggle", .request, "switch the timeout off, or on again"),
            Flag("lock", .request, "lock now, and return once locked", with: [.settings]),
            Flag("unlock", .request, "end the lock screen"),
            Flag("reset", .request, "count as input"),
            Flag("idle", .request, "time out now, and run the steps"),
            Flag("clear", .request, "clear the protected windows now"),
            Flag("restore", .request, "bring cleared windows back"),
            Flag("inhibit", .inhibit, operands: [.other("REASON")], "inhibit while the program after -- runs"),
            Flag("status", .request, "print the time left, and what delays the lock", with: [.json]),
            Flag("watch", .request, "print events as they happen", with: [.json]),
            Flag("bar", .request, "print a line for a status bar whenever it changes"),
            Flag("set", .set, "lay the settings given over the daemon's", with: [.settings]),
            Flag("unset", .request, "take all of those away"),
            Flag("pick", .pick, "protect the window that is clicked, and print a rule to keep"),
            Flag("reload", .request, "read the configuration again"),
            Flag("exit", .request, "end the daemon"),
        ]
    }

    static var other: [Flag] {
        [
            Flag("windows", .windows, "list the open windows, and the rule for each", with: [.settings, .json]),
            Flag("check", .check, "print the settings in force, and problems", with: [.settings, .json]),
            Flag("strict", .strict, "with --check: exit 1 if xlull would not lock or protect"),
            Flag("report", .report, "print what the audit logs named after it show", with: [.json]),
            Flag("limit", .limit, operands: [.duration], "with --report: the longest that a desk may be open and idle"),
            Flag("html", .html, "with --report: print a page"),
            Flag("json", .json, "with --status, --watch, --windows, --check or --report"),
            Flag("config", .config, operands: [.file], "read this file in place of the usual ones"),
            Flag("policy", .policy, operands: [.file], "one more policy, beside the system's"),
            Flag("verbose", .verbose, "print every event on stderr"),
            Flag("completions", .completions, operands: [.choice(Completions.shells)], "print a completion script"),
            Flag("help", .help, "print this summary"),
            Flag("version", .version, "print the version"),
        ]
    }
}
