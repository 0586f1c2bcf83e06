import Testing

@testable import IdleCore

/// What counts as a lock, and how one ends.
struct ProofTests {
    private static let sealed: [Rule] = [.emr { $0.reveal = .unlock }]

    @Test(arguments: World.Obstacle.allCases, [true, false])
    func anotherProgramsGrabProvesNothing(_ obstacle: World.Obstacle, hasRecord: Bool) {
        let world = World.with(.hangs, hasRecord: hasRecord) { $0.rules = Self.sealed }
        world.request(.lock)
        world.wait(100.ms)
        world.obstruct(with: obstacle)
        world.wait(8.s)
        #expect(!world.status.isConfirmed)
        world.removeObstacles()
        world.wait(1.s)
        #expect(world.unlocks.isEmpty)
        #expect(world.covered.count == 1)
    }

    @Test func aLockerThatHasOnlyItsWindowUpIsNotCreditedWithAMenusGrabs() {
        let world = World.with(.slowToAsk)
        world.obstruct(with: .rootGrab)
        world.request(.lock)
        world.wait(1.m)
        #expect(!world.notices.contains(.locked(isConfirmed: true)))
        #expect(!world.notices.contains(.confirmed))
    }

    @Test(arguments: [World.Locker.stays, .seeThrough, .handsOver])
    func aViewersGrabAfterTheUnlockIsNoLock(_ locker: World.Locker) {
        let world = World.with(locker) { $0.logoffAfter = 1.m }
        world.request(.lock)
        world.wait(30.s)
        world.obstruct(with: .viewer)
        world.unlock()
        world.wait(5.m)
        #expect(world.display.keyboard?.name == "viewer")
        #expect(world.state == .active)
        #expect(!world.notices.contains(.logoff))
    }

    @Test(arguments: [(true, 500.ms), (false, 5.s)])
    func aLockThatWasUpAlreadyIsProvenByStaying(hasRecord: Bool, time: Duration) throws {
        let world = World.with(.stays, hasRecord: hasRecord)
        world.startLockerByHand(.seeThrough)
        world.wait(1.s)
        world.request(.lock)
        world.wait(10.s)
        #expect(world.lockTimes.isEmpty)
        #expect(
            try #require(world.times(of: .locked(isConfirmed: true)).first) >= (hasRecord ? time : 1.s + time))
    }

    @Test func aWindowThatComesJustBeforeTheShieldIsNotMissed() {
        let world = World.with(.seeThrough)
        world.inspect = { [unowned world] effect in
            guard case .desktop(.shield) = effect, world.display.shield == nil else { return }
            if let locker = world.display.holdingLocker { world.display.map(locker) }
        }
        world.request(.lock)
        world.wait(50.ms)
        #expect(world.display.isShieldBlack)
    }

    @Test func aLockThatTheUserStartsIsNoticedWithNoRequest() {
        let world = World.with(.stays)
        world.startLockerByHand()
        world.wait(100.ms)
        #expect(world.covered.count == 1)
        world.wait(1.s)
        #expect(world.status.isConfirmed)
        #expect(world.lockTimes.isEmpty)
    }

    @Test func aLockScreenThatGoesBeforeItsProofRestoresNothingUntilInput() {
        let world = World.with(.stays)
        world.startLockerByHand()
        world.wait(100.ms)
        world.unlock(status: 143)
        world.wait(1.m)
        #expect(world.unlocks == [.unlocked(wasConfirmed: false, .unknown)])
        #expect(world.isHidden(10))
        world.input()
        world.wait(1.s)
        #expect(!world.isHidden(10))
    }

    @Test(arguments: World.Locker.working)
    func withoutRecordALockIsProvenLate(_ locker: World.Locker) {
        let world = World.with(locker, hasRecord: false)
        world.request(.lock)
        world.wait(4.s)
        #expect(!world.status.isConfirmed)
        world.wait(6.s)
        #expect(world.status.isConfirmed)
        #expect(world.lockTimes.count == 1)
    }

