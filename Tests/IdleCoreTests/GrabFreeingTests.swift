import Testing

@testable import IdleCore

struct GrabFreeingTests {
    private static let clearable = World.Obstacle.allCases.filter { $0 != .rootGrab && $0 != .game }

    @Test(arguments: clearable, World.Locker.working)
    func everyLockerLocksOverEveryObstacle(_ obstacle: World.Obstacle, _ locker: World.Locker) {
        for hasRecord in [true, false] {
            let world = World.with(locker, hasRecord: hasRecord)
            world.obstruct(with: obstacle)
            world.request(.lock)
            world.wait(20.s)
            #expect(world.status.isConfirmed)
            #expect(world.unlocks.isEmpty)
        }
    }

    @Test(arguments: [
        (World.Obstacle.passing, [String]()), (.menu, ["popups"]), (.pointerMenu, ["popups"]),
        (.heldButton, ["windows"]), (.viewer, ["windows"]), (.pointerHider, ["windows", "nudge"]),
        (.rofi, ["popups", "windows", "escape"]), (.launcher, ["popups", "windows", "manager", "escape"]),
        (.scrot, ["windows", "manager", "escape"]), (.drag, ["windows", "manager", "escape"]),
    ])
    func theGentlestMeansIsUsed(_ obstacle: World.Obstacle, means: [String]) {
        for locker in [World.Locker.stays, .keyboardFirst] {
            let world = World.with(locker)
            world.obstruct(with: obstacle)
            world.request(.lock)
            world.wait(1.s)
            #expect(world.means == means)
            #expect(world.status.isConfirmed)
            #expect(world.lockTimes.count == 1)
        }
    }

    @Test(arguments: [(World.Obstacle.pointerHider, "nudge"), (.rofi, "escape"), (.viewer, "windows")])
    func aWindowWithNoFrameIsRemappedOnlyIfNothingElseExplainsTheGrab(_ obstacle: World.Obstacle, last: String) {
        let world = World.with(.stays)
        world.display.isFrameless = true
        world.obstruct(with: obstacle)
        world.request(.lock)
        world.wait(1.s)
        #expect(world.means.filter { $0 != "popups" } == [last])
        #expect(world.status.isConfirmed)
    }

    @Test func aMenuDelaysTheCommandByNoMoreThanOneProbe() {
        let world = World.with(.stays)
        world.obstruct(with: .menu)
        world.request(.lock)
        world.wait(1.s)
        #expect(world.lockTimes == [LockTiming.shortestProbeGap])
    }

    @Test(arguments: World.Locker.working, [true, false])
    func aViewerGetsNoKeyThoughAPopupShows(_ locker: World.Locker, hasRecord: Bool) {
        let world = World.with(locker, hasRecord: hasRecord)
        world.display.map(world.display.connect("bar"), area: 10)
        let viewer = world.obstruct(with: .viewer)
        world.request(.lock)
        world.wait(20.s)
        #expect(world.status.isConfirmed)
        #expect(viewer.escapes == 0)
    }

    @Test func aViewerThatAlwaysWinsGetsNoKeyEither() {
        let world = World.with(.keyboardFirst)
        world.display.map(world.display.connect("bar"), area: 10)
        let viewer = world.obstruct(with: .viewer)
        world.observe = { [unowned world] in
            if world.means.last == "windows", world.log.last?.at != world.now, world.display.keyboard == nil {
                world.display.grab(.keyboard, for: viewer)
            }
        }
        world.request(.lock)
        world.wait(1.m)
        #expect(world.means.count { $0 == "windows" } > 3)
        #expect(viewer.escapes == 0)
    }

    @Test func noEscapeJoinsAKeyThatIsDown() {
        let world = World.with(.stays)
        world.obstruct(with: .launcher)
        world.display.isKeyDown = true
        world.request(.lock)
        world.wait(1900.ms)
        #expect(world.means == ["popups"])
        world.wait(3.s)
        #expect(!world.means.contains("escape"))
        world.display.isKeyDown = false
        world.wait(3.s)
        #expect(world.status.isConfirmed)
    }

    @Test func aStuckKeyDoesNotSaveAViewersGrab() {
        let world = World.with(.stays)
        world.obstruct(with: .viewer)
        world.display.isKeyDown = true
        world.request(.lock)
        world.wait(3.s)
        #expect(world.status.isConfirmed)
    }

