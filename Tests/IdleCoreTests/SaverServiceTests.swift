import Testing

@testable import IdleCore

/// What other programs are told through `org.freedesktop.ScreenSaver`, and what they can ask of it.
struct SaverServiceTests {
    private static let caller = Client(id: -1, pid: 0, uid: 1)

    private func serving(_ configure: (inout Configuration) -> Void = { _ in }) -> World {
        let world = World(configure)
        world.send(.serviceChanged(isServing: true))
        return world
    }

    @Test func theSaverIsActiveFromTheLockToTheUnlock() {
        let world = serving { $0.grace = 1.m }
        world.wait(until: 11.m - 1.ms)
        #expect(world.times(of: .setSaverActive(true)).isEmpty)
        world.wait(1.m)
        #expect(world.times(of: .setSaverActive(true)).count == 1)
        #expect(world.times(of: .setSaverActive(false)).isEmpty)
        world.unlock()
        world.wait(1.s)
        #expect(world.times(of: .setSaverActive(false)).count == 1)
    }

    @Test func aCrashOrTheDaemonsExitIsNoUnlock() {
        let world = serving()
        world.wait(11.m)
        world.unlock(status: 139)
        world.wait(1.m)
        world.request(.exit)
        #expect(world.lockTimes.count == 2)
        #expect(world.times(of: .setSaverActive(true)).count == 1)
        #expect(world.times(of: .setSaverActive(false)).isEmpty)
    }

    @Test func aLockThatFailsIsNeverAnnounced() {
        let world = serving()
        world.locker = .fails
        world.send(.requested(.lock, by: Self.caller))
        world.wait(1.m)
        #expect(world.times(of: .setSaverActive(true)).isEmpty)
        #expect(world.reply(to: Self.caller.id) != .done)
    }

    @Test func vaultsAreToldAtOnceOfASleepAndGetTimeToClose() {
        let world = serving()
        world.send(.sleepAnnounced(limit: 5.s))
        world.wait(5.s)
        #expect(world.times(of: .setSaverActive(true)) == [.zero])
        #expect(world.times(of: .holdSleep(false)) == [500.ms])
    }

    @Test func aSleepUnderAnOldLockDoesNotWaitForVaults() {
        let world = serving()
        world.wait(until: 20.m)
        world.send(.sleepAnnounced(limit: 5.s))
        #expect(world.times(of: .holdSleep(false)) == [20.m])
    }

    @Test func aLockCommandThatOnlyLeadsBackThroughTheBusHasFailed() {
        let world = serving()
        world.locker = .locksNothing
        world.request(.lock)
        world.send(.requested(.lock, by: Self.caller))
        world.wait(1.m)
        #expect(world.status.lockError != nil)
    }

    @Test func heartbeatsAreAnInhibitorAndNoPerson() {
        let world = serving { $0.maxInhibit = 60.m }
        for minute in 1...70 {
            world.wait(until: minute.m)
            world.send(.heartbeat(from: "joystickwake"))
        }
        #expect(world.lockTimes == [60.m])
        #expect(world.status.idle == 70.m)
        #expect(world.notices.contains(.inhibited(.heartbeat(from: "joystickwake"))))
        #expect(world.state == .locked)
    }

    @Test func heartbeatsFromManyProgramsAreNotAllKept() {
        let world = serving()
        for number in 1...100 { world.send(.heartbeat(from: "program \(number)")) }
        #expect(world.status.inhibitors.count == 8)
    }

    @Test func theNameFollowsTheLockCommand() {
        let world = World { $0.leavesServiceToLocker = true }
        #expect(world.times(of: .claimService(true)).isEmpty)
        var other = world.machine.configuration
        other.leavesServiceToLocker = false
        world.send(.reconfigured(other))
        #expect(world.times(of: .claimService(true)).count == 1)
    }
}
