import IdleCore

extension SettingValue {
    /// A switch: its flag needs no value, and its key may stand alone.
    static func toggle(_ field: @autoclosure @escaping Field<Bool>) -> SettingValue {
        let form = ValueForm(operands: [], syntax: .keyword)
        return replacing(
            field(), form: form,
            show: { $0.yesOrNo },
            parse: { input throws(UsageError) in
                try input.yesOrNo()
            })
    }

    static func fullscreenScope(_ field: @autoclosure @escaping Field<FullscreenScope>) -> SettingValue {
        let form = ValueForm(operands: [], syntax: .keyword, optionalWord: "any")
        return replacing(
            field(), form: form,
            show: { $0 == .any ? "any" : ($0 == .active).yesOrNo },
            parse: { input throws(UsageError) in
                if input.keyword == "any" { return .any }
                guard let isOn = try? input.yesOrNo() else {
                    throw UsageError(unknown: "value", input.text, among: ["yes", "no", "any"])
                }
                return isOn ? .active : .none
            })
    }

    /// A yes-or-no permission. A policy can withdraw it, but cannot grant it once it has been withdrawn.
    static func permission(_ field: @autoclosure @escaping Field<Bool>) -> SettingValue {
        SettingValue(
            form: ValueForm(operands: [.choice(["yes", "no"])], syntax: .keyword),
            show: { [$0[keyPath: field()].yesOrNo] },
            read: { input, target throws(UsageError) in
                let isAllowed = try input.yesOrNo()
                let loosens = isAllowed && !target[keyPath: field()]
                if input.isCeiling, loosens { return .keptOld }
                target[keyPath: field()] = isAllowed
                return .taken
            })
    }

    static func choice<Choice: CaseIterable & RawRepresentable<String> & Sendable>(
        _ field: @autoclosure @escaping Field<Choice>
    ) -> SettingValue {
        let names = Choice.allCases.map { $0.rawValue }
        let form = ValueForm(operands: [.choice(names)], syntax: .keyword)
        return replacing(
            field(), form: form,
            show: { $0.rawValue },
            parse: { input throws(UsageError) in
                guard let choice = Choice(rawValue: input.keyword) else {
                    throw UsageError(unknown: "value", input.text, among: names)
                }
                return choice
            })
    }

    /// A list of keywords, one for each line. An empty value removes all the keywords that were added earlier.
    static func choices<Choice: CaseIterable & RawRepresentable<String> & Sendable>(
        _ field: @autoclosure @escaping Field<[Choice]>
    ) -> SettingValue {
        let names = Choice.allCases.map { $0.rawValue }
        return appending(
            to: field(), form: ValueForm(operands: [.choice(names)], syntax: .keyword),
            show: { $0.rawValue },
            parse: { input throws(UsageError) in
                let choice = Choice(rawValue: input.keyword)
                if choice == nil, input.keyword.contains(where: " ,|".contains) {
                    throw UsageError("\(input.text.quoted) is not one value; give each a line of its own")
                }
                if choice == nil, !input.keyword.isEmpty {
                    throw UsageError(unknown: "value", input.text, among: names)
                }
                return choice
            })
    }

    static func pixels(_ field: @autoclosure @escaping Field<Int>, atLeast least: Int) -> SettingValue {
        let form = ValueForm(operands: [.other("PX")], syntax: .keyword)
        return replacing(
            field(), form: form,
            show: { "\($0)" },
            parse: { input throws(UsageError) in
                try input.pixels(atLeast: least)
            })
    }

    static func corners(_ field: @autoclosure @escaping Field<[Corners.Action]>) -> SettingValue {
        let form = ValueForm(operands: [.other("XXXX")], syntax: .keyword)
        return replacing(
            field(), form: form,
            show: { $0.map { $0.sign }.joined() },
            parse: { input throws(UsageError) in
                try input.cornerActions()
            })
    }

    /// An optional identifier. An empty value removes the identifier that was set earlier.
    static func identifier(_ field: @autoclosure @escaping Field<String?>) -> SettingValue {
        let form = ValueForm(operands: [.other("ID")], syntax: .keyword)
        return replacing(field(), form: form, show: { $0 }, parse: { $0.text.isEmpty ? nil : $0.text })
    }
}

extension ValueInput {
    /// The largest number of pixels that is accepted, which is more than the width of any monitor.
    private static let mostPixels: Int = 10000

    fileprivate func yesOrNo() throws(UsageError) -> Bool {
        switch keyword {
        case "yes", "true", "on", "1", "y": return true
        case "no", "false", "off", "0", "n": return false
        default: throw UsageError("\(text.quoted) is neither yes nor no")
        }
    }

    fileprivate func pixels(atLeast least: Int) throws(UsageError) -> Int {
        var rest = keyword.scalars
        let digits = rest.take { $0.isASCIIDigit }
        let isInPixels = ["", "px"].contains(String(rest).trimmed)
        let number = isInPixels ? Int(digits) : nil
        guard let number, (least...Self.mostPixels).contains(number) else {
            throw UsageError("\(text.quoted) is not a number of pixels from \(least) to \(Self.mostPixels)")
        }
        return number
    }

    fileprivate func cornerActions() throws(UsageError) -> [Corners.Action] {
        let signs = keyword.scalars
        let actions = signs.compactMap { Corners.Action(sign: String($0)) }
        guard actions.count == signs.count, actions.count == Corners().actions.count else {
            throw UsageError("\(text.quoted) is not four of +, - and 0, like +-00")
        }
        return actions
    }
}

extension Bool {
    fileprivate var yesOrNo: String { self ? "yes" : "no" }
}

extension Corners.Action {
    fileprivate init?(sign: String) {
        guard let action = [Self.lock, .inhibit, .nothing].first(where: { $0.sign == sign }) else { return nil }
        self = action
    }

    fileprivate var sign: String {
        switch self {
        case .lock: "+"
        case .inhibit: "-"
        case .nothing: "0"
        }
    }
}