    @Test func aGrabOnTheRootWithNoPopupGetsNoKey() {
        let world = World.with(.stays)
        world.display.map(world.display.connect("dunst"), area: 10, role: .notification)
        let holder = world.obstruct(with: .rootGrab)
        world.request(.lock)
        world.wait(1.m)
        #expect(holder.escapes == 0)
    }

    @Test(arguments: [("Xfwm4", ["windows", "manager"]), ("i3", ["windows"])])
    func aGrabOfTheKeyboardAloneIsPutDownOnlyToAManagerThatIsKnownForIt(name: String, means: [String]) {
        let world = World.with(.stays)
        world.display.managerName = name
        let holder = world.display.connect("holder")
        holder.grabsRoot = true
        world.display.grab(.keyboard, for: holder)
        world.request(.lock)
        world.wait(1.s)
        #expect(world.means == means)
    }

    @Test func aTryThatRunsOutOfTimeWhileAGrabIsBeingFreedIsRepeated() {
        let world = World.with(.stays)
        world.obstruct(with: .rofi)
        world.inspect = { [unowned world] effect in
            // On an overloaded machine, the first remap of the windows takes all of the try's time.
            guard case .desktop(.breakGrabs(_, let windows)) = effect, windows.contains(FakeDisplay.desk) else {
                return
            }
            if world.now < LockTiming.watch { world.stall(LockTiming.watch) }
        }
        world.request(.lock)
        world.wait(1.m)
        #expect(world.status.isConfirmed)
        #expect(world.lockTimes.count == 2)
    }

    @Test func aStuckKeyDoesNotSaveAScreenshotToolsGrabs() {
        let world = World.with(.stays)
        world.obstruct(with: .scrot)
        world.display.isKeyDown = true
        world.request(.lock)
        world.wait(3.s)
        #expect(world.status.isConfirmed)
    }

    @Test func aLauncherThatCoversTheScreenIsNoLockScreen() {
        let world = World.with(.stays)
        world.display.map(world.obstruct(with: .rofi))
        world.request(.lock)
        world.wait(1.s)
        #expect(world.status.isConfirmed)
    }

    @Test(arguments: [World.Obstacle.rofi, .pointerHider])
    func fakedInputIsNeitherAPersonNorAnInhibitor(_ obstacle: World.Obstacle) {
        let world = World.with(.stays) { $0.steps = [Step(name: "off", after: 12.m, run: .shell("off"), undo: nil)] }
        world.obstruct(with: obstacle)
        world.wait(15.m)
        #expect(world.means.last == (obstacle == .rofi ? "escape" : "nudge"))
        #expect(world.jobs.last?.at == 12.m)
    }

    @Test func aMenuThatOpensWhileTheLockerStartsIsClosed() {
        let world = World.with(.slow)
        world.request(.lock)
        world.wait(2.s)
        world.obstruct(with: .menu)
        world.wait(5.s)
        #expect(world.status.isConfirmed)
        #expect(world.lockTimes.count == 1)
    }

    @Test func aScriptTakesItsScreenshotBeforeAnyGrabIsBroken() {
        let world = World.with(.slow)
        world.obstruct(with: .viewer)
        world.request(.lock)
        world.wait(2999.ms)
        #expect(world.lockTimes.count == 1)
        #expect(world.display.showsDesk)
    }

    @Test(arguments: [World.Locker.stays, .keyboardFirst, .wrapped, .handsOver], [true, false])
    func whatHoldsOutIsALoudFailureThoughTheCommandExitsWell(_ locker: World.Locker, hasRecord: Bool) {
        let world = World.with(locker, hasRecord: hasRecord)
        world.obstruct(with: .rootGrab)
        let client = world.request(.lock)
        world.wait(1.m)
        #expect(world.status.lockError?.contains("could not lock while another program held the") == true)
        #expect(world.reply(to: client) != .done)
        #expect(world.display.shield == nil)
    }

    @Test func whatMayBeAnUnknownLockerIsNamedAndNeverTouched() {
        let world = World.with(.keyboardFirst)
        let game = world.obstruct(with: .game)
        world.request(.lock)
        world.wait(1.m)
        #expect(world.status.lockError == "the lock command (locker) could not lock while game held the keyboard")
        #expect(world.display.keyboard === game)
        #expect(game.escapes == 0)
    }
}
