import Testing

@testable import IdleCore

struct ClearingTheWayTests {
    @Test(arguments: [World.Obstacle.menu, .pointerMenu, .passing, .heldButton, .viewer], World.Locker.working)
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
        (World.Obstacle.passing, 0, 0), (.menu, 1, 0), (.pointerMenu, 1, 0), (.heldButton, 0, 1), (.viewer, 1, 1),
    ])
    func theGentlestMeansIsUsed(_ obstacle: World.Obstacle, escapes: Int, breaks: Int) {
        let world = World.with(.keyboardFirst)
        world.obstruct(with: obstacle)
        world.request(.lock)
        world.wait(1.s)
        #expect(world.times(of: .desktop(.sendEscape)).count == escapes)
        #expect(world.breaks.count == breaks)
        #expect(world.status.isConfirmed)
        #expect(world.lockTimes.count == 1)
    }

    @Test func theEscapeIsNeitherAPersonNorAnInhibitor() {
        let world = World.with(.stays) { $0.steps = [Step(name: "off", after: 12.m, run: .shell("off"), undo: nil)] }
        world.obstruct(with: .menu)
        world.wait(15.m)
        #expect(world.times(of: .desktop(.sendEscape)).count == 1)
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
        world.wait(3.s)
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

    @Test func whatMayBeAnUnknownLockerIsNamedAndNeverUnmapped() {
        let world = World.with(.keyboardFirst)
        let game = world.obstruct(with: .game)
        world.request(.lock)
        world.wait(1.m)
        #expect(world.status.lockError == "the lock command (locker) could not lock while game held the keyboard")
        #expect(world.display.keyboard === game)
    }
}
