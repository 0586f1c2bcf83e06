import Testing

@testable import IdleCore

struct ShieldTests {
    @Test(arguments: World.Locker.working)
    func itLiesUnderTheLockerAndGoesWithTheUnlock(_ locker: World.Locker) {
        let world = World.with(locker)
        world.request(.lock)
        #expect(world.display.shield == nil)
        world.wait(5.s)
        #expect(world.display.shield?.isSeeThrough == (locker == .seeThrough))
        #expect(!world.display.showsShield)
        world.unlock()
        world.wait(1.s)
        #expect(world.display.shield == nil)
    }

    @Test func aWindowThatRisesAboveItIsPutBehindItAgain() throws {
        let world = World.with(.stays)
        world.wait(11.m)
        world.display.raise(FakeDisplay.desk)
        world.display.raise(try #require(world.display.holdingLocker).id)
        world.deliver()
        world.wait(10.ms)
        world.display.isAnswering = false
        world.unlock(status: 139)
        #expect(world.display.showsShield)
    }

    @Test func aSeeThroughLockersCrashShutsTheScreenUntilTheNextIsUp() {
        let world = World.with(.seeThrough)
        world.wait(11.m)
        world.unlock(status: 139)
        #expect(world.display.showsShield)
        world.wait(1.s)
        #expect(world.status.isConfirmed)
        #expect(world.display.showsDesk)
    }

    @Test func aScriptThatDeclinesAfterACrashHasFailed() {
        let world = World.with(.stays) { $0.fallbackLocker = .shell("fallback") }
        world.wait(11.m)
        world.locker = .locksNothing
        world.unlock(status: 139)
        world.input()
        world.observe = { [unowned world] in #expect(!world.display.showsDesk) }
        world.wait(30.s)
        #expect(world.status.isConfirmed)
    }

    @Test func itIsOnTopBeforeSleepIsLetGoAndUntilTheProof() throws {
        let world = World.with(.slow)
        world.send(.sleepAnnounced(limit: 1.s))
        world.wait(800.ms)
        #expect(world.display.showsDesk)
        world.inspect = { [unowned world] in if $0 == .holdSleep(false) { #expect(world.display.showsShield) } }
        world.wait(100.ms)
        #expect(!world.holdsSleep)
        world.sleep(60.m)
        world.wait(1.s)
        #expect(world.display.showsShield)
        world.wait(2.s)
        #expect(world.status.isConfirmed)
        #expect(!world.display.showsShield)
    }

    @Test(arguments: [2.s, 5.s, 60.m])
    func sleepGetsALockThoughTheScriptHasDeclined(before time: Duration) {
        let world = World.with(.locksNothing)
        world.wait(10.m + time)
        world.locker = .stays
        world.send(.sleepAnnounced(limit: 5.s))
        world.wait(100.ms)
        #expect(world.status.isConfirmed)
    }

    @Test func aCommandThatDeclinesASleepHasFailedAndTheShieldStaysUntilThen() {
        let world = World.with(.locksNothing)
        world.send(.sleepAnnounced(limit: 5.s))
        world.wait(5.s)
        world.sleep(60.m)
        world.input()
        world.wait(4.s)
        #expect(world.display.showsShield)
        world.wait(2.s)
        #expect(world.display.shield == nil)
        #expect(world.status.lockError == "the lock command (locker) showed no lock screen")
    }

    @Test func aLockScreenThatTheDeskHasComeAboveIsRaisedAgain() {
        let world = World.with(.stays)
        world.wait(11.m)
        world.display.raise(FakeDisplay.desk)
        world.deliver()
        #expect(!world.display.showsDesk)
        #expect(!world.display.showsShield)
    }

    @Test func theFocusIsLeftToALockerThatHasNoWindowOfItsOwnOnTop() throws {
        let world = World.with(.hangs)
        world.request(.lock)
        let locker = world.display.connect("toolkit", job: 1, isLocker: true)
        for device in [Devices.keyboard, .pointer] { world.display.grab(device, for: locker) }
        world.deliver()
        world.wait(.zero)
        #expect(try #require(world.display.shield).takesFocus == false)
    }

    @Test func itGoesAtTheExit() {
        let world = World.with(.stays)
        world.wait(11.m)
        world.request(.exit)
        #expect(world.display.shield == nil)
        #expect(world.display.holdingLocker != nil)
    }

    @Test func aScriptsOwnWidgetIsNotCovered() {
        let world = World.with(.wrapped)
        world.wait(11.m)
        world.display.map(world.display.connect("clock", job: 1), area: 10)
        world.deliver()
        #expect(world.display.shield?.coveredNotifications == [])
    }

    @Test(arguments: [true, false], [OverrideRedirect.Role.notification, .other])
    func notificationsAreCoveredUnlessTheyAreWanted(areShown: Bool, role: OverrideRedirect.Role) {
        let world = World.with(.stays) { $0.showNotifications = areShown }
        world.wait(11.m)
        let dunst = world.display.connect("dunst")
        world.display.map(dunst, area: 10, role: role)
        world.deliver()
        #expect(world.display.shield?.coveredNotifications == (areShown ? [] : [dunst.id]))
    }
}

struct FailClosedTests {
    private let world = World.with(.fails) {
        $0.failClosed = true
        $0.policy.timeout = 10.m
    }

    @Test func theScreenStaysShutAndSaysWhy() {
        let client = world.request(.lock)
        world.wait(60.m)
        let cause = "the lock command (locker) exited with status 1"
        #expect(world.reply(to: client) == .error(.failed, cause))
        let error = LockError(kind: .exit, detail: "1", isDesktops: false, locker: "locker")
        #expect(world.times(of: .showMessage(.failedClosed(error))).count == 1)
        #expect(world.display.showsShield)
        #expect(world.display.shield?.holdsGrabs == true)
        #expect(!world.status.isConfirmed)
    }

    @Test(arguments: [World.Locker.stays, .seeThrough])
    func inputTriesTheLockerAgain(_ locker: World.Locker) {
        world.wait(11.m)
        world.locker = locker
        world.input()
        world.wait(1.s)
        #expect(world.status.isConfirmed)
        #expect(world.status.lockError == nil)
        let refusal = Reply.error(.refused, "the policy () does not allow ending the lock screen")
        #expect(world.reply(to: world.request(.unlock)) == refusal)
    }

    @Test(arguments: [World.Locker.fails, .locksNothing, .hangs])
    func typingNeverOpensIt(_ locker: World.Locker) {
        world.wait(11.m)
        world.locker = locker
        world.observe = { [unowned world] in #expect(world.display.showsShield) }
        for _ in 0..<100 {
            world.input()
            world.wait(300.ms)
        }
    }

    @Test(arguments: [true, false])
    func itYieldsToItsOwnerEvenUnderAPolicy(isLogind: Bool) {
        world.wait(11.m)
        if isLogind { world.send(.unlockDemanded) } else { world.request(.unlock) }
        #expect(world.display.shield == nil)
        #expect(world.state == .active)
        #expect(world.times(of: .showMessage(nil)).count == 1)
    }
}
