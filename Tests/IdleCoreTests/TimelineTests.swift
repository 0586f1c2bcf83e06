import Testing

@testable import IdleCore

struct TimelineTests {
    private let world = World(windows: [.make(10), .make(20, "other")]) {
        $0.warn = 30.s
        $0.grace = 10.s
        $0.rules = [.emr()]
    }

    @Test func anAbsenceWarnsClearsLocksAndRestores() {
        world.wait(until: 11.m)
        #expect(world.times(of: .warning(remaining: 30.s)) == [9.m + 30.s])
        #expect(world.times(of: .cleared([10], rules: ["emr"], reason: "timeout")) == [10.m])
        #expect(world.lockTimes == [10.m + 10.s])
        #expect(world.state == .locked)
        #expect(world.status.isConfirmed)
        world.wait(until: 300.m)
        world.unlock()
        #expect(world.lockTimes.count == 1)
        #expect(world.covered.isEmpty)
        #expect(world.status.remaining == 10.m)
    }

    @Test(arguments: [9.m + 40.s, 10.m + 5.s])
    func inputBeforeTheLockStartsAfresh(at time: Duration) {
        world.input(at: time)
        #expect(world.state == .active)
        #expect(world.covered.isEmpty)
        #expect(world.notices.contains(.active))
        world.wait(60.m)
        #expect(world.lockTimes == [time + 10.m + 10.s])
    }

    @Test func theReleaseOfAKeyRestoresNothing() {
        world.input(.release, at: 10.m + 5.s)
        #expect(world.state == .grace)
        #expect(world.covered.count == 1)
    }

    @Test(arguments: [1.ms, 1.s, 5.m])
    func lateInputDoesNotUndoALock(lateBy delay: Duration) {
        let world = World()
        world.stall(10.m + delay)
        world.input()
        #expect(world.lockTimes.count == 1)
    }

    @Test func disabledCountsNothingAndStillLocksByHand() {
        #expect(world.reply(to: world.request(.toggle)) == .switched(isEnabled: false))
        #expect(world.machine.deadline == nil)
        #expect(world.status.remaining == nil)
        world.wait(100.m)
        let client = world.request(.lock)
        #expect(world.reply(to: client) == nil)
        world.wait(1.s)
        #expect(world.reply(to: client) == .done)
        #expect(world.state == .locked)
    }

    @Test func disablingEndsAGraceButNeverALock() {
        world.wait(10.m + 5.s)
        world.request(.disable(for: 60.m))
        #expect(world.state == .active)
        #expect(world.covered.isEmpty)
        world.wait(80.m)
        #expect(world.lockTimes == [10.m + 5.s + 60.m + 10.m + 10.s])
        world.request(.disable(for: nil))
        #expect(world.state == .locked)
        #expect(world.covered.count == 1)
    }

    @Test(arguments: [(SleepMode.lock, 7.m), (.count, 10.m), (.restart, 17.m)])
    func aShortSleep(mode: SleepMode, locksAt time: Duration) {
        let world = World { $0.onSleep = mode }
        world.wait(5.m)
        world.sleep(2.m)
        world.wait(30.m)
        #expect(world.lockTimes == [time])
    }

    @Test func theKeyThatWakesTheMachineDoesNotSaveACountedTimeout() {
        let world = World { $0.onSleep = .count }
        world.input(at: 1.m)
        world.wait(9.m)
        world.sleep(5.m, isWokenByKey: true)
        world.input()
        #expect(world.lockTimes == [15.m])
    }

    @Test func inputInARestThatSleepCutShortIsCounted() {
        let world = World { $0.onSleep = .count }
        for time in [1.m, 1.m + 30.s] { world.input(at: time) }
        world.wait(10.s)
        world.sleep(5.m)
        world.wait(20.m)
        #expect(world.lockTimes == [11.m + 30.s + 1.ms])
    }

    @Test func aBusyUserCostsTwoWakeUpsAMinuteAndAnAbsentOneNone() {
        for tick in 0..<6000 { world.input(.motion, at: (tick * 100).ms) }
        #expect(world.wakeUps <= 21)
        world.wait(70.s)
        world.forgetLog()
        world.wait(until: 19.m + 29.s)
        #expect(world.wakeUps == 0)
        world.wait(5.m)
        #expect(world.lockTimes == [(5999 * 100 + 1).ms + 10.m + 10.s])
    }

    @Test func theNotifierEndsWithTheWarningUnlessItIsKept() throws {
        for keeps in [false, true] {
            let world = World {
                $0.warn = 30.s
                $0.notifier = .shell("dim")
                $0.keepNotifier = keeps
            }
            world.wait(11.m)
            let job = try #require(world.jobs.first).job
            #expect(job.facts == ["XLULL_REASON=timeout", "XLULL_IDLE_MS=570000"])
            let lockedAt = try #require(world.times(of: .locked(isConfirmed: true)).first)
            #expect(world.times(of: .end(job.id)) == (keeps ? [] : [lockedAt]))
        }
    }

    @Test func theServersTimesAreFollowedAsTheyChange() throws {
        let world = World {
            $0.followsServer = true
            $0.notifier = .shell("dim")
        }
        #expect(world.status.inhibitors.map(\.source) == [.xset])
        world.wait(30.m)
        world.saver = (2.m, 10.s)
        world.wait(30.m)
        try #require(world.jobs.map(\.job.role) == ["notifier", "locker"])
        #expect(world.jobs[1].at - world.jobs[0].at == 10.s)
        #expect(world.status.timeout == 130.s)
    }
}
