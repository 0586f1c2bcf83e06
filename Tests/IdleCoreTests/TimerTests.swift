import Testing

@testable import IdleCore

/// Steps with conditions, the battery, `locker = none` and `--idle`.
struct TimerTests {
    private static func step(_ name: String, after: Duration, _ change: (inout Step) -> Void = { _ in }) -> Step {
        var step = Step(name: name, after: after, run: .shell(name), undo: .shell("un" + name))
        change(&step)
        return step
    }

    private func times(of command: String, in world: World) -> [Duration] {
        world.jobs.filter { $0.job.command.text == command }.map(\.at)
    }

    // MARK: Conditions

    @Test func aStepForTheLockWaitsForItAndCountsFromEachKey() {
        let world = World { $0.steps = [Self.step("off", after: 30.s) { $0.conditions = [.locked] }] }
        world.wait(10.m - 1.s)
        #expect(world.commands == [])
        world.input(at: 20.m)
        world.wait(1.m)
        #expect(world.commands == ["locker", "off", "unoff", "off"])
        #expect(times(of: "off", in: world).last == 20.m + 30.s)
    }

    @Test(arguments: [World.Locker.slow, .hangs])
    func aStepForTheLockGivesASlowLockerItsTime(locker: World.Locker) throws {
        let world = World { $0.steps = [Self.step("off", after: 30.s) { $0.conditions = [.locked] }] }
        world.locker = locker
        world.wait(11.m)
        #expect(try #require(times(of: "off", in: world).first) >= 10.m + 3.s)
    }

    @Test func aStepThatIsEditedDoesNotRunAgainBeforeItsUndo() {
        let world = World { $0.steps = [Self.step("dim", after: 1.m)] }
        world.wait(3.m)
        var edited = world.machine.configuration
        edited.steps[0].after = 2.m
        world.send(.reconfigured(edited))
        world.input(at: 4.m)
        #expect(world.commands == ["dim", "undim"])
    }

    @Test func underIdleALateStepWaitsOutTheGrace() {
        let world = World {
            $0.grace = 20.s
            $0.steps = [Self.step("dim", after: 9.m), Self.step("suspend", after: 20.m)]
        }
        world.request(.idle)
        world.wait(1.m)
        #expect(world.commands == ["dim", "locker", "suspend"])
    }