    @Test(arguments: [(World.Locker.stays, 1.s), (.locksNothing, 11.s), (.missing, 1.s)])
    func theWitnessIsOnOnlyWhileALockIsPending(_ locker: World.Locker, time: Duration) {
        let world = World.with(locker)
        #expect(!world.display.isWitnessing)
        world.request(.lock)
        #expect(world.display.isWitnessing)
        world.wait(time)
        #expect(!world.display.isWitnessing)
    }

    @Test(arguments: World.Locker.working)
    func aLockThatHoldsCostsNoWakeUp(_ locker: World.Locker) {
        let world = World.with(locker)
        world.wait(11.m)
        #expect(world.status.isConfirmed)
        #expect(world.machine.deadline == nil)
    }

    @Test(arguments: [(World.Locker.locksNothing, true), (.hangs, false)])
    func anUnknownProgramThatCoversTheScreenIsALockOnlyAfterTheCommandHasHandedOver(
        _ locker: World.Locker, isLock: Bool
    ) {
        let world = World.with(locker)
        world.request(.lock)
        world.wait(500.ms)
        world.obstruct(with: .game)
        world.wait(.zero)
        #expect(world.status.isConfirmed == isLock)
    }

    @Test(arguments: [("view*", true), ("other", false)])
    func knownLockerAddsNames(glob: String, isLock: Bool) {
        let world = World.with(.locksNothing) { $0.knownLockers = [Glob(glob)] }
        world.request(.lock)
        world.obstruct(with: .viewer)
        world.wait(.zero)
        #expect(world.status.isConfirmed == isLock)
    }

    @Test(arguments: [
        ("python3.11", false), ("bash", false), ("Sh", false), ("pythonlock", true), ("a-very-long-loc", true),
    ])
    func anInterpreterIsNeverALockerAndALongNameIsCutShort(name: String, isLocker: Bool) {
        var configuration = Configuration()
        configuration.locker = .shell("bash lock.sh")
        configuration.knownLockers = ["python*", "sh", "a-very-long-locker"].map(Glob.init)
        #expect((configuration.recognize(name) != .stranger) == isLocker)
    }

    @Test func xsecurelocksDimmerOverAMenuIsNoLock() {
        let dimmer = OverrideRedirect(client: XClient(id: 1, pid: 1, processName: "dimmer"), className: "xsecurelock")
        var probe = DisplayProbe(grabbed: .both)
        probe.screens = [.init(area: 1000, windows: [TopLevelWindow(id: 1, area: 1000, overrideRedirect: dimmer)])]
        #expect(Scene(probe: probe, configuration: Configuration(), desktop: nil).lockScreen == nil)
    }

    @Test(arguments: [World.Locker.stays, .handsOver])
    func aScreensaverThatHasOnlyBlankedIsNoLock(_ locker: World.Locker) {
        let world = World.with(locker)
        world.lockResident(isLocked: false)
        world.wait(11.m)
        #expect(world.lockTimes.count == 1)
        #expect(world.display.holdingLocker?.name == (locker == .stays ? "i3lock" : "xscreensaver"))
        #expect(world.status.isConfirmed)
    }

    @Test(arguments: World.Locker.working)
    func aCrashIsToldByTheLockersOwnProcess(_ locker: World.Locker) {
        let world = World.with(locker)
        world.wait(11.m)
        world.unlock(status: 139)
        world.wait(10.s)
        #expect(world.notices.contains(.lockFailed("the lock command (locker) died of SIGSEGV", isRetrying: true)))
        #expect(world.status.isConfirmed)
        #expect(world.unlocks.isEmpty)
    }

