import Testing

@testable import IdleCore

struct LockTests {
    @Test(arguments: World.Locker.working)
    func aLockHoldsUntilItsScreenIsGone(_ locker: World.Locker) {
        let world = World.with(locker) {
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
        let world = World.with(.locksNothing)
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
        let world = World.with(locker) { $0.onLockFailure = .shell("alarm") }
        world.wait(35.m)
        #expect(world.lockTimes.count == 3 * tries)
        #expect(world.jobs.count { $0.job.facts.contains { $0.hasPrefix("XLULL_ERROR=the lock command") } } == 3)
        world.input()
        #expect(world.covered[10]?.cause == .failure)
        world.send(.coverClicked(10))
        #expect(world.covered.isEmpty)
    }

    @Test func theFallbackComesAfterTheQuickTries() {
        let world = World.with(.fails) { $0.fallbackLocker = .shell("fallback") }
        let client = world.request(.lock)
        world.wait(2.s)
        #expect(world.commands == ["locker", "locker", "locker", "fallback"])
        #expect(world.reply(to: client) == .done)
        #expect(world.status.lockError == nil)
    }

    @Test(arguments: [131, 132, 134, 135, 136, 137, 139, 141])
    func aLockerThatHasHeldIsAlwaysStartedAgain(status: Int) {
        let world = World.with(.stays)
        world.request(.lock)
        for round in 1...10 {
            world.wait(3.s)
            world.unlock(status: status)
            world.wait(LockTiming.retry)
            #expect(world.lockTimes.count == round + 1)
            #expect(world.covered.count == 1)
        }
    }

    @Test(arguments: [0, 129, 130, 143])
    func anOrderlyEndIsAnUnlock(status: Int) {
        let world = World.with(.stays)
        world.wait(11.m)
        world.unlock(status: status)
        if status != 0 { world.wait(LockTiming.signalsSpread) }
        #expect(world.state == .active)
        #expect(world.lockTimes.count == 1)
        #expect(world.unlocks == [.unlocked(wasConfirmed: true, status == 0 ? .exit : .signal)])
    }

    @Test func aLockScreenThatIsUpIsAdoptedBeforeAnyWarning() {
        let world = World.with(.stays) { $0.warn = 30.s }
        world.startLockerByHand()
        world.wait(60.m)
        #expect(world.jobs.isEmpty)
        #expect(world.covered.count == 1)
        #expect(world.state == .locked)
        #expect(!world.notices.contains(.warning(remaining: 30.s)))
        #expect(world.times(of: .desktop(.sendEscape)).isEmpty)
    }

    @Test func anUnseenCommandHoldsTheStateOnlyUntilInputFindsTheKeyboardFree() {
        let world = World.with(.hangs)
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
        let world = World.with(locker) {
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

    @Test func aHintHoldsNoLockOffAndDoesNotStickOnAnOpenDesk() {
        let world = World.with(.stays)
        world.send(.lockedHintChanged(true))
        world.wait(1.m)
        #expect(world.state == .locked)
        #expect(!world.status.isConfirmed)
        world.input()
        #expect(world.state == .active)
        #expect(world.covered.isEmpty)
        for isSet in [false, true, false, true] {
            world.wait(2.m)
            world.send(.lockedHintChanged(isSet))
        }
        world.wait(5.m)
        #expect(world.lockTimes == [11.m])
    }

    @Test(arguments: SleepMode.allCases)
    func sleepWaitsForALockThatWasAskedForJustBefore(_ mode: SleepMode) {
        let world = World.with(.slow) { $0.onSleep = mode }
        world.request(.lock)
        world.wait(200.ms)
        world.send(.sleepAnnounced(limit: 5.s))
        world.wait(2.s)
        #expect(world.holdsSleep)
        world.wait(1.s)
        #expect(world.status.isConfirmed)
        #expect(!world.holdsSleep)
    }

    @Test func sleepWaitsForTheLockAndNoLongerThanTheLimit() {
        for (locker, wait) in [(World.Locker.stays, 100.ms), (.hangs, 4500.ms)] {
            let world = World.with(locker)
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
            #expect(world.notices.count { if case .resume = $0 { true } else { false } } == 1)
        }
    }

    @Test(arguments: [true, false])
    func aLockCommandThatSuspendsDoesNotLoop(isAnnounced: Bool) {
        let world = World.with(.locksNothing)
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
        let world = World.with(.stays) { $0.logoffAfter = 30.m }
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
        let world = World.with(locker) { $0.logoffAfter = 5.m }
        world.wait(14.m)
        world.unlock()
        world.wait(5.m)
        #expect(world.lockTimes.first == 10.m)
        #expect(!world.notices.contains(.logoff))
    }

    @Test func sleepWhileTheProbesAreQuickStillGivesTheOwnerTheirMinute() {
        let world = World.with(.stays) { $0.logoffAfter = 30.m }
        world.send(.sleepAnnounced(limit: 5.s))
        world.wait(100.ms)
        world.stall(1.s)
        world.sleep(60.m)
        let wake = world.now
        world.wait(2.m)
        #expect(world.times(of: .endSession) == [wake + 60.s])
    }

    @Test(arguments: [true, false])
    func aDemandIsNotLostOnALockThatHasJustGone(isSleep: Bool) {
        let world = World.with(.handsOver)
        world.wait(11.m)
        world.unlock()
        let client = isSleep ? nil : world.request(.lock)
        if isSleep { world.send(.sleepAnnounced(limit: 5.s)) }
        world.wait(LockTiming.residentExitNotice + 50.ms)
        #expect(world.lockTimes.count == 2)
        #expect(world.holdsSleep)
        if let client { #expect(world.reply(to: client) == nil) }
        #expect(!world.notices.contains(.restored([10], rules: ["emr"])))
    }

    @Test(arguments: [Request.clear, .idle], [World.Locker.stays, .handsOver])
    func aRequestToHideTheDeskIsNotUndoneByAnUnlockThatCameFirst(request: Request, locker: World.Locker) {
        let world = World.with(locker)
        world.wait(11.m)
        world.unlock(status: locker == .stays ? 143 : 0)
        #expect(world.unlocks.isEmpty)
        let client = world.request(request)
        world.wait(1.s)
        #expect(world.unlocks.count == 1)
        #expect(world.reply(to: client) == .done)
        #expect(world.isHidden(10))
        #expect(!world.notices.contains(.restored([10], rules: ["emr"])))
        world.wait(1.m)
        #expect(world.status.isConfirmed == (request == .idle))
    }

    @Test(arguments: [Request.clear, .idle, .lock])
    func aRequestToHideTheDeskOutlastsAnUnlockThatAStalledServerHid(request: Request) {
        let world = World.with(.stays)
        world.wait(11.m)
        world.display.isAnswering = false
        world.unlock()
        let client = world.request(request)
        world.wait(5.s)
        #expect(world.reply(to: client) != nil)
        #expect(world.unlocks.isEmpty)
        world.display.isAnswering = true
        world.send(.displayChanged)
        world.wait(1.m)
        #expect(world.unlocks.count == 1)
        #expect(world.isHidden(10))
        #expect(world.status.isConfirmed == (request != .clear))
    }

    @Test(arguments: [Request.clear, .idle, .lock], [true, false])
    func aRequestToHideTheDeskUnderALockThatHoldsEndsWithThatLock(request: Request, isServerAnswering: Bool) {
        let world = World.with(.stays)
        world.wait(11.m)
        world.display.isAnswering = isServerAnswering
        let client = world.request(request)
        world.wait(100.ms)
        #expect(world.reply(to: client) != nil)
        if isServerAnswering { #expect(world.reply(to: client) == .done) }
        world.display.isAnswering = true
        world.send(.displayChanged)
        world.wait(100.ms)
        world.unlock()
        world.wait(1.m)
        #expect(world.covered.isEmpty)
        #expect(world.lockTimes.count == 1)
    }

    @Test(arguments: [Request.clear, .idle, .lock], [true, false])
    func aLaterUnlockEndsARequestThatWasKeptThroughAStall(request: Request, isLoginds: Bool) {
        let world = World.with(.stays)
        world.wait(11.m)
        world.display.isAnswering = false
        world.request(request)
        world.wait(2.s)
        if isLoginds { world.send(.unlockDemanded) } else { world.request(.unlock) }
        world.display.isAnswering = true
        world.send(.displayChanged)
        world.wait(1.m)
        #expect(world.unlocks.count == 1)
        #expect(world.covered.isEmpty)
        #expect(world.lockTimes.count == 1)
    }

    @Test func aResidentLockerIsLeftAloneAndUnlockSaysSo() {
        let world = World.with(.handsOver)
        world.wait(11.m)
        let client = world.request(.unlock)
        world.wait(4.s)
        #expect(world.reply(to: client) == .error(.failed, "the lock screen did not end"))
        #expect(world.status.isConfirmed)
    }

    @Test(arguments: [World.Locker.stays, .forks, .wrapped, .seeThrough])
    func unlockAnswersOnceTheScreenIsGone(_ locker: World.Locker) {
        let world = World.with(locker)
        world.wait(11.m)
        let client = world.request(.unlock)
        #expect(world.reply(to: client) == nil)
        world.wait(1.s)
        #expect(world.reply(to: client) == .done)
        #expect(world.state == .active)
        #expect(world.unlocks == [.unlocked(wasConfirmed: true, .request)])
        #expect(world.times(of: .end(1)).isEmpty, "the script round the locker must finish")
    }

    @Test(arguments: [true, false])
    func aCommandThatEndsItselfIsNoUnlockUnderRequireLock(requireLock: Bool) {
        let world = World.with(.hangs) { $0.requireLock = requireLock }
        world.wait(10.m)
        world.send(.processEnded(1, ProcessExit(status: 143)))
        #expect(world.state == (requireLock ? .locking : .active))
    }

    @Test func aSecondDemandDuringAFailedTryCostsNoRetry() {
        let world = World.with(.fails)
        world.send(.lockDemanded(.logind))
        world.send(.sleepAnnounced(limit: 5.s))
        world.locker = .stays
        world.wait(1.s)
        #expect(world.status.isConfirmed)
    }

    @Test func aServerThatDoesNotAnswerKeepsNoLockerFromStarting() {
        let world = World.with(.hangs)
        world.display.isAnswering = false
        world.wait(11.m)
        #expect(world.lockTimes == [10.m])
    }
}
