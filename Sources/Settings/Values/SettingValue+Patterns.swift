import IdleCore

extension SettingValue {
    /// `subject` says what a glob is matched with, to someone who has left it empty. Without one, an empty glob takes
    /// the earlier ones away.
    static func globs(_ field: @autoclosure @escaping Field<[Glob]>, of subject: String? = nil) -> SettingValue {
        let form = ValueForm(operands: [.other("GLOB")], syntax: .pattern)
        return appending(
            to: field(), form: form,
            show: { $0.text },
            parse: { input throws(UsageError) in
                if input.text.isEmpty, let subject { throw UsageError("it needs \(subject)") }
                return input.text.isEmpty ? nil : Glob(input.text)
            })
    }

    /// Matches that say their own kind, like `class=emr`. A match is shown by its rule, under the key of its kind.
    static func matches(_ field: @autoclosure @escaping Field<[Match]>, startsWithOwnKey: Bool = false) -> SettingValue
    {
        let form = ValueForm(operands: [.other("MATCH")], syntax: .pattern, startsWithOwnKey: startsWithOwnKey)
        return appending(
            to: field(), form: form,
            show: { _ in nil },
            parse: { input throws(UsageError) in
                try Match(parsing: input.text)
            })
    }

    /// Matches of one kind.
    static func matches(_ field: @autoclosure @escaping Field<[Match]>, of kind: Match.Kind) -> SettingValue {
        appending(
            to: field(), form: kind.form,
            show: { _ in nil },
            parse: { input throws(UsageError) in
                try Match(kind, value: input.text)
            })
    }
}
