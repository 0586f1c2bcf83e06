import TestSupport
import Testing

@testable import IdleCore

/// Promise 8 of docs/architecture.md, with a passer-by at the browser, over seeded random days.
struct SealPromiseTests {
    /// Keeps its own account of when the records were last in use, and of whether the owner has authenticated.
    private final class Referee {
        private(set) var exposures = 0
        private(set) var coversLifted = 0
        private(set) var revealsByOwner = 0
        private unowned let world: World
        private var lastUse = Duration.zero
        private var mustStayCovered: Set<WindowID> = []

        init(_ world: World) {
            self.world = world
        }

        private var isStale: Bool { world.now >= lastUse + 2.m }
        private var records: [WindowID] { world.windows.filter { $0.title == "Records" }.map(\.id) }

        /// Any window of the program may be the page's popup, so use of any of them counts while a record shows.
        func noteActivity() {
            if !isStale, records.contains(where: { world.covered[$0] == nil }) { lastUse = world.now }
        }

        func ownerAuthenticated() {
            if !mustStayCovered.isEmpty, world.covered.isEmpty { revealsByOwner += 1 }
            lastUse = world.now
            mustStayCovered = []
        }

        func look() {
            if isStale, records.contains(where: { world.covered[$0] == nil }) { exposures += 1 }
            mustStayCovered.formIntersection(world.windows.map(\.id))
            if mustStayCovered.contains(where: { world.covered[$0] == nil }) { coversLifted += 1 }
            mustStayCovered = Set(world.covered.keys)
        }
    }

    private static func play(seed: Int, seals: Bool = true) -> (exposures: Int, lifted: Int, reveals: Int) {
        var random = Seeded(seed)
        let rule = Rule.clinic {
            $0.scope = Rule.Scope.allCases[seed % 3]
            $0.login = seals && seed % 2 == 0 ? .shell("ask") : nil
            $0.reveal = seals ? .unlock : .click
        }
        let world = World(windows: [.page(10, "Records")]) {
            $0.timeout = (24 * 60).m
            $0.warn = 20.s
            $0.rules = [rule]
        }
        world.commandResult = { _ in (1.s, 1) }
        let referee = Referee(world)
        for _ in 0..<600 {
            world.wait(random.number(1...random.pick([500, 20000, 150_000])).ms)
            referee.look()
            doAnything(in: world, referee, &random)
            referee.look()
            world.forgetLog()
        }
        return (referee.exposures, referee.coversLifted, referee.revealsByOwner)
    }

    private static func doAnything(in world: World, _ referee: Referee, _ random: inout Seeded) {
        let id: WindowID = random.pick([10, 11, 12, 20])
        switch random.number(0...12) {
        case 0...3:
            let parent = world.windows.first { $0.id == id }.map(\.transientFor) ?? random.pick([nil, nil, 10])
            world.open(.page(id, random.pick(["Records", "Lunch"])) { $0.transientFor = parent == id ? nil : parent })
            referee.noteActivity()
        case 4:
            world.close(id)
        case 5, 6:
            world.use(id)
            referee.noteActivity()
        case 7:
            world.request(random.pick([.clear, .restore]))
        case 8:
            // The passer-by does not know the password, and the lock screen stays until the owner comes.
            world.send(.coverClicked(id))
            world.wait(5.s)
            if world.state == .locked { authenticate(in: world, referee) }
        case 9:
            world.send(.reconfigured(world.machine.configuration))
        case 10:
            world.request(.lock)
            world.wait(5.s)
            authenticate(in: world, referee)
        case 11:
            // The daemon restarts only under a seal, because a restart resets the count of a rule that is not sealed.
            if !world.status.sealed.isEmpty { world.restartDaemon() }
        default:
            world.request(random.pick([.enable, .reset]))
        }
    }

    private static func authenticate(in world: World, _ referee: Referee) {
        referee.look()
        world.unlock()
        world.wait(2.s)
        referee.ownerAuthenticated()
    }

    @Test(arguments: 0..<12)
    func nothingOfASealedRuleShowsAndWhatIsClearedStaysCleared(seed: Int) {
        let game = Self.play(seed: seed)
        #expect(game.exposures == 0)
        #expect(game.lifted == 0)
        #expect(game.reveals > 10)
    }

    @Test func theRefereeCatchesARuleThatDoesNotSeal() {
        let game = Self.play(seed: 1, seals: false)
        #expect(game.exposures > 0)
        #expect(game.lifted > 0)
    }
}
