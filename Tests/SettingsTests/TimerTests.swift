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
        ("timeout = 5m", false), ("[protect r]\nclass = a\nreveal = password", false), ("lock-on-switch = yes", false),
        ("locker = none\ntimeuot = 5m", false), ("locker = i3lock", false), ("locker = none\ntimeout = 5m", true),
        ("[protect r]\nclass = a", true),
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
