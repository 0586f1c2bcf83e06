import Testing

@testable import IdleCore

struct LockTests {
    private func makeWorld(_ locker: World.Locker, _ configure: (inout Configuration) -> Void = { _ in }) -> World {
        let world = World(windows: [.make(10)]) {
            $0.rules = [.emr()]
            configure(&$0)
        }
        world.locker = locker
        return world
    }

    @Test(arguments: [World.Locker.stays, .forks, .handsOver])
    func aLockHoldsUntilItsScreenIsGone(_ locker: World.Locker) {
        let world = makeWorld(locker) {
            $0.onLock = .shell("on-lock")
            $0.onUnlock = .shell("on-unlock")
        }
        world.input(at: 100.m)
        #expect(world.state == .locked)
        #expect(world.status.isConfirmed)
        #expect(world.covered.count == 1)
        world.unlock()
        world.wait(1.s)
        #expect(world.state == .active)
        #expect(world.covered.isEmpty)
        #expect(world.commands == ["locker", "on-lock", "on-unlock"])
    }

    @Test func aCommandThatLocksNothingRunsOnceAnAbsence() {
        let world = makeWorld(.locksNothing)
        world.wait(100.m)
        #expect(world.lockTimes == [10.m])
        #expect(world.machine.deadline == nil)
        world.input()
        #expect(world.status.remaining == 10.m)
        #expect(world.covered.count == 1)
        world.wait(3.s)
        #expect(world.covered.isEmpty)
    }

    @Test(arguments: [(World.Locker.fails, 3), (.crashes, 3), (.missing, 1)])
    func aFailureIsTriedAgainAtEveryTimeout(_ locker: World.Locker, tries: Int) {
        let world = makeWorld(locker) { $0.onLockFailure = .shell("alarm") }
        world.wait(35.m)
        #expect(world.lockTimes.count == 3 * tries)
        #expect(world.jobs.count { $0.job.facts.contains { $0.hasPrefix("XLULL_ERROR=the lock command") } } == 3)
        world.input()
        #expect(world.covered[10]?.contains("the lock command (locker)") == true)
        world.send(.coverClicked(10))
        #expect(world.covered.isEmpty)
    }

    @Test func theFallbackComesAfterTheQuickTries() {
        let world = makeWorld(.fails) { $0.fallbackLocker = .shell("fallback") }
        let client = world.request(.lock)
        world.wait(2.s)
        #expect(world.commands == ["locker", "locker", "locker", "fallback"])
        #expect(world.reply(to: client) == .done)
        #expect(world.status.lockError == nil)
    }

    @Test(arguments: [132, 134, 135, 136, 137, 139])
    func aLockerThatHasHeldIsAlwaysStartedAgain(status: Int) {
        let world = makeWorld(.stays)
        world.request(.lock)
        for _ in 0..<10 {
            world.wait(3.s)
            world.unlock(status: status)
            #expect(world.lockTimes.last == world.now)
            #expect(world.covered.count == 1)
        }
    }

    @Test(arguments: [0, 1, 129, 130, 143])
    func otherEndsOfASeenLockAreUnlocks(status: Int) {
        let world = makeWorld(.stays)
        world.wait(11.m)
        world.unlock(status: status)
        #expect(world.state == .active)
        #expect(world.lockTimes.count == 1)
    }

    @Test func aMenuGetsOneEscapeWhichIsNeitherAPersonNorAnInhibitor() throws {
        let world = makeWorld(.stays) { $0.steps = [Step(name: "off", after: 12.m, run: .shell("off"), undo: nil)] }
        world.grab = .held
        world.wait(15.m)
        let escapes = world.times(of: .desktop(.sendEscape))
        #expect(escapes.count == 1)
        #expect(try #require(escapes.first) >= 10.m + 500.ms)
        #expect(world.status.isConfirmed)
        #expect(world.jobs.last?.at == 12.m)
    }

    @Test(arguments: [World.Locker.stays, .locksNothing])
    func aMenuThatStaysIsAFailure(_ locker: World.Locker) {
        let world = makeWorld(locker)
        world.grab = .held
        world.escapeClosesMenu = false
        world.wait(11.m)
        #expect(world.status.lockError?.contains("held the keyboard") == true)
        #expect(world.times(of: .desktop(.sendEscape)).count == 3)
    }

    @Test func aLockScreenThatIsUpIsAdoptedBeforeAnyWarning() {
        let world = makeWorld(.stays) { $0.warn = 30.s }
        world.grab = .lockScreen(job: nil)
        world.wait(60.m)
        #expect(world.jobs.isEmpty)
        #expect(world.covered.count == 1)
        #expect(world.state == .locked)
        #expect(!world.notices.contains(.warning(remaining: 30.s)))
        #expect(world.times(of: .desktop(.sendEscape)).isEmpty)
    }

    @Test func aGrabThatOutlastsTheLockScreenIsNoLock() {
        let world = makeWorld(.stays)
        world.wait(11.m)
        world.unlock()
        world.request(.lock)
        world.wait(1.m)
        world.grab = .held
        world.input()
        world.wait(1.s)
        #expect(world.state == .active)
    }

    @Test func anUnseenCommandHoldsTheStateOnlyUntilInputFindsTheKeyboardFree() {
        let world = makeWorld(.hangs)
        world.input(at: 10.m + 5.s)
        world.wait(1.m)
        #expect(world.state == .locked)
        #expect(!world.status.isConfirmed)
        world.input()
        world.wait(1.s)
        #expect(world.state == .active)
        #expect(world.status.lockError?.contains("no lock screen") == true)
        #expect(world.times(of: .end(1)).count == 1)
    }