    @Test func idleSaysThatItDoesNotLockWithNoTimeout() {
        let world = World { $0.hasTimeout = false }
        #expect(
            world.reply(to: world.request(.idle)) == .remark("the timeout is off, so only the steps run; --lock locks"))
    }

    @Test func aStepThatDidNotRunHasNoUndoAndWaitsNoLongerThanTheAbsence() {
        let world = World { $0.steps = [Self.step("nap", after: 1.m) { $0.conditions = [.battery, .unlocked] }] }
        world.input(at: 5.m)
        world.send(.powerChanged(isOnBattery: true))
        world.wait(2.m)
        #expect(world.commands == ["nap"])
        #expect(times(of: "nap", in: world) == [6.m])
    }

    @Test func aFilmIsAskedAboutWhenAConditionComesTrueLate() {
        let world = World {
            $0.timeout = 60.m
            $0.steps = [Self.step("nap", after: 1.m) { $0.conditions = [.battery] }]
        }
        world.desktopInhibitors = InhibitorFacts(saverSuspenders: [.init(client: 1, name: "mpv")])
        world.wait(20.m)
        world.send(.powerChanged(isOnBattery: true))
        world.wait(20.m)
        #expect(world.commands == [])
    }

    @Test func notWhenHoldsOnlyItsStepWhichThenHasItsWholeTime() {
        let world = World {
            $0.steps = [Self.step("nap", after: 1.m) { $0.notWhen = [.shell("busy")] }, Self.step("dim", after: 2.m)]
        }
        world.commandResult = { [unowned world] in (.zero, $0.role == "not-when" && world.now >= 30.m ? 1 : 0) }
        world.wait(60.m)
        #expect(times(of: "dim", in: world) == [2.m])
        #expect(world.lockTimes == [10.m])
        #expect(times(of: "nap", in: world) == [31.m])
    }

    @Test func aNotWhenThatHangsDelaysNeitherTheLockNorItsStepForLong() {
        let world = World { $0.steps = [Self.step("nap", after: 10.m - 1.s) { $0.notWhen = [.shell("busy")] }] }
        world.commandResult = { _ in nil }
        world.wait(11.m)
        #expect(world.lockTimes == [10.m])
        #expect(times(of: "nap", in: world) == [10.m + 1.s])
    }

    @Test func anInhibitorUndoesTheDimmingButNotAStepThatIgnoresIt() {
        let world = World {
            $0.steps = [Self.step("dim", after: 1.m), Self.step("away", after: 2.m) { $0.ignoresInhibitors = true }]
        }
        world.wait(3.m)
        world.send(.inhibitorsChanged(.dbus, [.film]))
        world.input(at: 4.m)
        world.wait(20.m)
        #expect(world.commands == ["dim", "away", "undim", "unaway", "away"])
        #expect(times(of: "undim", in: world) == [3.m])
    }

    @Test func underTheLockAnInhibitorUndoesNothing() {
        let world = World { $0.steps = [Self.step("dim", after: 1.m)] }
        world.request(.lock)
        world.wait(3.m)
        world.send(.inhibitorsChanged(.dbus, [.film]))
        #expect(world.commands == ["locker", "dim"])
    }

    // MARK: The battery

    @Test(arguments: [(1.m, 2.m), (5.m, 5.m + 30.s), (10.m - 5.s, 10.m)])
    func pullingThePlugShortensTheTimeoutAndLeavesTimeToWarn(pulledAt: Duration, lockedAt: Duration) {
        let world = World {
            $0.batteryTimeout = 2.m
            $0.warn = 30.s
        }
        world.wait(pulledAt)
        world.send(.powerChanged(isOnBattery: true))
        world.killKeptDaemon()
        #expect(world.status.timeout == 2.m)
        world.wait(20.m)
        #expect(world.lockTimes == [lockedAt])
    }

    @Test func uPowerIsFollowedOnlyForASettingThatNeedsIt() {
        #expect(World().times(of: .followPower(true)) == [])
        #expect(World { $0.batteryTimeout = 1.m }.times(of: .followPower(true)) == [.zero])
    }

    // MARK: No locker

    private func kiosk() -> World {
        World(windows: [.make(10)]) {
            $0.neverLocks = true
            $0.rules = [.emr()]
            $0.steps = [Self.step("reset", after: 20.m)]
        }
    }

    @Test func aKioskClearsRunsItsStepsAndComesBackAtInput() {
        let world = kiosk()
        world.wait(15.m)
        world.killKeptDaemon()
        world.wait(60.m)
        #expect(world.status.cleared == [10])
        #expect(world.notices.count { $0 == .timeout } == 1)
        world.input()
        #expect(world.covered.isEmpty)
        #expect(world.commands == ["reset", "unreset"])
    }

    @Test func aKioskSleepsAtOnceAndRefusesToLock() {
        let world = kiosk()
        #expect(world.reply(to: world.request(.lock)) == .error(.failed, Configuration.noLockerText))
        world.send(.sleepAnnounced(limit: 5.s))
        #expect(!world.holdsSleep)
        world.sleep(1.m)
        #expect(world.status.cleared == [10])
        #expect(world.commands == [])
    }

    @Test func aKioskThatIsGivenALockerLocks() {
        let world = kiosk()
        world.wait(15.m)
        var configuration = world.machine.configuration
        configuration.neverLocks = false
        world.send(.reconfigured(configuration))
        world.wait(5.s)
        #expect(world.status.isConfirmed)
    }

    // MARK: --idle

    @Test func idleLocksFirstAndThenRunsEachStepAfterTheLast() {
        let world = World { $0.steps = [Self.step("nap", after: 60.m), Self.step("off", after: 20.m)] }
        world.commandResult = { _ in (1.s, 0) }
        world.send(.inhibitorsChanged(.dbus, [.film]))
        world.input()
        world.request(.idle)
        world.input(.release, at: 400.ms)
        world.wait(10.s)
        #expect(world.commands == ["locker", "off", "nap"])
        #expect(times(of: "nap", in: world) == times(of: "off", in: world).map { $0 + 1.s })
        world.input()
        world.wait(10.s)
        #expect(world.commands.suffix(2) == ["unnap", "unoff"])
    }

    @Test func aReturnCancelsTheStepsThatIdleHasYetToStart() {
        let world = World {
            $0.grace = 1.m
            $0.steps = [Self.step("off", after: 8.m), Self.step("nap", after: 9.m)]
        }
        world.commandResult = { _ in (1.s, 0) }
        world.request(.idle)
        world.input(at: 500.ms)
        world.wait(5.m)
        #expect(world.commands == ["off", "unoff"])
    }

    @Test func aWakeDoesNotRepeatTheSuspendOfIdle() {
        let world = World { $0.steps = [Step(name: "nap", after: 60.m, run: .shell("nap"), undo: nil)] }
        world.request(.idle)
        world.wait(5.s)
        world.sleep(60.m)
        world.wait(59.m)
        #expect(times(of: "nap", in: world).count == 1)
    }
}
