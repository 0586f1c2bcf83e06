import IdleCore

/// A flag of the command line: every setting, and the flags that say what to do.
package struct Flag {
    package let name: String
    package let value: String
    package let summary: String

    private init(_ name: String, _ value: String = "", _ summary: String) {
        self.name = name
        self.value = value
        self.summary = summary
    }

    var wordCount: Int { value.isEmpty ? 0 : value.parts(by: " ").count }

    package static var all: [Flag] { settings + control + other }

    static func named(_ name: String) -> Flag? {
        all.first { $0.name == name }
    }

    static var settings: [Flag] { Setting.all.map { Flag($0.name, $0.value, $0.summary) } }

    static var control: [Flag] {
        [
            Flag("enable", "", "start counting idle time"),
            Flag("disable", "", "stop counting idle time"),
            Flag("for", "DUR", "with --disable: enable again after this long"),
            Flag("toggle", "", "enable or disable, and print which"),
            Flag("lock", "", "lock now, and return once locked"),
            Flag("unlock", "", "end the lock screen"),
            Flag("reset", "", "count as input"),
            Flag("clear", "", "clear the protected windows now"),
            Flag("restore", "", "bring cleared windows back"),
            Flag("inhibit", "REASON", "inhibit while the program after -- runs"),
            Flag("status", "", "print the state"),
            Flag("watch", "", "print events as they happen"),
            Flag("reload", "", "read the configuration again"),
            Flag("exit", "", "end the daemon"),
        ]
    }

    static var other: [Flag] {
        [
            Flag("windows", "", "list the open windows, and the rule for each"),
            Flag("check", "", "print the settings in force, and any problems"),
            Flag("json", "", "with --status, --watch or --windows: print JSON"),
            Flag("config", "FILE", "read this file in place of the usual ones"),
            Flag("policy", "FILE", "one more policy, beside the system's"),
            Flag("verbose", "", "print every event on stderr"),
            Flag("completions", "bash|zsh|fish", "print a completion script"),
            Flag("help", "", "print this summary"),
            Flag("version", "", "print the version"),
        ]
    }
}
