import IdleCore
import TestSupport
import Testing

@testable import Settings

struct PolicyTests {
    @Test func durationsAreCeilingsAndDefaults() throws {
        let host = FakeHost(policy: "timeout = 30m\ngrace = 10s\nwarn = 1m")
        #expect(try host.settings().timeout == .seconds(1800) && host.settings().grace == .seconds(10))
        #expect(try host.settings("--timeout 1h").timeout == .seconds(1800))
        let tighter = try host.settings("--timeout 20s --grace 0")
        #expect([tighter.timeout, tighter.grace, tighter.warn] == [.seconds(20), .zero, .seconds(10)])
    }

    @Test func aUsersOwnLockerHasToLock() throws {
        let settings = try FakeHost(policy: "timeout = 5m").settings(
            "--locker true --require-lock=no --fallback-locker true")
        #expect(
            settings.locker == .shell("true") && settings.requireLock && settings.fallbackLocker == .system("i3lock -n")
        )
    }

    @Test(arguments: [
        FileReading.unreadable("Permission denied"), .tooLarge,
        .contents(Array("locker = evil".utf8), isRootsAlone: false),
        .contents(Array("timeout = 1h\ngrace = 1h\nallow-exit = yes\ntimeuot = 1m".utf8), isRootsAlone: true),
        .contents(Array("timeout = xset".utf8), isRootsAlone: true),
    ])
    func aBrokenPolicyMeansStrictDefaults(_ file: FileReading) throws {
        let host = FakeHost()
        host.files[Sources.systemPolicy] = file
        let settings = try host.settings("--timeout 9h --grace 1h --start-disabled")
        #expect(settings.problems.count == 1 && settings.problems[0].hasPrefix(Sources.systemPolicy))
        #expect(settings.timeout == .seconds(600) && settings.grace == .zero && settings.maxInhibit == .zero)
        #expect(!settings.startDisabled && !settings.policy.allowDisable && !settings.policy.allowExit)
        #expect(settings.locker == .program(["i3lock", "-n"]))
    }

    @Test func theValidLinesOfABrokenPolicyStillTighten() throws {
        let settings = try FakeHost(policy: "timeout = 2m\nwran = 1s\n[protect a]\nclass = emr").settings()
        #expect(
            settings.timeout == .seconds(120) && settings.policy.timeout == .seconds(120) && settings.rules.count == 1)
    }

    private static let values: [(String, [String])] = [
        ("timeout", ["1m", "20m", "9h"]), ("grace", ["0", "10s", "9h"]), ("max-inhibit", ["0", "1h", "off"]),
        ("locker", ["true", "slock"]), ("now-locker", ["true"]), ("fallback-locker", ["true"]),
        ("require-lock", ["yes", "no"]),
        ("on-sleep", ["lock", "count", "restart"]), ("start-disabled", ["yes", "no"]),
        ("logoff-after", ["1h", "9h", "off"]),
        ("logoff", ["true"]), ("allow-disable", ["yes", "no"]), ("allow-exit", ["yes", "no"]), ("session", ["c9"]),
        ("max-disable", ["5m", "9h", "off"]), ("window-timeout", ["1m", "9h", "off"]), ("reveal", ["click", "unlock"]),
        ("audit-log", ["syslog", "off"]), ("protect", ["emr"]), ("on-clear", ["a", "b"]),
        ("clear-clipboard", ["yes", "no"]),
    ]

    private static func randomSettings(_ random: inout Seeded) -> [(key: String, value: String)] {
        values.compactMap { random.oneIn(3) ? ($0, random.pick($1)) : nil }
    }

    @Test(arguments: 0..<4)
    func noFileFlagOrSecondPolicyYieldsLessThanThePolicyAlone(seed: Int) throws {
        var random = Seeded(seed)
        func file(_ settings: [(key: String, value: String)]) -> String { settings.map { "\($0)=\($1)\n" }.joined() }
        for _ in 0..<100 {
            let policy =
                [(key: "timeout", value: random.pick(["5m", "30m"]))] + Self.randomSettings(&random).dropFirst()
            let host = FakeHost(policy: file(policy))
            let alone = try host.settings()
            host[FakeHost.userFile] =
                file(Self.randomSettings(&random)) + "[protect emr]\nclass = emr\ntimeout = 9h\non-clear = c"
            host["/mine"] = file(Self.randomSettings(&random))
            let flags =
                Self.randomSettings(&random).map { "--\($0)=\($1)" } + [
                    random.pick(["--timeout=xset", "-detectsleep"])
                ]
            let mixed = try host.resolve(["xlull", "--policy", "/mine"] + flags.reversed()).configuration
            expect(mixed, isNoWeakerThan: alone, named: policy.map(\.key))
        }
    }

    private func expect(_ mixed: Configuration, isNoWeakerThan alone: Configuration, named: [String]) {
        func isWithin(_ value: Duration?, _ ceiling: Duration?) -> Bool {
            ceiling.map { value ?? $0 * 2 + .seconds(1) <= $0 } ?? true
        }
        #expect(
            mixed.timeout <= alone.timeout && mixed.grace <= alone.grace
                && isWithin(mixed.policy.timeout, alone.policy.timeout))
        #expect(isWithin(mixed.maxInhibit, alone.maxInhibit) && isWithin(mixed.logoffAfter, alone.logoffAfter))
        #expect(isWithin(mixed.policy.maxDisable, alone.policy.maxDisable))
        #expect(alone.policy.allowDisable || !mixed.policy.allowDisable)
        #expect(alone.policy.allowExit || !mixed.policy.allowExit)
        #expect(mixed.onSleep == alone.onSleep && mixed.startDisabled == alone.startDisabled)
        #expect((mixed.requireLock || !alone.requireLock) && mixed.fallbackLocker == alone.fallbackLocker)
        if named.contains("locker") { #expect(mixed.locker == alone.locker && mixed.nowLocker == alone.nowLocker) }
        if alone.logoffAfter != nil { #expect(mixed.logoff == alone.logoff && mixed.session == alone.session) }
        if alone.auditLog != nil { #expect(mixed.auditLog == alone.auditLog) }
        if alone.clearClipboard { #expect(mixed.clearClipboard) }
        var window = WindowInfo(id: 1)
        window.className = "emr"
        guard let strict = alone.rule(for: window) else { return }
        let rule = mixed.rule(for: window)
        #expect(isWithin(rule?.timeout, strict.timeout) && (strict.onClear == nil || rule?.onClear == strict.onClear))
        #expect(!strict.isFromPolicy || (rule?.isFromPolicy == true && rule?.reveal == .unlock))
    }
}
