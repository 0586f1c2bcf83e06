import IdleCore

/// The settings in force, and what there is to say about them.
package struct Resolved {
    package private(set) var configuration: Configuration
    /// Things that are allowed and probably not meant.
    package private(set) var warnings: [String] = []
    private let draft: Draft

    init(_ draft: Draft, host: some SettingsEnvironment) {
        self.draft = draft
        configuration = draft.settings
        configuration.problems = Self.inReadingOrder(draft.problems).map { $0.line }
        let settings = configuration
        for command in [settings.locker, settings.nowLocker, settings.fallbackLocker] {
            guard let word = command?.firstWord, !Self.shellWords.contains(word), !host.isInstalled(word) else {
                continue
            }
            warnings.append("the lock command \(word.quoted) is not installed")
        }
        if settings.notifier != nil, settings.warn == .zero, !settings.followsServer {
            warnings.append("the notifier will not run, because warn is 0")
        }
        if settings.notWhenAudio, !host.isInstalled("pactl") {
            warnings.append("not-when-audio needs pactl, which is not installed (Debian: pulseaudio-utils)")
        }
    }

    /// The words that a line for a shell can start with, though no program has their name.
    private static var shellWords: [String] {
        [
            "exec", "if", "for", "while", "until", "case", "cd", "export", "set", "trap", "exit", "command", "eval",
            "ulimit", "umask", "unset",
            ".", ":",
        ]
    }

    /// A file's problems are found in two passes, of its form and of its values.
    private static func inReadingOrder(_ problems: [Problem]) -> [Problem] {
        var ordered: [Problem] = []
        for problem in problems.prefix(Document.problemLimit) {
            let place = ordered.firstIndex {
                guard case .file(let path, let line) = problem.origin, case .file(path, let other) = $0.origin else {
                    return false
                }
                return other > line
            }
            ordered.insert(problem, at: place ?? ordered.count)
        }
        return ordered
    }

    /// Why the daemon cannot start.
    package var missingLocker: UsageError? {
        guard configuration.locker == nil else { return nil }
        let known = KnownLockers.commands.map { $0[0] }.joined(separator: ", ")
        return UsageError("no lock command: give --locker, or install one of \(known)")
    }

    /// A bare `xlull -- LOCKER` may have been xss-lock's line, whose timeout was the server's.
    package func note(onServerTimeout time: Duration) -> String? {
        guard case .program = configuration.locker, draft.origin(of: "locker") == .flag,
            draft.origin(of: "timeout") == nil,
            time != configuration.timeout
        else { return nil }
        let theirs = time == .zero ? "off" : time.text
        return
            "the timeout is \(configuration.timeout.text), not the server's (\(theirs)); --timeout xset follows xset s"
    }

    /// The settings as a configuration file, each with where it came from.
    package var listing: [String] {
        var lines: [String] = []
        var draft = draft
        // The rules' own keys are shown in their sections.
        for setting in Setting.all where !Draft.ruleKeys.contains(setting.name) {
            var access = Access(.show)
            setting.visit(&access, &draft)
            lines += access.shown.map { line(setting.name, $0, about: setting.name) }
        }
        for rule in configuration.rules {
            lines += ["", annotated("[protect \(rule.name)]", about: "protect \(rule.name)")]
            lines += rule.matches.map { line($0.written.key, $0.written.value) }
            lines += [line("timeout", rule.timeout?.text ?? "off")]
            lines += [line("action", rule.action.rawValue), line("reveal", rule.reveal.rawValue)]
            if let command = rule.onClear { lines.append(line("on-clear", command.text)) }
            if let command = rule.onRestore { lines.append(line("on-restore", command.text)) }
        }
        for step in configuration.steps {
            lines += ["", annotated("[step \(step.name)]", about: "step \(step.name)")]
            lines += [line("after", step.after.text), line("run", step.run.text)]
            if let command = step.undo { lines.append(line("undo", command.text)) }
        }
        return lines
    }

    private func line(_ key: String, _ value: String, about subject: String? = nil) -> String {
        // Quoted where it would not read back as it is.
        let isPlain = Line.value(in: value, of: key) == value
        let quote = value.splitOnce(at: "\"") == nil ? "\"" : "'"
        let text =
            "\(key) = "
            + (isPlain || value.splitOnce(at: quote == "'" ? "'" : "\"") != nil ? value : quote + value + quote)
        return subject.map { annotated(text, about: $0) } ?? text
    }

    private func annotated(_ text: String, about subject: String) -> String {
        text.padded(to: 39) + " # " + (draft.origin(of: subject)?.text ?? "default")
    }
}
