import Testing

@testable import IdleCore

struct CoverGuardTests {
    private let endGrabs = Effect.desktop(.windows(.endGrabs([FakeDisplay.desk])))

    private func world(isFrameless: Bool = false) -> World {
        let world = World(windows: [.make(FakeDisplay.desk)]) { $0.rules = [.emr()] }
        world.display.isFrameless = isFrameless
        return world
    }

    @Test(arguments: [
        (World.Obstacle?.none, false, 0), (.viewer, false, 1), (.viewer, true, 1), (.heldButton, false, 1),
        (.pointerHider, true, 0), (.passing, true, 0), (.rofi, true, 0), (.menu, true, 0),
    ])
    func aCoveredWindowGivesUpAGrabThatMayBeItsOwn(_ obstacle: World.Obstacle?, isFrameless: Bool, count: Int) {
        let world = world(isFrameless: isFrameless)
        if let obstacle { world.obstruct(with: obstacle) }
        world.request(.clear)
        world.wait(1.m)
        #expect(world.times(of: endGrabs).count == count)
    }

    @Test(arguments: [("dwm", 0), ("bspwm", 1)])
    func aWindowWithNoFocusIsRemappedOnlyWhereThatLeavesNoTrace(manager: String, count: Int) {
        let world = world(isFrameless: true)
        world.display.managerName = manager
        world.display.isDeskActive = false
        world.obstruct(with: .viewer)
        world.request(.clear)
        #expect(world.times(of: endGrabs).count == count)
    }

    @Test(arguments: [(false, 0.s, 0.s), (true, 0.s, LockTiming.longShortcut), (true, 1.m, 1.m)])
    func onlyAFreshKeyUnderDwmDelaysThat(isFrameless: Bool, clearedAt: Duration, endedAt: Duration) {
        let world = world(isFrameless: isFrameless)
        world.obstruct(with: .viewer)
        world.display.isKeyDown = true
        world.wait(clearedAt)
        world.request(.clear)
        world.wait(1.m)
        #expect(world.times(of: endGrabs) == [endedAt])
    }

    @Test func aWindowThatOpensUnderALockIsLeftAlone() {
        let world = world()
        world.request(.lock)
        world.wait(1.m)
        world.close(FakeDisplay.desk)
        world.open(.make(FakeDisplay.desk))
        world.wait(1.m)
        #expect(world.covered[FakeDisplay.desk] != nil)
        #expect(world.times(of: endGrabs).isEmpty)
    }
}
