import TestSupport
import Testing

@testable import IdleCore

/// Promise 11 of docs/architecture.md. One seeded story is played in two worlds, and in one the daemon keeps dying.
struct DeathPromiseTests {
    /// Everything that a person at the desk can observe.
    private struct Look: Equatable {
        let covered: [WindowID: Caption]
        let isLocked: Bool
        let showsDesk: Bool
        let commands: [String]

        init(at world: World) {
            covered = world.covered
            isLocked = world.display.holdingLocker != nil
            showsDesk = world.display.showsDesk
            commands = world.jobs.filter { !$0.job.isLocker && $0.job.role != "the desktop's settings" }.map(
                \.job.command.text)
        }
    }

    /// The time within which every lock is either proven or has failed.
    private static let settlingTime = 15.s

    private static func world(seed: Int) -> World {
        var random = Seeded(seed)
        let world = World(windows: [.make(10), .page(20, "Records"), .make(30, "other")]) {
            $0.timeout = 5.m
            $0.warn = random.pick([0.s, 30.s])
            $0.notifier = random.pick([nil, .shell("notify")])
            $0.grace = random.pick([0.s, 40.s])
            $0.locker = .shell("locker")
            $0.failClosed = true
            $0.startDisabled = random.oneIn(3)
            $0.prefersDesktop = seed % 4 == 3
            $0.logoffAfter = 20.m
            $0.logoff = .shell("log off")
            $0.onLock = .shell("on lock")
            $0.onUnlock = .shell("on unlock")
            $0.rules = [
                .emr { $0.onClear = .shell("on clear") },
                .clinic {
                    $0.scope = random.pick(Rule.Scope.allCases)
                    $0.clock = random.pick(Rule.Clock.allCases)
                },
            ]
            $0.steps = [1.m, 7.m].map {
                Step(name: $0.text, after: $0, run: .shell("do \($0.text)"), undo: .shell("undo \($0.text)"))
            }
        }
        if seed % 4 == 3 { world.startDesktop() }
        return world
    }

    private static func act(in world: World, _ random: inout Seeded) {
        switch random.number(0...13) {
        case 0, 1: world.input()
        case 2, 3:
            world.input()
            world.unlock()
        case 4: world.unlock(status: world.desktop == nil ? 139 : 0)
        case 5: world.locker = random.pick([.stays, .keyboardFirst, .forks, .slow, .seeThrough, .missing])
        case 6: world.request(random.pick([.clear, .restore, .lock]))
        case 7: world.request(random.pick([.enable, .enable, .disable(for: 8.m), .disable(for: nil)]))
        case 8: world.use(random.pick([10, 20, 21]))
        case 9: world.open(.page(random.pick([20, 21]), random.pick(["Records", "News"])))
        case 10: world.open(.make(22, "dialog") { $0.transientFor = 20 })
        case 11: world.close(random.pick([20, 21, 22]))
        case 12: world.send(.coverClicked(random.pick([10, 20])))
        default: world.send(.lockDemanded(.logind))
        }
    }

    /// Plays a story in both worlds. Returns the step at which they differ, if they do, and the number of proven locks.
    private static func play(seed: Int, killing kill: (World) -> Void) -> (difference: String?, locks: Int) {
        let (calm, cursed) = (world(seed: seed), world(seed: seed))
        var story = Seeded(seed)
        var fate = Seeded(seed + 1000)
        var locks = 0
        for step in 0..<150 {
            var twin = story
            act(in: calm, &story)
            act(in: cursed, &twin)
            let end = calm.now + settlingTime + story.pick([0.s, 50.s, 3.m, 11.m, 25.m]) + 7.ms
            // The daemon is killed just after the action, close to its next deadline, and at a random time.
            let near = (cursed.machine.deadline?.sinceBoot ?? end) + fate.number(-5...40).ms
            let early = cursed.now + fate.pick([0, 10, 22, 2000]).ms
            for time in [early, near, cursed.now + (end - cursed.now) * fate.number(0...99) / 100].sorted()
            where time < end && !isUnlocking(cursed) {
                cursed.wait(until: time)
                if !isUnlocking(cursed) { kill(cursed) }
            }
            calm.wait(until: end)
            cursed.wait(until: end)
            let isLater = cursed.lockTimes.first ?? .zero > calm.lockTimes.first ?? end
            guard Look(at: calm) == Look(at: cursed), !isLater else {
                return (
                    "step \(step): \(Look(at: calm)) at \(calm.lockTimes), but \(Look(at: cursed)) at \(cursed.lockTimes)",
                    locks
                )
            }
            locks += calm.notices.count { $0 == .locked(isConfirmed: true) }
            for world in [calm, cursed] { world.forgetLog() }
        }
        return (nil, locks)
    }

    /// True if the locker has ended but the daemon has not yet concluded that this was an unlock. The daemon is not
    /// killed then, because its successor could not know that a password was given.
    private static func isUnlocking(_ world: World) -> Bool {
        world.state == .locked && world.display.holdingLocker == nil
    }

    @Test(arguments: 0..<24)
    func deathChangesNothing(seed: Int) {
        let game = Self.play(seed: seed) { $0.killKeptDaemon() }
        #expect(game.difference == nil)
        #expect(game.locks > 2)
    }

    @Test(arguments: ["timeline", "step", "episode", "enabled", "logoff"])
    func theTwinsDifferIfANoteIsLost(key: String) {
        let differs = (0..<24).contains { seed in
            Self.play(seed: seed) { $0.killKeptDaemon(forging: { $0 = $0.without(key) }) }.difference != nil
        }
        #expect(differs)
    }
}

extension Notes {
    func without(_ key: String) -> Notes {
        var rest = Notes()
        for (other, rows) in self.rows where other != key {
            for row in rows { rest.add(other, more: Array(row.words)) }
        }
        return rest
    }
}
