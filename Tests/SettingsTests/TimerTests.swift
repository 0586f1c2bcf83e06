import IdleCore
import Testing

@testable import Settings

/// A step's conditions, `battery-timeout` and `locker = none`.
struct TimerTests {
    @Test func aStepsKeysReadBackFromTheListing() throws {
        let file = "[step s]\nafter = 1m\nrun = a\nWhen = Locked\nwhen = battery\nnot_when = b\nignore-inhibitors = yes"
        let environment = FakeEnvironment(user: "locker = None\n" + file)
        let resolved = try environment.resolve(["xlull"])
        let step = try #require(resolved.configuration.steps.first)
        #expect(step.conditions == [.locked, .battery])
        #expect(step.notWhen == [.shell("b")])
        #expect(step.ignoresInhibitors)
        #expect(resolved.configuration.neverLocks)
        #expect(Resolved(listing: resolved.listing, on: environment).configuration.steps == [step])
    }

    @Test func conditionsThatExcludeEachOtherAreReported() throws {
        let environment = FakeEnvironment(user: "[step s]\nafter = 1m\nrun = a\nwhen = mains\nwhen = battery")
        #expect(try environment.resolve(["xlull"]).warnings.first?.hasPrefix("[step s] never runs") == true)
    }

    @Test func aPolicysTimeoutCapsTheBatterys() throws {
        #expect(
            try FakeEnvironment(policy: "timeout = 5m").settings("--battery-timeout 1h").batteryTimeout == .seconds(300)
        )
    }

    @Test(arguments: [
        ("--timeout 2m", 120), ("--timeout 1h", 300), ("--timeout 2m --battery-timeout 4m", 240), ("", 300),
    ])
    func aPolicysBatteryTimeoutIsACeiling(flags: String, seconds: Int) throws {
        #expect(try FakeEnvironment(policy: "battery-timeout = 5m").settings(flags).batteryTimeout == .seconds(seconds))
    }

    @Test func nothingStretchesAPolicysBatteryTimeout() throws {
        let flags = "--timeout 2h --grace 1h --max-inhibit off --start-disabled"
        let settings = try FakeEnvironment(policy: "battery-timeout = 5m").settings(flags)
        #expect(settings.timeout == .seconds(7200))
        #expect([settings.grace, settings.maxInhibit] == [.zero, .zero])
        #expect(!settings.startDisabled)
        #expect(!settings.policy.allowDisable)
    }

    @Test(arguments: [("", nil), ("battery-timeout = 5m", Duration.seconds(300))])
    func aTimeoutThatIsSetHoldsOnBatteryToo(policy: String, onBattery: Duration?) throws {
        let environment = FakeEnvironment(user: "battery-timeout = 3m", policy: policy)
        var running = RunningSettings(Sources(), on: environment)
        #expect(try running.set(["--timeout=45m"], until: nil).configuration.batteryTimeout == onBattery)
        #expect(try running.unset().configuration.batteryTimeout == .seconds(180))
    }

    @Test(arguments: [("when = battery", "[step] section"), ("[step s]\nwhen = locked, battery", "a line of its own")])
    func aMisplacedConditionIsExplained(file: String, advice: String) throws {
        #expect(try FakeEnvironment(user: file).settings().problems.contains { $0.contains(advice) })
    }

    @Test(arguments: [
        ("timeout = 5m", false), ("[protect r]\nclass = a\nreveal = password", false), ("lock-on-switch = yes", false),
        ("locker = none\ntimeuot = 5m", false), ("locker = i3lock", false), ("locker = none\ntimeout = 5m", true),
        ("[protect r]\nclass = a", true), ("battery-timeout = 5m", false), ("on-sleep = lock", false),
        ("require-lock = yes", false), ("fail-closed = yes", false), ("logoff-after = 1h", false),
    ])
    func aPolicyThatNeedsALockIgnoresTheUsersNone(policy: String, neverLocks: Bool) throws {
        #expect(try FakeEnvironment(policy: policy).settings("--locker none").neverLocks == neverLocks)
    }

    @Test func aKioskNeedsNoLockerInstalled() throws {
        let environment = FakeEnvironment()
        environment.programs = []
        #expect(try environment.resolve(["xlull", "--locker", "none"]).problems == [])
    }
}