    /// Starts xscreensaver's own lock, whose only window belongs to a helper.
    private func lockWithHelper(in world: World) throws -> (saver: Program, helper: Program) {
        let saver = world.display.connect("xscreensaver", isLocker: true)
        let helper = world.display.connect("xscreensaver-gf")
        for device in [Devices.keyboard, .pointer] { world.display.grab(device, for: saver) }
        world.display.map(helper)
        world.display.isXScreenSaverLocked = true
        world.deliver()
        world.wait(10.s)
        try #require(world.status.isConfirmed)
        return (saver, helper)
    }

    @Test func xscreensaverEndsItsHelperAfterAPassword() throws {
        let world = World.with(.stays)
        let (saver, helper) = try lockWithHelper(in: world)
        world.display.isXScreenSaverLocked = false
        world.display.disconnect(helper)
        world.processEnded(helper.pid, status: 143, isChild: false)
        world.display.ungrab(saver)
        world.deliver()
        world.wait(10.s)
        #expect(world.unlocks == [.unlocked(wasConfirmed: true, .unknown)])
        #expect(world.covered.isEmpty)
    }

    /// A nil status is one that the kernel does not report.
    @Test(arguments: [0, 137, 143, nil], [false, true])
    func noEndOfXScreenSaverIsAPassword(status: Int?, isRestarted: Bool) throws {
        let world = World.with(.stays)
        world.tellsExitStatus = status != nil
        let saver = try lockWithHelper(in: world).saver
        world.display.disconnect(saver)
        world.processEnded(saver.pid, status: status ?? 143, isChild: false)
        if isRestarted {
            _ = world.display.connect("xscreensaver", isLocker: true)
            world.display.isXScreenSaverLocked = false
        }
        world.deliver()
        world.wait(10.s)
        #expect(world.unlocks.isEmpty)
        #expect(world.covered.count == 1)
    }

    @Test(arguments: World.Locker.working)
    func aCrashThatIsHeardOfLateIsNoUnlock(_ locker: World.Locker) {
        let world = World.with(locker)
        world.wait(11.m)
        world.keepBusy {
            world.unlock(status: 139)
            world.wait(5.s)
        }
        world.wait(10.s)
        #expect(world.status.isConfirmed)
        #expect(world.unlocks.isEmpty)
    }

    @Test(arguments: [World.Locker.stays, .forks])
    func theCrashOfALockerThatXlullDidNotStartIsToldToo(_ locker: World.Locker) {
        let world = World.with(.stays)
        world.startLockerByHand(locker)
        world.wait(11.m)
        world.unlock(status: 139)
        world.wait(1.s)
        #expect(world.lockTimes.count == 1)
        #expect(world.status.isConfirmed)
    }

    @Test(arguments: [true, false])
    func aHelperThatTheScriptKillsIsNoCrash(tellsExitStatus: Bool) {
        let world = World.with(.killsHelper)
        world.tellsExitStatus = tellsExitStatus
        world.wait(11.m)
        world.unlock()
        world.wait(2.s)
        #expect(world.unlocks == [.unlocked(wasConfirmed: true, tellsExitStatus ? .exit : .unknown)])
    }

    @Test func whereTheKernelDoesNotTellTheShellsStatusDoes() {
        let world = World.with(.wrapped)
        world.tellsExitStatus = false
        world.wait(11.m)
        world.unlock(status: 139)
        world.send(.processEnded(1, ProcessExit(status: 139)))
        #expect(world.notices.contains(.lockFailed("the lock command (locker) died of SIGSEGV", isRetrying: true)))
    }

    @Test func anErrorAfterTheProofIsTriedAgainOnceAndThenGivenUpLoudly() {
        let world = World.with(.stays) { $0.rules = Self.sealed }
        world.wait(11.m)
        world.unlock(status: 1)
        world.wait(1.s)
        #expect(world.status.isConfirmed)
        world.unlock(status: 1)
        #expect(world.status.lockError == "the lock command (locker) exited with status 1")
        #expect(world.unlocks.isEmpty)
        #expect(world.covered.count == 1)
    }

