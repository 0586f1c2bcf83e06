import IdleCore

extension ValueForm {
    static let duration: ValueForm = ValueForm(operands: [.duration], syntax: .keyword)
}

/// Durations. A policy's duration is a ceiling: if a value has been chosen already, the shorter of the two is kept.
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

    /// A duration, or `off` for nil. When a ceiling is applied, `off` counts as longer than any duration.
    static func durationOrOff(_ field: @autoclosure @escaping Field<Duration?>, canBeZero: Bool = false) -> SettingValue
    {
        SettingValue(
            form: .duration,
            show: { [$0[keyPath: field()]?.text ?? "off"] },
            read: { input, target throws(UsageError) in
                let duration = input.isOff ? nil : try Duration(parsing: input.text, canBeZero: canBeZero)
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
    /// A duration, `off`, or `xset` to follow the X server's screensaver timeout.
    static var timeout: SettingValue {
        let duration = duration(\.configuration.timeout, canBeZero: false)
        return SettingValue(
            form: duration.form,
            show: { [$0.configuration.timeoutText] },
            read: { input, fields throws(UsageError) in
                var changed = fields
                changed.configuration.hasTimeout = !input.isOff
                // A ceiling limits the server's timeout, and does not take its place.
                if !input.isCeiling { changed.configuration.followsServer = input.keyword == "xset" }
                if input.isCeiling, !fields.configuration.hasTimeout { changed.configuration.timeout = .longestSetting }
                let outcome = input.isOff || input.keyword == "xset" ? .taken : try duration.read(input, &changed)
                fields = changed
                return outcome
            })
    }
}

extension ValueInput {
    fileprivate var isOff: Bool { ["off", "no", "none", "never"].contains(keyword) }
}
