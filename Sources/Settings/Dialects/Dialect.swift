import IdleCore

/// Another tool's command line becomes xlull's own. What no other setting can say, `like` does.
enum Dialect {
    struct Translation {
        var arguments: [String] = []
        var notices: [String] = []
        /// For what none of xlull's own flags does.
        var action: Invocation.Action?

        /// Passes one of xlull's own flags on with its values, so that they can be mixed in. False if it is none.
        mutating func passOwnFlag(_ word: String, from words: inout ArraySlice<String>) -> Bool {
            let flagWord = FlagWord(word)
            guard let flag = flagWord.flag else { return false }
            let missingCount = flag.valueCount(before: words.first) - (flagWord.attachedValue == nil ? 0 : 1)
            let values = words.prefix(max(missingCount, 0))
            arguments += [word] + values
            words = words.dropFirst(values.count)
            return true
        }
    }

    static func translate(_ arguments: [String], runAs name: String, on machine: any SettingsEnvironment)
        throws(UsageError) -> Translation
    {
        if name.lastPathComponent == "xautolock" {
            return try XAutolock.translate(arguments, isUnderLink: true, on: machine)
        }
        if name.lastPathComponent == "xss-lock" { return try XSSLock.translate(arguments) }
        let untranslated = Translation(arguments: arguments)
        var own = Translation()
        var words = arguments[...]
        var lastOwnFlag: String?
        while let word = words.popFirst() {
            // The name of a log is no locker and no flag of another tool's.
            if word == "--report" { return untranslated }
            if own.passOwnFlag(word, from: &words) {
                lastOwnFlag = word
                continue
            }
            // After `--locker i3lock`, `-n` is a forgotten pair of quotes and no dialect.
            if lastOwnFlag == "--locker" { return untranslated }
            if XSSLock.recognises(word) || XSSLock.hasOnlySharedFlags(own.arguments)
                || XSSLock.isLocker(word, after: own.arguments, on: machine)
            {
                return try XSSLock.translate(arguments)
            }
            guard XAutolock.recognises(word) else { return untranslated }
            return try XAutolock.translate(arguments, isUnderLink: false, on: machine)
        }
        return untranslated
    }
}
