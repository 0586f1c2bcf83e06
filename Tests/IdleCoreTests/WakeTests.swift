import Testing

@testable import IdleCore

/// Tests the commands that run before and after a sleep, wakes with nobody there, and idleness under the lock.
struct WakeTests {
    private func world(_ more: (inout Configuration) -> Void = { _ in }) -> World {
        let world = World {
            $0.beforeSleep = .shell("before")
            $0.afterWake = .shell("after")
            more(&$0)
        }
        world.commandResult = { _ in (2.s, 0) }
        return world
    }

    @Test(arguments: SleepMode.allCases, [(5.s, 2.s), (1.s, 900.ms)])
    func sleepWaitsForItsCommandWithinTheLimitAndTheLockDoesNot(mode: SleepMode, times: (Duration, Duration)) {
        let world = world { $0.onSleep = mode }
        world.send(.sleepAnnounced(limit: times.0))
        world.wait(5.s)
        #expect(world.times(of: .holdSleep(false)) == [times.1])
        #expect(world.lockTimes == (mode == .lock ? [.zero] : []))
    }

    @Test func suspendThenHibernateIsOneSleep() {
        let world = world {
            $0.logoffAfter = 60.m
            $0.logoff = .shell("log off")
        }
        world.send(.sleepAnnounced(limit: 5.s))
        world.wait(3.s)
        for _ in 0..<2 {
            world.sleep(120.m)
            world.wait(2.s)
        }
        #expect(world.commands == ["before", "locker"])
        world.send(.resumed(slept: .zero))
        world.wait(50.s)
        #expect(world.commands == ["before", "locker", "after"])
        world.wait(10.s)
        #expect(world.commands == ["before", "locker", "after", "log off"])
    }

    @Test(arguments: [true, false])
    func aSleepWhoseEndIsNeverAnnouncedEndsAllTheSame(isSomebodyThere: Bool) {
        let world = world()
        world.send(.sleepAnnounced(limit: 5.s))
        world.wait(3.s)
        world.sleep(60.m)
        if isSomebodyThere { world.input(at: 60.m + 4.s) }
        world.wait(5.m)
        #expect(world.times(of: .assumeSleepIsOver) == [60.m + (isSomebodyThere ? 4.s : 33.s)])
        #expect(world.commands == ["before", "locker", "after"])
    }

    @Test func aSuccessorDoesNotRunTheCommandAgain() {
        let world = world()
        world.send(.sleepAnnounced(limit: 5.s))
        world.wait(1.s)
        world.killKeptDaemon()
        world.send(.sleepAnnounced(limit: 5.s))
        #expect(world.holdsSleep)
        #expect(world.commands.count { $0 == "before" } == 1)
    }

    @Test func theIdleHintFollowsTheIdleTimeUnderALock() {
        let world = World()
        world.request(.lock)
        world.input(at: 15.m)
        world.wait(15.m)
        #expect(world.times(of: .setIdleHint(true)) == [10.m, 25.m])
        #expect(world.times(of: .setIdleHint(false)) == [15.m])
    }
}
