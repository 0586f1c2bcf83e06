import TestSupport
import Testing

@testable import IdleCore

/// Tests that planning a change to a popup or a title alone gives the same result as planning all windows.
struct LeafTests {
    private static func randomWindow(_ random: inout Seeded) -> WindowInfo {
        .make(random.pick([10, 11, 12, 13, 20, 21, 22, 30]), random.pick(["emr", "browser", "browser", ""])) {
            $0.title = random.pick(["Records", "Records 2", "News", "Mail"])
            $0.kind = random.pick([.normal, .normal, .dialog, .menu, .borderless, .notification])
            $0.transientFor = random.pick([nil, nil, nil, 10, 11, 20])
            $0.isOpen = !random.oneIn(4)
        }
    }

    private static func act(in world: World, _ random: inout Seeded) {
        let known = world.windows.isEmpty ? nil : random.pick(world.windows)
        switch random.number(0...15) {
        case 0...3: world.open(randomWindow(&random))
        case 4...8:
            guard var window = known else { return }
            if random.oneIn(2) {
                window.isOpen.toggle()
            } else {
                window.title = random.pick(["Records", "News", "Mail"])
            }
            world.open(window)
        case 9, 10: world.close(known?.id ?? 10)
        case 11: world.use(known?.id ?? 10)
        case 12: world.request(random.pick([.clear, .restore, .lock]))
        case 13: world.unlock()
        case 14: world.send(.coverClicked(known?.id ?? 10))
        default: world.wait(random.number(1...100).s)
        }
    }

    @Test(arguments: 0..<12)
    func theShortcutGivesTheSameOrders(seed: Int) {
        let worlds = (0..<2).map { _ in
            World {
                $0.warn = 20.s
                $0.rules = [.emr(), .records { $0.scope = Rule.Scope.allCases[seed % 3] }]
                $0.rules[1].timeout = 2.m
                $0.rules[1].reveal = seed % 2 == 0 ? .unlock : .click
            }
        }
        var random = Seeded(seed)
        var shortcuts = 0
        for step in 0..<1500 {
            let revision = worlds[0].machine.windowRevision
            var twin = random
            Self.act(in: worlds[0], &random)
            Self.act(in: worlds[1], &twin)
            worlds[1].forbidShortcuts()
            worlds[1].send(.timePassed)
            if worlds[0].machine.windowRevision == revision { shortcuts += 1 }
            let isSame =
                worlds[0].covered == worlds[1].covered && worlds[0].warnings == worlds[1].warnings
                && worlds[0].notices == worlds[1].notices
            guard isSame else {
                Issue.record(
                    "step \(step): \(worlds.map(\.covered)), \(worlds.map(\.notices)) for \(worlds[0].windows)")
                return
            }
            for world in worlds { world.forgetLog() }
        }
        #expect(shortcuts > 300)
    }

    @Test func neitherATitleNorAPopupNorAKeyPlansEveryWindow() {
        let world = World(windows: [.page(10, "Records"), .page(11, "News")]) {
            $0.rules = [.records { $0.timeout = 2.m }]
        }
        let revision = world.machine.windowRevision
        world.open(.page(11, "Mail"))
        world.open(.page(10, "Records 2"))
        world.open(.page(12, "") { $0.kind = .menu })
        world.close(12)
        world.use(10)
        #expect(world.machine.windowRevision == revision)
    }

    @Test(arguments: [true, false])
    func noChangeOfTheRulesUncoversAnythingUnderALock(isKilled: Bool) {
        let world = World.with(.seeThrough)
        world.request(.lock)
        world.wait(5.s)
        var configuration = world.machine.configuration
        configuration.rules = []
        world.send(.reconfigured(configuration))
        if isKilled { world.killKeptDaemon() }
        #expect(world.isHidden(10))
        #expect(!world.notices.contains(.restored([10], rules: ["emr"])))
        world.unlock()
        world.wait(2.s)
        #expect(!world.isHidden(10))
    }
}
