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
        return environment.isInstalled(path) || Self.hasOnlySpacesInFolderNames(written)
    }

    /// With neither reading installed, the likelier one is the one to warn of, and to try when its time comes.
    private static func hasOnlySpacesInFolderNames(_ text: String) -> Bool {
        let words = text.fields(separatedBy: " ")
        let laterWords = words.dropFirst()
        guard let last = laterWords.last, last.scalars.contains("/") else { return false }
        return words.allSatisfy { $0.shellQuoted == $0 } && !laterWords.contains(where: looksLikeArgument)
    }

    /// An option, a path of its own, an assignment or a URL.
    private static func looksLikeArgument(_ word: String) -> Bool {
        ["-", "/", "."].contains(where: word.hasScalarPrefix) || word.scalars.contains { $0.isOne(of: "=:") }
    }
}
