import Testing

@testable import IdleCore

/// Tests the notices that the core gives for the sake of the audit log.
struct LogTests {
    private func alives(in world: World) -> [Duration] {
        world.reports.filter { if case .alive = $0.notice { true } else { false } }.map(\.at)
    }

    @Test(arguments: [true, false])
    func aQuietDaemonWakesOnceAnHourAndOnlyWithALog(hasLog: Bool) {
        let world = World { $0.auditLog = hasLog ? .syslog : nil }
        world.wait(11.m)
        let lastLine = world.reports.map(\.at).max() ?? .zero
        world.forgetLog()
        world.wait(200.m)
        #expect(alives(in: world) == (hasLog ? [60.m, 120.m, 180.m].map { lastLine + $0 } : []))
        #expect(world.wakeUps == (hasLog ? 3 : 0))
    }

    @Test func aLockSaysHowLongTheUserWasAwayAndHowLongTheyMightBe() {
        let world = World { $0.grace = 20.s }
        world.input(at: 1.m)
        world.wait(15.m)
        let locking = world.reports.first { $0.notice == .locking(.timeout) }
        #expect(locking?.idleness == Idleness(time: 10.m + 20.s, isExact: true, limit: 10.m + 20.s))
    }

    @Test func aLockByHandLeavesItsIdleTimeToTheCounter() {
        let world = World()
        world.input(at: 1.m)
        world.input(at: 1.m + 40.s)
        world.request(.lock)
        #expect(world.reports.first { $0.notice == .locking(.request) }?.idleness.isExact == false)
    }

    @Test func aFilmThatOutlastsTheTimeoutIsAnAbsence() {
        let world = World()
        world.send(.inhibitorsChanged(.dbus, [.film]))
        world.input(at: 4.m)
        world.input(at: 54.m)
        #expect(world.reports.filter { $0.notice == .absence }.map(\.idleness.time) == [50.m])
    }

    @Test func neitherARequestNorAWakeIsRealInput() {
        let world = World { $0.onSleep = .restart }
        for request in [Request.enable, .reset] {
            world.wait(9.m)
            world.request(request)
        }
        world.sleep(2.m)
        world.wait(11.m)
        let locking = world.reports.first { $0.notice == .locking(.timeout) }
        #expect(locking?.idleness == Idleness(time: 30.m, isExact: true, limit: 30.m))
        #expect(world.times(of: .absence) == [])
    }

    @Test func aCommandThatHasLockedNothingIsAFinding() {
        let world = World.with(.locksNothing)
        world.wait(11.m)
        #expect(world.machine.findings.map(\.id) == [.lockFailed])
    }

    @Test func timeUnderALockIsNoAbsence() {
        let world = World()
        world.wait(90.m)
        world.unlock()
        world.wait(1.s)
        world.input()
        #expect(world.times(of: .absence) == [])
    }
}
