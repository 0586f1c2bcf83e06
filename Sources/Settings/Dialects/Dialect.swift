import IdleCore

/// Another tool's command line becomes xlull's own. Nothing outside this folder knows that there are dialects.
enum Dialect {
    struct Translation {
        var arguments: [String] = []
        var notices: [String] = []

        /// Passes one of xlull's own flags on with its values, so that they can be mixed in. False if it is none.
        mutating func passOwnFlag(_ word: String, from words: inout ArraySlice<String>) -> Bool {
            let name = word.splitOnce(at: "=")?.before ?? word
            guard word.starts("--"), let flag = Flag.named(name.dropping(2)) else { return false }
            let values = words.prefix(max(flag.wordCount - (name == word ? 0 : 1), 0))
            arguments += [word] + values
            words = words.dropFirst(values.count)
            return true
        }
    }

    static func translate(_ arguments: [String], runAs name: String) throws(UsageError) -> Translation {
        if name.lastPathComponent == "xautolock" { return try XAutolock.translate(arguments) }
        if name.lastPathComponent == "xss-lock" { return try XSSLock.translate(arguments) }
        var own = Translation()
        var words = arguments[...]
        var last: String?
        while let word = words.popFirst() {
            if own.passOwnFlag(word, from: &words) {
                last = word
                continue
            }
            // After `--locker i3lock`, `-n` is a forgotten pair of quotes and no dialect.
            if last.flatMap({ Flag.named($0.dropping(2)) })?.name == "locker" { break }
            if XSSLock.recognises(word) || XSSLock.isNotifierAlone(own.arguments) {
                return try XSSLock.translate(arguments)
            }
            if XAutolock.recognises(word) { return try XAutolock.translate(arguments) }
            break
        }
        return Translation(arguments: arguments)
    }
}
