import Testing

@testable import IdleCore

/// Tests the rule settings `clock = rule` and `any`.
struct RuleTests {
    private static let shared = Rule.emr {
        $0.timeout = 2.m
        $0.clock = .rule
    }

    private func world(_ rules: [Rule] = [shared], windows: [WindowInfo] = [.make(10), .make(20)]) -> World {
        World(windows: windows) {
            $0.timeout = 600.m
            $0.rules = rules
        }
    }

    private func work(in id: WindowID, of world: World, minutes: Int) {
        for _ in 0..<minutes {
            world.wait(1.m)
            world.use(id)
        }
    }

    @Test(arguments: Rule.Reveal.allCases)
    func useOfOneWindowCountsForAllAndTheyGoTogether(reveal: Rule.Reveal) {
        var rule = Self.shared
        rule.reveal = reveal
        let world = world([rule])
        work(in: 10, of: world, minutes: 10)
        world.wait(2.m - 1.s)
        #expect(world.covered.isEmpty)
        world.wait(2.s)
        #expect(world.status.cleared == [10, 20])
    }

    @Test func theUseOfAWindowThatHasClosedStillCounts() {
        let world = world()
        work(in: 10, of: world, minutes: 10)
        world.close(10)
        world.killKeptDaemon()
        world.wait(2.m - 5.s)
        #expect(world.covered.isEmpty)
        world.wait(6.s)
        #expect(world.status.cleared == [20])
    }

    @Test func windowsThatOpenByThemselvesKeepNothingVisible() {
        let world = world()
        world.wait(90.s)
        world.open(.make(30))
        world.wait(31.s)
        #expect(world.status.cleared == [10, 20, 30])
    }

    @Test func aWindowThatComesBackHasItsWholeTime() {
        let world = world()
        world.wait(5.m)
        world.send(.coverClicked(10))
        world.wait(1.m)
        world.send(.coverClicked(20))
        world.wait(2.m - 1.s)
        #expect(world.covered.isEmpty)
        world.wait(2.s)
        #expect(world.status.cleared == [10, 20])
    }

    @Test func aRestoreThatBringsNothingBackIsNoUse() {
        let world = world()
        world.wait(90.s)
        world.request(.restore)
        world.wait(31.s)
        #expect(world.status.cleared == [10, 20])
    }

    @Test func theSharedUseStillCountsOnceEachWindowHasItsOwnClock() {
        let world = world()
        work(in: 10, of: world, minutes: 10)
        var configuration = world.machine.configuration
        configuration.rules[0].clock = .window
        world.send(.reconfigured(configuration))
        work(in: 10, of: world, minutes: 1)
        #expect(world.covered.isEmpty)
        world.wait(61.s)
        #expect(world.status.cleared == [20])
    }

    @Test func itStretchesNoOtherRule() {
        let world = world([.clinic(), Self.shared], windows: [.make(10), .make(20) { $0.title = "Records" }])
        work(in: 10, of: world, minutes: 3)
        #expect(world.status.cleared == [20])
    }

    @Test func oneAlternativeMustHoldBesidesTheRest() {
        let rule = Rule.emr { $0.alternatives = [.title(Glob("Chart*")), .title(Glob("Labs*"))] }
        let titled: [(WindowID, String, String)] = [
            (10, "emr", "Chart"), (20, "emr", "Labs"), (30, "emr", "Help"), (40, "editor", "Labs"),
        ]
        let world = world([rule], windows: titled.map { id, name, title in .make(id, name) { $0.title = title } })
        world.request(.clear)
        #expect(world.status.cleared == [10, 20])
    }

    @Test func anAlternativeThatDidNotHoldIsNotRememberedForAnotherRule() {
        var either = Rule(name: "either", matches: [])
        either.alternatives = [.className(Glob("emr")), .title(Glob("Records*"))]
        let world = world([either, .clinic()], windows: [.make(10)])
        world.killKeptDaemon()
        world.wait(5.m)
        #expect(world.covered.isEmpty)
    }
}
