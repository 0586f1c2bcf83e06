import IdleCore

extension SettingValue {
    /// A list of globs. If `subject` is given, an empty value is an error, whose message uses `subject` to say what the
    /// glob is matched against. Otherwise an empty value removes the globs that were added earlier.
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

    /// One line of text to show on the screen. It has a pattern's syntax, so the `#` in `Room # 4` starts no comment.
    static func line(_ field: @autoclosure @escaping Field<String>, limit: Int) -> SettingValue {
        replacing(
            field(), form: ValueForm(operands: [.other("TEXT")], syntax: .pattern),
            show: { $0.isEmpty ? nil : $0 },
            parse: { input throws(UsageError) in
                let text = input.text.trimmed
                guard text.scalars.count <= limit else { throw UsageError("it is at most \(limit) characters long") }
                guard !text.scalars.contains(where: { $0 < " " && $0 != "\t" }) else {
                    throw UsageError("it is one line, with no control character")
                }
                return text
            })
    }

    /// A list of matches that each name their own kind, like `class=emr`. By default they show as nothing here, because
    /// the listing shows each match of a rule under the key of its kind.
    static func matches(
        _ field: @autoclosure @escaping Field<[Match]>, startsWithOwnKey: Bool = false,
        show: @escaping @Sendable (Match) -> String? = { _ in nil }
    ) -> SettingValue {
        let form = ValueForm(operands: [.other("MATCH")], syntax: .pattern, startsWithOwnKey: startsWithOwnKey)
        return appending(
            to: field(), form: form, show: show,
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
