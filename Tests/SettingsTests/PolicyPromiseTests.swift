import TestSupport
import Testing

@testable import IdleCore
@testable import Settings

/// Promise 6 of docs/architecture.md, over seeded random policies, files, flags, requests and second lines.
struct PolicyPromiseTests {
    private typealias Lines = [(key: String, value: String)]

    /// Values to try, for every setting but `step`, which a file writes as a section.
    private static let values: [(keys: [String], values: [String])] = [
        (["timeout"], ["1m", "20m", "9h"]), (["grace"], ["0", "10s", "9h"]),
        (["warn", "corner-delay"], ["1s", "50s"]),
        (["max-inhibit"], ["0", "1h", "off"]), (["logoff-after"], ["1h", "9h", "off"]), (["kill-time"], ["1h", "9h"]),
        (["max-disable", "window-timeout", "battery-timeout"], ["1m", "9h", "off"]),
        (["locker", "now-locker", "fallback-locker"], ["true", "slock", "desktop", "none"]),
        (["timeout-locker", "notifier", "logoff", "login", "killer", "not-when"], ["true", "ask"]),
        (["before-sleep", "after-wake", "xset-notifier"], ["a", "b"]), (["on-xset"], ["ignore", "timeout"]),
        (["on-lock", "on-unlock", "on-lock-failure", "on-clear", "on-restore"], ["a", "b"]),
        (["require-lock", "repeat-locker", "fail-closed", "lock-on-switch", "start-disabled"], ["yes", "no"]),
        (["keep-notifier", "show-notifications", "clear-clipboard", "allow-disable", "allow-exit"], ["yes", "no"]),
        (["not-when-fullscreen", "not-when-audio"], ["yes", "no"]),
        (["known-locker", "ignore-inhibitor", "ignore-device", "notice"], ["*", "x"]),
        (["corner-size", "ignore-motion"], ["1", "500"]), (["corners"], ["----", "+000"]),
        (["on-sleep"], ["lock", "count", "restart"]), (["session"], ["c9"]), (["audit-log"], ["syslog", "off"]),
        (["protect"], ["emr"]), (["reveal"], ["click", "unlock", "password"]),
        (["scope"], ["title", "window", "program"]),
        (["action"], ["cover", "close"]), (["like"], ["xautolock", "xss-lock"]),
    ]

    private static let pairs = [
        ["-time", "60", "-locker", "true", "-nowlocker", "true", "-detectsleep"],
        ["--ignore-sleep", "--session", "c9", "--transfer-sleep-lock", "--", "true"],
    ]

    private static func randomLines(_ random: inout Seeded) -> Lines {
        values.flatMap { keys, values in keys.compactMap { random.oneIn(4) ? ($0, random.pick(values)) : nil } }
    }

    private static func file(_ lines: Lines) -> String {
        lines.map { "\($0)=\($1)\n" }.joined()
    }

    /// Ensures that every setting, even a new one, has values above, so that its declared rule for weakening is tested.
    @Test func everySettingIsTried() {
        #expect(Set(Self.values.flatMap(\.keys) + ["step"]) == Set(Setting.all.map(\.name)))
    }

