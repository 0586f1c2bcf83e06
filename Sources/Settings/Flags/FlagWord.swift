import IdleCore

/// One word of a command line, taken as `--name` or `--name=value`.
struct FlagWord {
    /// With its dashes.
    let spelling: String
    let attachedValue: String?

    init(_ word: String) {
        let parts = word.splitOnce(at: "=")
        spelling = parts?.before ?? word
        attachedValue = parts?.after
    }

    /// Nil if it is none of xlull's own.
    var flag: Flag? { Flag.spelled(spelling) }
}
