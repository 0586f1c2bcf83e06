import Testing

@testable import IdleCore

/// Tests the behaviour that the command lines of xautolock and xss-lock rely on.
struct ImitationTests {
    private func xautolock(_ locker: World.Locker = .stays, _ configure: (inout Configuration) -> Void = { _ in })
        -> World
    {
        World.with(locker) {
            $0.imitated = [.xautolock]
            $0.onSleep = .count
            $0.repeatLocker = true
            configure(&$0)
        }
    }

    private func xssLock(_ configure: (inout Configuration) -> Void = { _ in }) -> World {
        let world = World {
            $0.imitated = [.xssLock]
            $0.followsServer = true
            $0.notifier = .shell("dim")
            configure(&$0)
        }
        world.saver = (5.m, 1.m)
        world.send(.saverActivated(.timeout))
        return world
    }

    private func times(of command: String, in world: World) -> [Int] {
        world.jobs.filter { $0.job.command.text == command }.map { Int($0.at.components.seconds) / 60 }
    }

    @Test(arguments: [true, false])
    func aCommandThatDeclinedIsAskedAgainOnRequest(repeats: Bool) {
        let world = xautolock(.locksNothing) { $0.repeatLocker = repeats }
        world.wait(35.m)
        world.locker = .stays
        world.wait(60.m)
        #expect(times(of: "locker", in: world) == (repeats ? [10, 20, 30, 40] : [10]))
    }

    @Test func aSuspendAsTheLockerRaisesNoAlarmAndDoesNotLoop() {
        let world = xautolock(.locksNothing)
        world.wait(until: 10.m + 100.ms)
        world.send(.sleepAnnounced(limit: 5.s))
        world.sleep(60.m)
        world.wait(15.m)
        #expect(times(of: "locker", in: world) == [10, 80])
        #expect(world.status.lockError == nil)
    }

    @Test(arguments: [("systemctl suspend", [10, 20]), ("i3lock; systemctl suspend", []), ("lock.sh", [])])
    func aSuspendComesThoughSomethingElseHasLocked(command: String, runs: [Int]) {
        let world = xautolock { $0.timeoutLocker = .shell(command) }
        world.send(.lockDemanded(.logind))
        world.wait(25.m)
        #expect(times(of: command, in: world) == runs)
    }

    @Test(arguments: [World.Locker.stays, .forks, .hangs])
    func theKillerRepeatsAndCountsFromAWake(locker: World.Locker) {
        let world = xautolock(locker) { $0.killer = .shell("killer") }
        world.wait(until: 55.m)
        world.sleep(100.m)
        world.wait(30.m)
        #expect(times(of: "killer", in: world) == [30, 50, 175])
    }

    @Test func theKillerWaitsWhileSomeoneTypesAndEndsWithTheLock() {
        let world = xautolock { $0.killer = .shell("killer") }
        world.input(at: 25.m)
        world.wait(until: 50.m)
        world.unlock()
        for minute in 51...100 { world.input(at: minute.m) }
        #expect(times(of: "killer", in: world) == [45])
    }

    @Test(arguments: [(World.Locker.locksNothing, [Int]()), (.fails, [15])])
    func theKillerFollowsAFailureAndNoCommandThatDeclined(locker: World.Locker, runs: [Int]) {
        let world = xautolock(locker) {
            $0.killer = .shell("killer")
            $0.killTime = 5.m
        }
        world.wait(19.m)
        #expect(times(of: "killer", in: world) == runs)
    }

    @Test(arguments: [Event.lockDemanded(.logind), .saverActivated(.request), .sleepAnnounced(limit: 5.s)])
    func whatTheTimeoutsCommandAsksForRunsTheLocker(event: Event) {
        let world = World { $0.timeoutLocker = .shell("at timeout") }
        world.wait(until: 10.m + 2.ms)
        world.send(event)
        world.wait(3.s)
        #expect(world.commands == ["at timeout", "locker"])
        #expect(world.status.isConfirmed)
        #expect(!world.notices.contains { if case .lockFailed = $0 { true } else { false } })
    }