    @Test(arguments: 0..<4)
    func nothingThatTheUserAddsYieldsLessThanThePolicyAlone(seed: Int) throws {
        var random = Seeded(seed)
        var joins = 0
        for _ in 0..<60 {
            let policy = random.oneIn(4) ? [] : Self.randomLines(&random)
            let environment = FakeEnvironment(
                policy: Self.file(policy) + "[protect sealed]\nclass = emr\ntimeout = 2m\nreveal = unlock")
            let alone = try environment.settings()
            let named = Set(policy.map(\.key) + policy.filter { $0 == ("locker", "none") }.map(\.value))
            environment[FakeEnvironment.userFile] =
                Self.file(Self.randomLines(&random)) + "[protect emr]\nclass = emr\ntimeout = 9h\non-clear = c"
            environment["/mine"] = Self.file(Self.randomLines(&random))
            let flags =
                [random.pick(["--timeout=xset", "--timeout=off", "-detectsleep"])]
                + Self.randomLines(&random).map { "--\($0)=\($1)" }
            let mixed = try environment.resolve(["xlull", "--policy", "/mine"] + flags).configuration
            expect(mixed, isNoWeakerThan: alone, naming: named)

            let lines = random.oneIn(2) ? Self.pairs : Self.pairs.reversed()
            var running = RunningSettings(try Invocation(arguments: ["xlull"] + lines[0]).sources, on: environment)
            if let joined = try running.join(Invocation(arguments: ["xlull"] + lines[1]).wordsToJoinWith ?? [], for: 1)
            {
                joins += 1
                expect(joined.configuration, isNoWeakerThan: alone, naming: named)
            }
            for (key, value) in Self.randomLines(&random).filter({ _ in random.oneIn(4) }) {
                guard let set = try? running.set(["--\(key)=\(value)"], until: nil) else { continue }
                expect(set.configuration, isNoWeakerThan: alone, naming: named)
            }
        }
        #expect(joins > 30)
    }

    /// True if the value does not exceed the ceiling. For either argument, nil means no limit.
    private func isWithin(_ value: Duration?, _ ceiling: Duration?) -> Bool {
        guard let ceiling else { return true }
        guard let value else { return false }
        return value <= ceiling
    }

    private func expect(_ mixed: Configuration, isNoWeakerThan alone: Configuration, naming named: Set<String>) {
        if named.contains("timeout") {
            #expect(mixed.hasTimeout)
            #expect(mixed.timeout <= alone.timeout)
            #expect(mixed.batteryTimeout ?? .zero <= alone.timeout)
            #expect(mixed.grace <= alone.grace)
            #expect(isWithin(mixed.maxInhibit, alone.maxInhibit))
            #expect(mixed.onSleep == alone.onSleep)
            #expect(mixed.startDisabled == alone.startDisabled)
            #expect(mixed.showNotifications == alone.showNotifications)
        }
        if named.contains("timeout") || alone.lockOnSwitch {
            #expect(mixed.session == alone.session)
            #expect(mixed.knownLockers == alone.knownLockers)
            #expect(mixed.fallbackLocker == alone.fallbackLocker)
        }
        if named.contains("locker") {
            #expect(mixed.locker == alone.locker)
            #expect(mixed.prefersDesktop == (named.contains("none") && alone.prefersDesktop))
            #expect(mixed.nowLocker == alone.nowLocker)
            #expect(mixed.timeoutLocker == alone.timeoutLocker)
        }
        if alone.logoffAfter != nil {
            #expect(mixed.logoff == alone.logoff)
            #expect(mixed.session == alone.session)
        }
        if !alone.neverLocks { #expect(!mixed.neverLocks) }
        if named.contains("battery-timeout") { #expect(isWithin(mixed.batteryTimeout, alone.batteryTimeout)) }
        #expect(isWithin(mixed.policy.timeout, alone.policy.timeout))
        #expect(isWithin(mixed.logoffAfter, alone.logoffAfter))
        #expect(isWithin(mixed.policy.maxDisable, alone.policy.maxDisable))
        if !alone.policy.allowDisable { #expect(!mixed.policy.allowDisable) }
        if !alone.policy.allowExit { #expect(!mixed.policy.allowExit) }
        for guarantee in [\Configuration.requireLock, \.failClosed, \.lockOnSwitch, \.clearClipboard]
        where alone[keyPath: guarantee] {
            #expect(mixed[keyPath: guarantee])
        }
        if alone.auditLog != nil { #expect(mixed.auditLog == alone.auditLog) }
        var window = WindowInfo(id: 1)
        window.className = "emr"
        // The policy's rules must come first, because a window takes its hooks from the first rule that has them. For
        // everything else it takes the strictest value.
        #expect(mixed.rules(for: window).starts(with: alone.rules(for: window)))
    }
}
