import IdleCore

extension ValueForm {
    static let duration: ValueForm = ValueForm(operands: [.duration], syntax: .keyword)
}

/// A policy's duration is a ceiling: of it and one that somebody chose, the shorter stays.
extension SettingValue {
    static func duration(_ field: @autoclosure @escaping Field<Duration>, canBeZero: Bool = true) -> SettingValue {
        SettingValue(
            form: .duration,
            show: { [$0[keyPath: field()].text] },
            read: { input, target throws(UsageError) in
                let duration = try Duration(parsing: input.text, canBeZero: canBeZero)
                if input.isCeiling, target[keyPath: field()] < duration { return .keptOld }
                target[keyPath: field()] = duration
                return .taken
            })
    }

    /// Off is longer than any duration.
    static func durationOrOff(_ field: @autoclosure @escaping Field<Duration?>, canBeZero: Bool = false) -> SettingValue
    {
        SettingValue(
            form: .duration,
            show: { [$0[keyPath: field()]?.text ?? "off"] },
            read: { input, target throws(UsageError) in
                let isOff = ["off", "no", "none", "never"].contains(input.keyword)
                let duration = isOff ? nil : try Duration(parsing: input.text, canBeZero: canBeZero)
                if input.isCeiling, let old = target[keyPath: field()] {
                    guard let duration, duration <= old else { return .keptOld }
                }
                target[keyPath: field()] = duration
                return .taken
            })
    }

    /// A duration that has no default, and is nil until it is given.
    static func requiredDuration(_ field: @autoclosure @escaping Field<Duration?>) -> SettingValue {
        replacing(
            field(), form: .duration,
            show: { $0?.text },
            parse: { input throws(UsageError) in
                try Duration(parsing: input.text, canBeZero: false)
            })
    }
}

extension SettingValue<SettingFields> {
    /// A duration, or `xset` for the X server's own.
    static var timeout: SettingValue {
        let duration = duration(\.configuration.timeout, canBeZero: false)
        return SettingValue(
            form: duration.form,
            show: { $0.configuration.followsServer ? ["xset"] : duration.show($0) },
            read: { input, fields throws(UsageError) in
                if input.keyword == "xset" {
                    fields.configuration.followsServer = true
                    return .taken
                }
                let outcome = try duration.read(input, &fields)
                // A ceiling limits the server's timeout, and does not take its place.
                if !input.isCeiling { fields.configuration.followsServer = false }
                return outcome
            })
    }
}
