import IdleCore

/// Translates a command line of xautolock or xss-lock into xlull's own flags. The `like` setting stands for the
/// behaviour that no other setting can express.
enum Dialect {
    struct Translation {
        var arguments: [String] = []
        var notices: [String] = []
        /// An action that none of xlull's own flags can express. It overrides the action of the parsed arguments.
        var action: Invocation.Action?

        /// Copies one of xlull's own flags and its values to `arguments`, so that they can be mixed with the other
        /// tool's flags. Returns false if `word` is not one of xlull's flags.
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
            // The words after `--report` are log files, and must not be taken for a locker or for another tool's flags.
            if word == "--report" { return untranslated }
            if own.passOwnFlag(word, from: &words) {
                lastOwnFlag = word
                continue
            }
            // In `--locker i3lock -n`, the user has forgotten the quotes. The `-n` is not xss-lock's flag.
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
