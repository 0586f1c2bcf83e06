import IdleCore

/// Another tool's command line becomes xlull's own. Nothing outside this folder knows that there are dialects.
enum Dialect {
    struct Translation {
        var arguments: [String] = []
        var notices: [String] = []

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

    static func translate(_ arguments: [String], runAs name: String) throws(UsageError) -> Translation {
        if name.lastPathComponent == "xautolock" { return try XAutolock.translate(arguments) }
        if name.lastPathComponent == "xss-lock" { return try XSSLock.translate(arguments) }
        let untranslated = Translation(arguments: arguments)
        var own = Translation()
        var words = arguments[...]
        var lastOwnFlag: String?
        while let word = words.popFirst() {
            if own.passOwnFlag(word, from: &words) {
                lastOwnFlag = word
                continue
            }
            // After `--locker i3lock`, `-n` is a forgotten pair of quotes and no dialect.
            if lastOwnFlag == "--locker" { return untranslated }
            if XSSLock.recognises(word) || XSSLock.hasOnlySharedFlags(own.arguments) {
                return try XSSLock.translate(arguments)
            }
            return XAutolock.recognises(word) ? try XAutolock.translate(arguments) : untranslated
        }
        return untranslated
    }
}
