import IdleCore
import Testing

@testable import Settings

/// Quotes round a command, and round its program's path.
struct CommandTests {
    private static let lock = "/home/u/My Locker/lock"
    private static let quotedLock = "'/home/u/My Locker/lock'"

    private func environment(user: String? = nil, policy: String? = nil) -> FakeEnvironment {
        let environment = FakeEnvironment(user: user, policy: policy)
        environment.programs.formUnion([
            Self.lock, "/home/u/Bob's Locker/lock", "/home/u/my lock", "/opt/lock(2)", "/usr/bin/env",
            "/home/u/bin/run",
            "/usr/bin/env x", "./my lock", "my lock",
        ])
        return environment
    }

    private static let readings: [(written: String, line: String, program: String?)] = [
        (#""/home/u/My Locker/lock""#, quotedLock, lock),
        ("'/home/u/My Locker/lock' # mine", quotedLock, lock),
        ("“/home/u/My Locker/lock”", quotedLock, lock),
        ("‘~/My Locker/lock’", quotedLock, lock),
        (#""~/My Locker/lock""#, quotedLock, lock),
        (#""$HOME/My Locker/lock""#, quotedLock, lock),
        (#""~/my lock""#, "'/home/u/my lock'", "/home/u/my lock"),
        (#""./my lock""#, "'./my lock'", "./my lock"),
        (#""/opt/lock(2)""#, "'/opt/lock(2)'", "/opt/lock(2)"),
        (#""~/Bob's Locker/lock""#, #"'/home/u/Bob'\''s Locker/lock'"#, "/home/u/Bob's Locker/lock"),
        // These are paths with arguments.
        (#""/home/u/My Locker/lock" -n"#, #""/home/u/My Locker/lock" -n"#, lock),
        (#""/home/u/My Locker/lock" "x""#, #""/home/u/My Locker/lock" "x""#, lock),
        (#""~/My Locker/lock" -n"#, quotedLock + " -n", lock),
        ("“~/My Locker/lock” -n", quotedLock + " -n", lock),
        ("“/home/u/My Locker/lock” “x y”", quotedLock + #" "x y""#, lock),
        ("‘~/Bob’s/lock’ -n", "/home/u/Bob’s/lock -n", "/home/u/Bob’s/lock"),
        ("“/a # b/lock” -n # mine", "'/a # b/lock' -n", "/a # b/lock"),
        (#"/home/u/My\ Locker/lock -n"#, #"/home/u/My\ Locker/lock -n"#, lock),
        // These are whole command lines in quotes.
        (#""i3lock -n""#, "i3lock -n", "i3lock"),
        ("“i3lock -n”", "i3lock -n", "i3lock"),
        ("“echo “x” y”", "echo “x” y", "echo"),
        ("“echo “x” y” z", "“echo “x” y” z", "“echo"),
        (#""my lock""#, "my lock", "my"),
        (#""/usr/bin/env x""#, "/usr/bin/env x", "/usr/bin/env"),
        (#""/usr/bin/env bin/lock""#, "/usr/bin/env bin/lock", "/usr/bin/env"),
        (#""~/bin/run themes/dark""#, "~/bin/run themes/dark", nil),
        (#""/not/there -i pictures/a.png""#, "/not/there -i pictures/a.png", "/not/there"),
        (#""/not/there /a.png""#, "/not/there /a.png", "/not/there"),
        (#""/not/there themes/dark""#, "/not/there themes/dark", "/not/there"),
        ("/not/there themes/dark", "/not/there themes/dark", "/not/there"),
        (#""$LOCKER" -n"#, #""$LOCKER" -n"#, nil),
    ]

    @Test(arguments: readings)
    func aCommandReachesTheShellAsItWasMeant(written: String, line: String, program: String?) throws {
        let settings = try environment(user: "locker = " + written).settings()
        #expect(settings.locker == .shell(line))
        #expect(settings.locker?.command?.firstWord == program)
    }

    @Test(arguments: readings.map(\.written) + [#"“"/a b/lock" 'x' # y”"#])
    func itsListingReadsBackTheSame(written: String) throws {
        let first = try environment(user: "locker = " + written).resolve(["xlull"])
        var again = try environment(user: first.listing.joined(separator: "\n")).settings()
        // The listing sets allow-exit, so its file is recorded as the source of refusals. The comparison ignores that.
        again.policy.source = ""
        #expect(again == first.configuration)
    }

    @Test(arguments: Setting.all.filter { $0.value.form.operands == [.command] }.map(\.name))
    func everySettingThatIsACommandTakesAQuotedPath(name: String) throws {
        let expected = try environment().resolve(["xlull", "--protect=a", "--\(name)=\(Self.quotedLock)"])
        #expect(expected.listing.contains { $0.hasPrefix("\(name) = \"\(Self.quotedLock)\"") })
        let fromFile = try environment(user: "protect = a\n\(name) = \"\(Self.lock)\"").settings()
        #expect(fromFile == expected.configuration)
        #expect(try environment().settings("--protect a --\(name) '\(Self.lock)'") == expected.configuration)
    }

    @Test func soDoTheKeysOfSections() throws {
        let path = "\"~/My Locker/lock\""
        let text = """
            [protect]
            class = a
            on-clear = \(path)
            on-restore = \(path)
            [step]
            after = 1m
            run = \(path)
            undo = \(path)
            """
        let settings = try environment(user: text).settings()
        #expect(settings.rules.first?.onClear == .shell(Self.quotedLock))
        #expect(settings.rules.first?.onRestore == .shell(Self.quotedLock))
        #expect(settings.steps.first?.run == .shell(Self.quotedLock))
        #expect(settings.steps.first?.undo == .shell(Self.quotedLock))
    }

    @Test(arguments: [#"step = 1m "~/My Locker/lock" "dim -r""#, "step = 1m “~/My Locker/lock” ‘dim -r’"])
    func andAStepInOneLine(text: String) throws {
        let step = Step(name: "1", after: .seconds(60), run: .shell(Self.quotedLock), undo: .shell("dim -r"))
        #expect(try environment(user: text).settings().steps == [step])
    }

    @Test func andTheDialectsAndAPolicy() throws {
        #expect(try environment().settings("-locker '\(Self.lock)'").locker == .shell(Self.quotedLock))
        #expect(try environment().settings("-n '\(Self.lock)' -- i3lock").notifier == .shell(Self.quotedLock))
        #expect(try environment().settings("--locker '“\(Self.lock)”'").locker == .shell(Self.quotedLock))
        #expect(try environment(policy: "locker = '\(Self.lock)'").settings().locker == .system(Self.quotedLock))
    }

    @Test func aLockerInQuotesIsKnownByItsName() throws {
        let resolved = try environment(user: "locker = \"\(Self.lock)\" -n").resolve(["xlull"])
        #expect(resolved.warnings == [])
        #expect(resolved.configuration.locker?.command?.firstWord?.lastPathComponent == "lock")
    }

    @Test func aMissingOneIsWarnedOf() throws {
        let resolved = try environment(user: "locker = \"~/My Locker/lokc\" -n").resolve(["xlull"])
        #expect(resolved.warnings == ["the lock command '/home/u/My Locker/lokc' is not installed"])
    }
}