    @Test(arguments: [World.Locker.hangs, .locksNothing])
    func requireLockFailsWhatIsNotSeenInTenSeconds(_ locker: World.Locker) throws {
        let world = makeWorld(locker) {
            $0.requireLock = true
            $0.fallbackLocker = .shell("fallback")
        }
        world.input(at: 10.m + 3.s)
        world.wait(1.m)
        #expect(world.commands == ["locker", "fallback"])
        #expect(world.status.isConfirmed)
        let fallbackStart = try #require(world.lockTimes.dropFirst().first)
        #expect((10.m + 10.s...10.m + 11.s).contains(fallbackStart))
    }

    @Test func aHintThatIsNeverClearedDoesNotStickOnAnOpenDesk() {
        let world = makeWorld(.stays)
        world.send(.lockedHintChanged(true))
        world.wait(60.m)
        #expect(world.state == .locked)
        #expect(world.jobs.isEmpty)
        world.input()
        world.wait(1.s)
        #expect(world.state == .active)
    }

    @Test func sleepWaitsForTheLockAndNoLongerThanTheLimit() {
        for (locker, wait) in [(World.Locker.stays, 100.ms), (.hangs, 4500.ms)] {
            let world = makeWorld(locker)
            world.send(.sleepAnnounced(limit: 5.s))
            #expect(world.holdsSleep)
            #expect(world.jobs.first?.job.holdsSleep == true)
            #expect(world.covered.count == 1)
            world.wait(wait)
            #expect(!world.holdsSleep)
            world.sleep(60.m)
            world.send(.resumed(slept: .zero))
            #expect(world.holdsSleep)
            #expect(world.lockTimes.count == 1)
            #expect(world.notices.count { $0 == .resume } == 1)
        }
    }

    @Test(arguments: [true, false])
    func aLockCommandThatSuspendsDoesNotLoop(isAnnounced: Bool) {
        let world = makeWorld(.locksNothing)
        world.wait(10.m + 100.ms)
        if isAnnounced {
            world.send(.sleepAnnounced(limit: 5.s))
            world.wait(4.s)
        }
        world.sleep(60.m)
        world.wait(9.m)
        #expect(world.lockTimes == [10.m])
        #expect(world.status.lockError?.contains("nothing locked") == true)
    }

    @Test func logOffCountsFromAConfirmedLockAndWaitsOnceAfterSleep() {
        let world = makeWorld(.stays) { $0.logoffAfter = 30.m }
        world.input(at: 20.m)
        world.sleep(60.m)
        world.wait(30.s)
        #expect(world.times(of: .endSession).isEmpty)
        world.sleep(60.m)
        world.wait(60.m)
        #expect(world.times(of: .endSession) == [140.m + 30.s])
    }

    @Test(arguments: [World.Locker.hangs, .locksNothing, .handsOver])
    func nobodyIsLoggedOffWithoutALockInPlace(_ locker: World.Locker) {
        let world = makeWorld(locker) { $0.logoffAfter = 5.m }
        world.wait(14.m)
        world.unlock()
        world.wait(5.m)
        #expect(world.lockTimes.first == 10.m)
        #expect(!world.notices.contains(.logoff))
    }

    @Test func sleepWhileTheProbesAreQuickStillGivesTheOwnerTheirMinute() {
        let world = makeWorld(.stays) { $0.logoffAfter = 30.m }
        world.send(.sleepAnnounced(limit: 5.s))
        world.wait(100.ms)
        world.stall(1.s)
        world.sleep(60.m)
        let wake = world.now
        world.wait(2.m)
        #expect(world.times(of: .endSession) == [wake + 60.s])
    }

    @Test(arguments: [true, false])
    func aDemandIsNotLostOnALockThatHasGoneUnnoticed(isSleep: Bool) {
        let world = makeWorld(.handsOver)
        world.wait(11.m)
        world.unlock()
        let client = isSleep ? nil : world.request(.lock)
        if isSleep { world.send(.sleepAnnounced(limit: 5.s)) }
        #expect(world.lockTimes.count == 2)
        #expect(world.holdsSleep)
        if let client { #expect(world.reply(to: client) == nil) }
        #expect(!world.notices.contains(.restored([10])))
    }

    @Test(arguments: [World.Locker.stays, .handsOver])
    func unlockAnswersOnceTheScreenIsGone(_ locker: World.Locker) {
        let world = makeWorld(locker)
        world.wait(11.m)
        let client = world.request(.unlock)
        #expect(world.reply(to: client) == nil)
        world.wait(1.s)
        #expect(world.reply(to: client) == .done)
        #expect(world.state == .active)
    }

    @Test(arguments: [true, false])
    func aCommandThatEndsItselfIsNoUnlockUnderRequireLock(requireLock: Bool) {
        let world = makeWorld(.hangs) { $0.requireLock = requireLock }
        world.wait(10.m)
        world.send(.processEnded(1, ProcessExit(status: 143)))
        #expect(world.state == (requireLock ? .locking : .active))
    }

    @Test func aMenuThatOpensWhileTheLockerStartsIsNoLock() {
        let world = makeWorld(.stays)
        world.wait(10.m)
        world.grab = .held
        world.wait(1.m)
        #expect(world.grab.isLockScreen)
        #expect(world.lockTimes.count == 2)
        #expect(!world.notices.contains(.unlocked))
    }

    @Test func aSecondDemandDuringAFailedTryCostsNoRetry() {
        let world = makeWorld(.fails)
        world.send(.lockDemanded(.logind))
        world.send(.sleepAnnounced(limit: 5.s))
        world.locker = .stays
        world.wait(1.s)
        #expect(world.status.isConfirmed)
    }

    @Test func aServerThatDoesNotAnswerKeepsNoLockerFromStarting() {
        let world = makeWorld(.hangs)
        world.grab = .unknown
        world.wait(11.m)
        #expect(world.lockTimes == [10.m])
    }
}
