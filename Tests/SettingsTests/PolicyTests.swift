import IdleCore
import TestSupport
import Testing

@testable import Settings

struct PolicyTests {
    @Test func durationsAreCeilingsAndDefaults() throws {
        let environment = FakeEnvironment(policy: "timeout = 30m\ngrace = 10s\nwarn = 1m")
        #expect(try environment.settings().timeout == .seconds(1800))
        #expect(try environment.settings().grace == .seconds(10))
        #expect(try environment.settings("--timeout 1h").timeout == .seconds(1800))
        let tighter = try environment.settings("--timeout 20s --grace 0")
        #expect(tighter.timeout == .seconds(20))
        #expect(tighter.grace == .zero)
        #expect(tighter.warn == .seconds(10))
    }

    @Test func aUsersOwnLockerHasToLock() throws {
        let settings = try FakeEnvironment(policy: "timeout = 5m").settings(
            "--locker true --require-lock=no --fallback-locker true")
        #expect(settings.locker == .shell("true"))
        #expect(settings.requireLock)
        #expect(
            settings.fallbackLocker == .system("i3lock -n")
        )
    }

    @Test(arguments: [
        FileReading.unreadable("Permission denied"), .tooLarge,
        .contents(Array("locker = evil".utf8), isRootsAlone: false),
        .contents(Array("timeout = 1h\ngrace = 1h\nallow-exit = yes\ntimeuot = 1m".utf8), isRootsAlone: true),
        .contents(Array("timeout = xset".utf8), isRootsAlone: true),
    ])
    func aBrokenPolicyMeansStrictDefaults(_ file: FileReading) throws {
        let environment = FakeEnvironment()
        environment.files[Sources.systemPolicy] = file
        let settings = try environment.settings("--timeout 9h --grace 1h --start-disabled")
        #expect(settings.problems.count == 1)
        #expect(settings.problems.first?.hasPrefix(Sources.systemPolicy) == true)
        #expect(settings.timeout == .seconds(600))
        #expect(settings.grace == .zero)
        #expect(settings.maxInhibit == .zero)
        #expect(!settings.startDisabled)
        #expect(!settings.policy.allowDisable)
        #expect(!settings.policy.allowExit)
        #expect(settings.locker == .program(["i3lock", "-n"]))
    }

    @Test func theValidLinesOfABrokenPolicyStillTighten() throws {
        let settings = try FakeEnvironment(policy: "timeout = 2m\nwran = 1s\n[protect a]\nclass = emr").settings()
        #expect(settings.timeout == .seconds(120))
        #expect(settings.policy.timeout == .seconds(120))
        #expect(settings.rules.count == 1)
    }

    @Test func aPolicysInhibitorsTakeThePlaceOfTheUsers() throws {
        let settings = try FakeEnvironment(policy: "not-when = a\nnot-when = b").settings("--not-when true")
        #expect(settings.notWhen == [.system("a"), .system("b")])
    }

    @Test func whatImpliesAValueIsASetting() {
        let named = Setting.all.flatMap { setting -> [String] in
            if case .policy(let promises, let exceptions, _) = setting.weakens { promises + exceptions } else { [] }
        }
        #expect(!named.isEmpty)
        #expect(named.filter { Setting.named($0) == nil } == [])
    }

    private static let values: [(String, [String])] = [
        ("timeout", ["1m", "20m", "9h"]), ("grace", ["0", "10s", "9h"]), ("max-inhibit", ["0", "1h", "off"]),
        ("locker", ["true", "slock"]), ("now-locker", ["true"]), ("fallback-locker", ["true"]),
        ("require-lock", ["yes", "no"]), ("timeout-locker", ["true"]),
        ("on-sleep", ["lock", "count", "restart"]), ("start-disabled", ["yes", "no"]),
        ("logoff-after", ["1h", "9h", "off"]),
        ("logoff", ["true"]), ("allow-disable", ["yes", "no"]), ("allow-exit", ["yes", "no"]), ("session", ["c9"]),
        ("max-disable", ["5m", "9h", "off"]), ("window-timeout", ["1m", "9h", "off"]), ("reveal", ["click", "unlock"]),
        ("audit-log", ["syslog", "off"]), ("protect", ["emr"]), ("on-clear", ["a", "b"]),
        ("clear-clipboard", ["yes", "no"]), ("scope", ["title", "window", "program"]), ("login", ["true", "ask"]),
    ]

    private static func randomSettings(_ random: inout Seeded) -> [(key: String, value: String)] {
        values.compactMap { random.oneIn(3) ? ($0, random.pick($1)) : nil }
    }

    @Test(arguments: 0..<4)
    func noFileFlagSetOrSecondPolicyYieldsLessThanThePolicyAlone(seed: Int) throws {
        var random = Seeded(seed)
        func file(_ settings: [(key: String, value: String)]) -> String { settings.map { "\($0)=\($1)\n" }.joined() }
        for _ in 0..<100 {
            let policy =
                [(key: "timeout", value: random.pick(["5m", "30m"]))] + Self.randomSettings(&random).dropFirst()
            let environment = FakeEnvironment(policy: file(policy))
            let alone = try environment.settings()
            environment[FakeEnvironment.userFile] =
                file(Self.randomSettings(&random)) + "[protect emr]\nclass = emr\ntimeout = 9h\non-clear = c"
            environment["/mine"] = file(Self.randomSettings(&random))
            let flags =
                Self.randomSettings(&random).map { "--\($0)=\($1)" } + [
                    random.pick(["--timeout=xset", "--timeout=off", "-detectsleep"])
                ]
            let mixed = try environment.resolve(["xlull", "--policy", "/mine"] + flags.reversed()).configuration
            expect(mixed, isNoWeakerThan: alone, named: policy.map(\.key))

            var running = RunningSettings(try Invocation(arguments: ["xlull"]).sources, on: environment)
            for (key, value) in Self.randomSettings(&random).prefix(3) {
                guard let set = try? running.set(["--\(key)=\(value)"], until: nil) else { continue }
                expect(set.configuration, isNoWeakerThan: alone, named: policy.map(\.key))
            }
        }
    }

    /// Nil is no limit.
    private func isWithin(_ value: Duration?, _ ceiling: Duration?) -> Bool {
        guard let ceiling else { return true }
        guard let value else { return false }
        return value <= ceiling
    }

    private func expect(_ mixed: Configuration, isNoWeakerThan alone: Configuration, named: [String]) {
        #expect(mixed.hasTimeout)
        #expect(mixed.timeout <= alone.timeout)
        #expect(mixed.grace <= alone.grace)
        #expect(isWithin(mixed.policy.timeout, alone.policy.timeout))
        #expect(isWithin(mixed.maxInhibit, alone.maxInhibit))
        #expect(isWithin(mixed.logoffAfter, alone.logoffAfter))
        #expect(isWithin(mixed.policy.maxDisable, alone.policy.maxDisable))
        if !alone.policy.allowDisable { #expect(!mixed.policy.allowDisable) }
        if !alone.policy.allowExit { #expect(!mixed.policy.allowExit) }
        #expect(mixed.onSleep == alone.onSleep)
        #expect(mixed.startDisabled == alone.startDisabled)
        if alone.requireLock { #expect(mixed.requireLock) }
        #expect(mixed.fallbackLocker == alone.fallbackLocker)
        if named.contains("locker") {
            #expect(mixed.locker == alone.locker)
            #expect(mixed.nowLocker == alone.nowLocker)
            #expect(mixed.timeoutLocker == alone.timeoutLocker)
        }
        if alone.logoffAfter != nil {
            #expect(mixed.logoff == alone.logoff)
            #expect(mixed.session == alone.session)
        }
        if alone.auditLog != nil { #expect(mixed.auditLog == alone.auditLog) }
        if alone.clearClipboard { #expect(mixed.clearClipboard) }
        var window = WindowInfo(id: 1)
        window.className = "emr"
        // A window gets the first hooks, and the strictest of all else.
        #expect(mixed.rules(for: window).starts(with: alone.rules(for: window)))
    }
}

struct SealPolicyTests {
    private static let rule = "[protect records]\nclass = records\nreveal = unlock"

    @Test func onlyThePolicysOwnLockersLiftItsSeal() throws {
        let environment = FakeEnvironment(policy: Self.rule)
        environment["/mine"] = "locker = mine"
        let settings = try environment.settings("--policy /mine --fallback-locker true")
        #expect(settings.rules.map(\.lockers) == [[.desktop, .system("i3lock -n")]])
    }

    @Test func withNoLockerChosenOnePasswordIsEnough() throws {
        let settings = try FakeEnvironment(policy: Self.rule).settings()
        #expect(settings.rules.first?.lockers == [.desktop, try #require(settings.locker)])
    }

    @Test(arguments: [
        ("", true), ("allow-disable = no", true), ("allow-disable = yes", false), ("max-disable = 5m", false),
    ])
    func onlyThePolicyCanLetDisablingStopItsRule(line: String, outlasts: Bool) throws {
        let settings = try FakeEnvironment(policy: line + "\n" + Self.rule).settings("--allow-disable=yes")
        #expect(settings.rules.map(\.outlastsDisabling) == [outlasts])
    }

    @Test func aLockOnASwitchIsAsStrongAsOneAtTheTimeout() throws {
        let settings = try FakeEnvironment(policy: "lock-on-switch = yes").settings("--session none --locker true")
        #expect(settings.session == nil)
        #expect(settings.requireLock)
    }
}

struct LockPolicyTests {
    private static let flags = "--known-locker mine --show-notifications"

    @Test func aPolicysTimeoutIgnoresTheUsersLockersAndCoversNotifications() throws {
        let settings = try FakeEnvironment(policy: "timeout = 5m").settings(Self.flags)
        #expect(settings.knownLockers.isEmpty)
        #expect(!settings.showNotifications)
    }

    @Test func aPolicysKnownLockersTakeThePlaceOfTheUsers() throws {
        let settings = try FakeEnvironment(policy: "timeout = 5m\nknown-locker = ours*").settings(Self.flags)
        #expect(settings.knownLockers == [Glob("ours*")])
    }

    @Test func withoutAPolicyTheyAreTheUsers() throws {
        let settings = try FakeEnvironment(user: "known-locker = first").settings(Self.flags)
        #expect(settings.knownLockers == [Glob("first"), Glob("mine")])
        #expect(settings.showNotifications)
    }

    @Test func aUserCannotTurnOffAPolicysFailClosed() throws {
        #expect(try FakeEnvironment(policy: "fail-closed = yes").settings("--fail-closed=no").failClosed)
    }
}
