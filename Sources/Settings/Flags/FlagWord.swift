import IdleCore

/// One word of a command line, taken as `--name` or `--name=value`.
struct FlagWord {
    /// The flag's name as it was written, including its dashes.
    let spelling: String
    let attachedValue: String?

    init(_ word: String) {
        let parts = word.splitOnce(at: "=")
        spelling = parts?.before ?? word
        attachedValue = parts?.after
    }

    /// The flag that the word names, or nil if it is not one of xlull's own flags.
    var flag: Flag? { Flag.spelled(spelling) }
}
