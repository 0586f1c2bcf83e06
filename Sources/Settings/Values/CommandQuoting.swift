import IdleCore

/// Makes a program's quoted path reach the shell as one word.
///
/// Quotes round a whole value have been removed by the time it becomes a command, and they are ambiguous:
/// `"/opt/My Locker/lock"` is a path, and `"/usr/bin/i3lock -n"` is a command line. The two are told apart by checking
/// which program is installed.
struct CommandQuoting {
    let environment: any SettingsEnvironment

    private var home: String? { environment.variable("HOME") }

    /// Returns the command line for `/bin/sh -c`. That is `text` unchanged if the shell would find the program in it.
    func shellLine(for text: String, isBare: Bool) -> String {
        guard let program = Quotation(startOf: text.scalars), !program.isInterrupted else {
            return isBare ? text : quotingIfPath(text)
        }
        let quotes = program.quotes
        if quotes.areCurly, program.rest.isEmpty { return quotingIfPath(program.contents) }
        // A shell does not understand curly quotes, and does not expand `~` inside straight quotes.
        guard quotes.areCurly || program.contents.hasScalarPrefix("~/") else { return text }
        return program.contents.expandingHome(home).shellQuoted + quotes.straightening(program.rest)
    }

    private func quotingIfPath(_ text: String) -> String {
        isOnePath(text) ? text.expandingHome(home).shellQuoted : text
    }

    /// True if the whole text is the path of one program, and a shell would split or misread it without quotes.
    private func isOnePath(_ text: String) -> Bool {
        // Only explicit paths count. Any other text would be looked for in the current folder, where a user could put a
        // program of that name.
        let path = text.expandingHome(home)
        guard ["/", "./", "../"].contains(where: path.hasScalarPrefix) else { return false }
        let written = text.pathInHome ?? text
        guard written.shellQuoted != written else { return false }

        let firstWord = String(text.scalars.prefix { !$0.isBlank })
        if firstWord != text, environment.isInstalled(firstWord.expandingHome(home)) { return false }
        return environment.isInstalled(path)
    }
}
