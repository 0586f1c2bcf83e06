import Testing

@testable import IdleCore

struct WindowWarningTests {
    private func world(warn: Duration) -> World {
        World(windows: [.make(10), .make(11, "chooser") { $0.transientFor = 10 }, .make(20, "other")]) {
            $0.timeout = 60.m
            $0.warn = warn
            $0.rules = [.emr { $0.timeout = 2.m }]
        }
    }

    @Test(arguments: [(0.s, nil), (20.s, 20.s), (2.m, 1.m), (5.m, 1.m)] as [(Duration, Duration?)])
    func itComesOnceAndGoesWithTheClear(warn: Duration, length: Duration?) {
        let world = world(warn: warn)
        world.wait(119.s)
        #expect(world.warnings.map(\.window) == (length == nil ? [] : [10, 11]))
        world.wait(1.m)
        #expect(world.warnings.isEmpty)
        let notice = Notice.windowWarning([10], rules: ["emr"], remaining: length ?? .zero)
        #expect(world.times(of: notice) == [length].compactMap { $0 }.map { 2.m - $0 })
    }

    @Test(
        arguments: [
            (Input.motion, 10, 110.s, true), (.motion, 11, 110.s, true), (.motion, 10, 90.s, false),
            (.motion, 20, 110.s, false), (.press, 10, 110.s, false),
        ] as [(Input, WindowID, Duration, Bool)])
    func onlyMotionOverTheWindowDuringItCountsAsUse(input: Input, under: WindowID, time: Duration, counts: Bool) {
        let world = world(warn: 20.s)
        world.windowUnderPointer = under
        world.input(input, at: time)
        world.wait(until: 121.s)
        #expect(world.covered.isEmpty == counts)
    }

    @Test func aPointerThatArrivesJustAfterItWasHeardCountsToo() {
        let world = world(warn: 20.s)
        world.input(.motion, at: 110.s)
        world.wait(100.ms)
        world.windowUnderPointer = 10
        world.input(.motion)
        world.wait(until: 121.s)
        #expect(world.covered.isEmpty)
    }
}