    @Test func aLockerThatLosesItsGrabsAndLivesOnRevealsNothingSealed() throws {
        let world = World.with(.seeThrough) { $0.rules = Self.sealed }
        world.wait(11.m)
        world.display.ungrab(try #require(world.display.holdingLocker))
        world.deliver()
        world.wait(2.s)
        #expect(world.unlocks == [.unlocked(wasConfirmed: true, .unknown)])
        #expect(world.covered.count == 1)
    }

    @Test func aLauncherThatTheUserOpensAfterTheCommandDeclinedIsNoLock() {
        let world = World.with(.locksNothing)
        world.request(.lock)
        world.input(at: 4.s)
        world.obstruct(with: .game)
        #expect(!world.status.isConfirmed)
    }

    @Test func aHintThatAFailingScriptSetsIsNoLock() {
        let world = World.with(.fails)
        let client = world.request(.lock)
        world.send(.lockedHintChanged(true))
        world.wait(5.s)
        #expect(world.reply(to: client) == .error(.failed, "the lock command (locker) exited with status 1"))
    }

    @Test(arguments: [World.Locker.wrapped, .slow])
    func theWayIsClearedThoughTheScriptHasSetTheHint(_ locker: World.Locker) {
        let world = World.with(locker)
        world.obstruct(with: .heldButton)
        world.request(.lock)
        world.wait(400.ms)
        world.send(.lockedHintChanged(true))
        world.wait(5.s)
        #expect(world.display.holdingLocker != nil)
    }

    @Test func afterACrashTheScriptFinishesBeforeItIsRunAgain() {
        let world = World.with(.slowToFinish)
        world.wait(11.m)
        world.unlock(status: 139)
        world.wait(5.s)
        #expect(world.lockTimes == [10.m, 11.m + 1.s])
    }

    @Test(arguments: [true, false])
    func anUnprovenLockRevealsWhatIsSealedOnlyAtLogindsWord(isLogind: Bool) {
        let world = World.with(.hangs) { $0.rules = Self.sealed }
        world.wait(11.m)
        if isLogind { world.send(.unlockDemanded) } else { world.request(.unlock) }
        world.wait(1.s)
        #expect(world.unlocks == [.unlocked(wasConfirmed: false, isLogind ? .logind : .request)])
        #expect(world.covered.isEmpty == isLogind)
    }

    /// If it did, probes that are slower than their interval would keep the daemon from every other event.
    @Test(arguments: [Event.grabsWitnessed([]), .displayProbed(DisplayProbe(grabbed: []))])
    func aProbesAnswerLeavesAnOverdueProbeToTheNextTurn(answer: Event) {
        let world = World.with(.hangs)
        world.request(.lock)
        world.wait(100.ms)
        world.stall(100.ms)
        let probes = world.times(of: .desktop(.probeDisplay(.windows)))
        world.send(answer)
        #expect(world.times(of: .desktop(.probeDisplay(.windows))) == probes)
        world.wait(1.ms)
        #expect(world.times(of: .desktop(.probeDisplay(.windows))) == probes + [200.ms])
    }

    @Test func aLockerThatFollowsTheHintIsStillFollowed() {
        let world = World.with(.slow)
        world.request(.lock)
        world.send(.lockedHintChanged(true))
        world.wait(20.s)
        world.unlock(status: 139)
        #expect(!world.display.showsDesk)
        world.wait(5.s)
        #expect(world.display.holdingLocker != nil)
    }

    @Test func onUnlockFollowsOnLockAlsoAfterAFailure() {
        let world = World.with(.hangs) {
            $0.onLock = .shell("on-lock")
            $0.onUnlock = .shell("on-unlock")
        }
        world.input(at: 11.m)
        world.wait(1.s)
        #expect(world.status.lockError != nil)
        #expect(world.commands == ["locker", "on-lock", "on-unlock"])
    }
}
