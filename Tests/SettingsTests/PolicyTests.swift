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

    @Test func aSecondPolicyFlagDoesNotReplaceTheFirst() throws {
        let environment = FakeEnvironment()
        environment["/first"] = "timeout = 5m\nlocker = slock"
        environment["/second"] = "timeout = 9h\nlocker = true\nclear-clipboard = yes"
        let settings = try environment.settings("--policy /first --policy /second")
        #expect(settings.timeout == .seconds(300))
        #expect(settings.locker?.text == "slock")
        #expect(settings.clearClipboard)
    }

    @Test func whatImpliesAValueIsASetting() {
        let named = Setting.all.flatMap { setting -> [String] in
            if case .policy(let promises, let exceptions, _) = setting.weakens { promises + exceptions } else { [] }
        }
        #expect(!named.isEmpty)
        #expect(named.filter { Setting.named($0) == nil } == [])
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

    @Test func theUsersPathDoesNotChooseThePolicysLocker() throws {
        let environment = FakeEnvironment(policy: Self.rule)
        environment.programs = ["xsecurelock", "slock", "/usr/bin/slock"]
        #expect(try environment.settings().rules.first?.lockers == [.desktop, .system("slock")])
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
