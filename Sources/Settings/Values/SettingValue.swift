/// How one field of `Target` is read from text, and shown as text. Each kind of value is made in one place.
struct SettingValue<Target>: Sendable {
    /// A closure that makes the key path to a field. A key path is never freed once it is made, so each is made only
    /// when its setting is used.
    typealias Field<Value> = @Sendable () -> WritableKeyPath<Target, Value>

    var form: ValueForm
    /// Returns the field's value as text, with one string for each line that a file would need to set it.
    var show: @Sendable (Target) -> [String]
    /// Parses a value and stores it in the target. Leaves the target unchanged if it throws.
    var read: @Sendable (ValueInput, inout Target) throws(UsageError) -> ValueOutcome
}

enum ValueOutcome {
    case taken
    /// The new value was a ceiling, and the old value was already strict enough.
    case keptOld
}

extension SettingValue {
    /// Makes a value that replaces the previous one, even when it comes from a policy.
    static func replacing<Value>(
        _ field: @autoclosure @escaping Field<Value>, form: ValueForm, show: @escaping @Sendable (Value) -> String?,
        parse: @escaping @Sendable (ValueInput) throws(UsageError) -> Value
    ) -> SettingValue {
        SettingValue(
            form: form,
            show: { target in show(target[keyPath: field()]).map { [$0] } ?? [] },
            read: { input, target throws(UsageError) in
                target[keyPath: field()] = try parse(input)
                return .taken
            })
    }

    /// Makes the value of a repeatable key, which appends to a list. If `parse` returns nil, the list is emptied.
    static func appending<Element>(
        to field: @autoclosure @escaping Field<[Element]>, form: ValueForm,
        show: @escaping @Sendable (Element) -> String?,
        parse: @escaping @Sendable (ValueInput) throws(UsageError) -> Element?
    ) -> SettingValue {
        var form = form
        form.isRepeatable = true
        return SettingValue(
            form: form,
            show: { target in target[keyPath: field()].compactMap(show) },
            read: { input, target throws(UsageError) in
                if let element = try parse(input) {
                    target[keyPath: field()].append(element)
                } else {
                    target[keyPath: field()] = []
                }
                return .taken
            })
    }
}
