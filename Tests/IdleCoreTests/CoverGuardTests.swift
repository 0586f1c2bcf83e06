import Testing

@testable import IdleCore

struct CoverGuardTests {
    private let endGrabs = Effect.desktop(.windows(.endGrabs([10])))

    @Test(arguments: [
        (World.Obstacle?.none, false, 0), (.viewer, false, 1), (.viewer, true, 1), (.heldButton, false, 1),
        (.pointerHider, true, 0), (.passing, true, 0), (.rofi, true, 0),
    ])
    func aCoveredWindowGivesUpAGrabThatMayBeItsOwn(_ obstacle: World.Obstacle?, isFrameless: Bool, count: Int) {
        let world = World.with(.stays)
        world.display.isFrameless = isFrameless
        if let obstacle { world.obstruct(with: obstacle) }
        world.request(.clear)
        world.wait(1.m)
        #expect(world.times(of: endGrabs).count == count)
    }

    @Test func aStuckKeyOnlyDelaysThat() {
        let world = World.with(.stays)
        world.obstruct(with: .viewer)
        world.display.isKeyDown = true
        world.request(.clear)
        world.wait(1.m)
        #expect(world.times(of: endGrabs) == [LockTiming.longShortcut])
    }

    @Test func aWindowThatOpensUnderALockIsLeftAlone() {
        let world = World.with(.stays)
        world.request(.lock)
        world.wait(1.m)
        world.close(10)
        world.open(.make(10))
        world.wait(1.m)
        #expect(world.covered[10] != nil)
        #expect(world.times(of: endGrabs).isEmpty)
    }
}
