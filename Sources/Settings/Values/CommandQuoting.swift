import IdleCore

/// Makes a program's quoted path reach the shell as one word.
///
/// Quotes round all of a value are gone by the time it is a command, and they mean one of two things:
/// `"/opt/My Locker/lock"` is a path, and `"/usr/bin/i3lock -n"` is a command line. What is installed tells them apart.
struct CommandQuoting {
    let environment: any SettingsEnvironment

    private var home: String? { environment.variable("HOME") }

    /// The text for `/bin/sh -c`. It is `text` itself wherever the shell would find the program in that.
    func shellLine(for text: String, isBare: Bool) -> String {
        guard let program = Quotation(startOf: text.scalars), !program.isInterrupted else {
            return isBare ? text : quotingIfPath(text)
        }
        let quotes = program.quotes
        if quotes.areCurly, program.rest.isEmpty { return quotingIfPath(program.contents) }
        // A shell knows no curly quotes, and expands no `~` inside straight ones.
        guard quotes.areCurly || program.contents.hasScalarPrefix("~/") else { return text }
        return program.contents.expandingHome(home).shellQuoted + quotes.straightening(program.rest)
    }

    private func quotingIfPath(_ text: String) -> String {
        isOnePath(text) ? text.expandingHome(home).shellQuoted : text
    }

    /// Whether all of the text is a path that a shell would take apart.
    private func isOnePath(_ text: String) -> Bool {
        // Other texts would be looked for in the current folder, where a user could put a program of that name.
        let path = text.expandingHome(home)
        guard ["/", "./", "../"].contains(where: path.hasScalarPrefix) else { return false }
        let written = text.pathInHome ?? text
        guard written.shellQuoted != written else { return false }

        let firstWord = String(text.scalars.prefix { !$0.isBlank })
        if firstWord != text, environment.isInstalled(firstWord.expandingHome(home)) { return false }
        return environment.isInstalled(path)
    }
}