    @Test func theLockerFollowsATimeoutsCommandThatFails() {
        let world = World { $0.timeoutLocker = .shell("at timeout") }
        world.timeoutLocker = .fails
        world.wait(11.m)
        #expect(world.commands == ["at timeout", "locker"])
    }

    @Test func inputAtAScreenThatIsKeptShutRunsNoSuspend() {
        let world = World.with(.fails) {
            $0.timeoutLocker = .shell("at timeout")
            $0.requireLock = true
            $0.failClosed = true
        }
        world.input(at: 11.m)
        world.wait(1.m)
        #expect(times(of: "at timeout", in: world) == [10])
        #expect(times(of: "locker", in: world).last == 11)
    }

    @Test(arguments: [true, false], [true, false])
    func aRequestIsLeftToTheRealXSSLockUnlessThereIsAPolicy(isRunning: Bool, hasPolicy: Bool) {
        let line = WrittenSetting(section: "", key: "locker", value: "locker", isRepeatable: false)
        let world = xautolock { $0.policy.written = hasPolicy ? [line] : [] }
        world.isBesideXSSLock = isRunning
        world.send(.lockDemanded(.logind))
        let isLeft = isRunning && !hasPolicy
        if isLeft { world.startLockerByHand() }
        world.wait(3.s)
        #expect(world.commands == [isLeft ? "true" : "locker"])
        #expect(world.status.isConfirmed)
    }

    @Test func theNotifierIsHungUpOnAtInputOrAResetAndEndedAtTheLock() {
        let world = xssLock()
        world.commandResult = { _ in nil }
        world.input(at: 5.m + 30.s)
        world.wait(until: 11.m)
        world.resetCounter()
        world.send(.saverReset)
        world.wait(20.m)
        #expect(world.times(of: .hangUp(1)) == [5.m + 30.s])
        #expect(world.times(of: .hangUp(2)) == [11.m])
        #expect(world.times(of: .end(3)).count == 1)
    }

    @Test(arguments: [true, false])
    func aMonitorThatIsTurnedOffLocksOnlyAsUnderXSSLock(isLike: Bool) {
        let world = isLike ? xssLock() : World()
        world.send(.saverActivated(.powerSaving))
        #expect(world.lockTimes.count == (isLike ? 1 : 0))
    }

    @Test(arguments: [true, false])
    func withNoTimeoutSleepAndStepsStillWork(isByXset: Bool) {
        let dim = Step(name: "dim", after: 30.m, run: .shell("step"), undo: nil)
        let world = xssLock {
            $0.steps = [dim]
            $0.followsServer = isByXset
            $0.hasTimeout = isByXset
        }
        world.saver.timeout = .zero
        world.wait(600.m)
        #expect(world.commands == ["step"])
        #expect(world.status.timeout == nil)
        world.send(.sleepAnnounced(limit: 5.s))
        #expect(world.lockTimes.count == 1)
    }

    @Test(arguments: [("suspend", [6]), ("i3lock -n", [])])
    func theSecondStageFollowsANotifierThatLocks(command: String, runs: [Int]) {
        let world = xssLock { $0.locker = .shell(command) }
        world.wait(until: 5.m + 1.s)
        world.startLockerByHand(.forks)
        world.wait(20.m)
        #expect(times(of: command, in: world) == runs)
        #expect(world.status.isConfirmed)
    }

    @Test func aFilmOnTheBusKeepsTheServerFromBlankingUpToTheCeiling() {
        let world = World()
        world.send(.inhibitorsChanged(.dbus, [.film]))
        world.wait(300.m)
        #expect(world.times(of: .desktop(.suspendSaver(true))) == [.zero])
        #expect(world.times(of: .desktop(.suspendSaver(false))) == [240.m])
    }
}
