import IdleCore

extension ValueForm {
    static let command: ValueForm = ValueForm(operands: [.command], syntax: .command)
}

extension SettingValue {
    /// A single command. An empty value removes the command that was set earlier.
    static func command(_ field: @autoclosure @escaping Field<Command?>) -> SettingValue {
        replacing(
            field(), form: .command,
            show: { $0?.text },
            parse: { input throws(UsageError) in
                try input.command(from: input.text)
            })
    }

    /// A command, or the word `desktop`.
    static func lockMethod(_ field: @autoclosure @escaping Field<LockMethod?>) -> SettingValue {
        replacing(
            field(), form: .command,
            show: { $0?.text },
            parse: { input throws(UsageError) in
                let command = try input.command(from: input.text)
                return command.map { $0.text.trimmed.lowercased() == LockMethod.desktop.text ? .desktop : .command($0) }
            })
    }

    /// A list of commands. An empty value removes all the commands that were added earlier.
    static func commands(_ field: @autoclosure @escaping Field<[Command]>) -> SettingValue {
        appending(
            to: field(), form: .command,
            show: { $0.text },
            parse: { input throws(UsageError) in
                try input.command(from: input.text)
            })
    }

    /// A whole step in one line. The step is named by its number, and `--check` shows it as a `[step]` section.
    static func steps(_ field: @autoclosure @escaping Field<[Step]>) -> SettingValue {
        SettingValue(
            form: ValueForm(operands: [.duration, .command, .other("UNDO")], syntax: .command, isRepeatable: true),
            show: { _ in [] },
            read: { input, target throws(UsageError) in
                let step = try input.step(named: "\(target[keyPath: field()].count + 1)")
                target[keyPath: field()].append(step)
                return .taken
            })
    }
}

extension SettingValue<SettingFields> {
    /// A lock method, or the word `none`. On a desktop with its own lock screen, the default is shown as `desktop`.
    static var locker: SettingValue {
        var value = lockMethod(\.configuration.locker)
        value.read = { [read = value.read] input, fields throws(UsageError) in
            let outcome = try read(input, &fields)
            fields.configuration.neverLocks = fields.configuration.locker?.text.trimmed.lowercased() == "none"
            if fields.configuration.neverLocks { fields.configuration.locker = nil }
            return outcome
        }
        value.show = { fields in
            if fields.configuration.neverLocks { return ["none"] }
            let isDesktops = fields.configuration.prefersDesktop && fields.configuration.desktopLocker != nil
            return (isDesktops ? .desktop : fields.configuration.locker).map { [$0.text] } ?? []
        }
        return value
    }
}

extension ValueInput {
    fileprivate func step(named name: String) throws(UsageError) -> Step {
        let words = assignment.words
        guard (2...3).contains(words.count), let run = try command(from: words[1]) else {
            throw UsageError("it takes a duration, a command and its undo, like 4m 'xset dpms force off' ''")
        }
        let after = try Duration(parsing: words[0], canBeZero: false)
        let undo = try command(from: words.dropFirst(2).first ?? "")
        return Step(name: name, after: after, run: run, undo: undo)
    }
}
