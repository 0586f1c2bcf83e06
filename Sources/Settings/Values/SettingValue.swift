/// How one field of `Target` is read from text, and shown as text. Each kind of value is made in one place.
struct SettingValue<Target>: Sendable {
    /// A key path costs memory for good once it is made, so each is made only when its setting is used.
    typealias Field<Value> = @Sendable () -> WritableKeyPath<Target, Value>

    var form: ValueForm
    /// One text for each line that would give the field its value.
    var show: @Sendable (Target) -> [String]
    /// Leaves the target alone if it throws.
    var read: @Sendable (ValueInput, inout Target) throws(UsageError) -> ValueOutcome
}

enum ValueOutcome {
    case taken
    /// A policy's ceiling found the old value strict enough.
    case keptOld
}

extension SettingValue {
    /// A value that takes the place of the one before it, also when a policy gives it.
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

    /// A value of a repeatable key. Where `parse` gives nil, the earlier ones are taken away.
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
