import TestSupport
import Testing

@testable import IdleCore

/// The promises of docs/architecture.md, over seeded random weeks.
struct PromiseTests {
    private static let week = (7 * 24 * 60).m

    private static func randomWorld(_ random: inout Seeded, _ more: (inout Configuration) -> Void = { _ in }) -> World {
        World(windows: [.make(10), .make(20, "other")]) {
            $0.timeout = random.pick([2.m, 10.m, 45.m])
            $0.warn = random.pick([0.s, 30.s])
            $0.grace = random.pick([0.s, 10.s])
            $0.onSleep = random.pick(SleepMode.allCases)
            $0.maxInhibit = random.pick([0.s, 60.m, 240.m])
            $0.rules = [.emr { $0.timeout = random.pick([nil, 1.m]) }]
            $0.steps = [1.m, 5.m, 50.m].map { Step(name: $0.text, after: $0, run: .shell("do"), undo: .shell("undo")) }
            more(&$0)
        }
    }

    private static func pause(_ random: inout Seeded) -> Duration {
        let longest = random.pick([300, 5000, 120_000, 900_000, 7_200_000])
        return random.number(5...longest).ms
    }

    /// Makes something random happen that is not input from a person.
    private static func disturb(_ world: World, _ random: inout Seeded) {
        switch random.number(0...4) {
        case 0: world.send(.inhibitorsChanged(.dbus, random.pick([[], [.film]])))
        case 1:
            world.desktopInhibitors = InhibitorFacts(
                saverSuspenders: random.pick([[], [.init(client: 1, name: "game")]]))
        case 2: world.resetCounter()
        case 3: world.request(random.pick([.status, .clear, .restore]))
        default: if random.oneIn(2) { world.open(.make(30)) } else { world.close(30) }
        }
    }

    @Test(arguments: 0..<6)
    func theLockComesExactlyOnTimeAndWithInhibitorsByTheCeiling(seed: Int) {
        var random = Seeded(seed)
        let world = Self.randomWorld(&random)
        let settings = world.machine.configuration
        let isDisturbed = seed % 2 == 1
        // During a rest, a reset of the idle counter looks like a person's input, so it can delay the lock by one rest.
        let latest =
            isDisturbed
            ? max(settings.timeout, settings.maxInhibit ?? .zero) + settings.timeout / 10 : settings.timeout + 3.ms
        var lastInput = Duration.zero
        var locks = 0
        world.inspect = { [unowned world] effect in
            guard case .run(let job) = effect, job.isLocker else { return }
            locks += 1
            // A reset of the idle counter also hides real input in the same rest, so the lock can be one rest early.
            let hiddenByReset = isDisturbed ? settings.timeout / 10 : .zero
            #expect(world.now >= lastInput + settings.timeout + settings.grace - hiddenByReset)
        }
        while world.now < Self.week {
            world.wait(Self.pause(&random))
            let isOverdue = world.now > lastInput + latest + settings.grace
            if isOverdue { #expect([.locking, .locked].contains(world.state)) }
            if isDisturbed, !random.oneIn(4) {
                Self.disturb(world, &random)
            } else {
                if world.state == .locking { world.wait(1.s) }
                world.input(random.pick([.press, .motion]))
                world.unlock()
                lastInput = world.now
            }
            world.forgetLog()
        }
        #expect(locks > 10)
    }

    @Test(arguments: 0..<8)
    func clearingLockingUndoingAndDeadlinesHoldWhateverHappens(seed: Int) {
        var random = Seeded(seed)
        let world = Self.randomWorld(&random) {
            $0.requireLock = seed % 4 == 0
            $0.fallbackLocker = seed % 3 == 0 ? .shell("fallback") : nil
            $0.logoffAfter = 100.m
            guard seed >= 4 else { return }
            $0.steps[0].conditions = [.locked]
            $0.steps[1].conditions = [.battery, .unlocked]
            $0.steps[1].notWhen = [.shell("busy")]
            $0.steps[2].ignoresInhibitors = true
        }
        let referee = Referee(world)
        while world.now < Self.week {
            world.wait(Self.pause(&random))
            Self.doAnything(world, &random)
            // A lock that is in place needs no deadline: its end is an event.
            let isSpent = world.state == .grace && referee.hasRunLocker
            let isWaitingForSomething = world.status.isEnabled && !isSpent
            if isWaitingForSomething, world.state != .locked {
                #expect(world.machine.deadline != nil, "no deadline in \(world.state)")
            }
            world.forgetLog()
        }
        referee.isExiting = true
        world.request(.exit)
        world.wait(5.s)
        #expect(referee.steps.isEmpty)
        #expect(!referee.hasBanner)
        #expect(world.covered.isEmpty)
        #expect(referee.locks > 10)
    }

    private static func doAnything(_ world: World, _ random: inout Seeded) {
        switch random.number(0...14) {
        case 13: world.send(.powerChanged(isOnBattery: random.oneIn(2)))
        case 14:
            let isBusy = random.oneIn(2)
            world.commandResult = { (10.ms, $0.role == "not-when" && !isBusy ? 1 : 0) }
            if random.oneIn(3) { world.request(.idle) }
        case 0...2: world.input(random.pick([.press, .motion, .release]))
        case 3, 4: world.unlock(status: random.pick([0, 0, 1, 139, 143]))
        case 5: world.locker = random.pick(World.Locker.allCases)
        case 6:
            world.removeObstacles()
            if random.oneIn(3) { world.obstruct(with: random.pick(World.Obstacle.allCases)) }
            if random.oneIn(4), world.display.holdingLocker == nil { world.startLockerByHand() }
        case 7: world.request(random.pick([.enable, .toggle, .disable(for: 20.m), .lock, .unlock, .reset]))
        case 8:
            if random.oneIn(2) { world.send(.sleepAnnounced(limit: 5.s)) }
            world.wait(random.number(0...5000).ms)
            world.sleep(pause(&random))
        case 9: world.send(random.pick([.lockDemanded(.logind), .coverClicked(10), .windowUsed(10)]))
        case 10: world.send(.reconfigured(world.machine.configuration))
        default: disturb(world, &random)
        }
    }

    /// Checks promises 2, 3 and 4 at every order.
    private final class Referee {
        var isExiting = false
        private(set) var steps: [String] = []
        private(set) var hasBanner = false
        private(set) var locks = 0
        /// True if a lock command has run since the last timeout.
        private(set) var hasRunLocker = false

        init(_ world: World) {
            world.inspect = { [unowned self, unowned world] effect in
                switch effect {
                case .run(let job) where job.isLocker:
                    locks += 1
                    #expect(world.covered[10] != nil)
                    hasRunLocker = true
                    // A lock command may start under a nameless locker, because xlull cannot recognise that locker as a
                    // lock.
                    #expect(world.display.holdingLocker?.isNameless != false)
                case .report(.timeout, _):
                    hasRunLocker = false
                case .desktop(.windows(.uncover)):
                    if !isExiting { #expect(![.locking, .locked].contains(world.state)) }
                case .report(.step(let name, let isUndo), _):
                    guard isUndo else {
                        #expect(!steps.contains(name))
                        return steps.append(name)
                    }
                    // An inhibitor leaves in place a step that ignores it.
                    let staying = world.machine.configuration.steps.filter(\.ignoresInhibitors).map(\.name)
                    #expect(steps.last { $0 == name || !staying.contains($0) } == name)
                    steps.removeAll { $0 == name }
                case .showBanner(let countdown):
                    #expect(hasBanner || countdown != nil)
                    hasBanner = countdown != nil
                default:
                    break
                }
            }
        }
    }

    @Test(arguments: 0..<4)
    func noRequestStretchesAPolicy(seed: Int) {
        var random = Seeded(seed)
        let maxDisable = seed % 2 == 0 ? nil : 20.m
        let world = World {
            $0.maxInhibit = .zero
            $0.policy.timeout = 10.m
            $0.policy.allowExit = false
            $0.policy.allowDisable = maxDisable != nil
            $0.policy.maxDisable = maxDisable
        }
        let requests: [Request] = [
            .enable, .disable(for: 99.m), .toggle, .reset, .unlock, .exit, .inhibit(name: "", reason: ""),
        ]
        while world.now < Self.week / 7 {
            let start = world.now
            while world.now <= start + (maxDisable ?? 10.m) + 1.s {
                world.request(random.pick(requests))
                Self.disturb(world, &random)
                world.wait(random.number(1...60000).ms)
            }
            #expect(world.state == .locked)
            world.unlock()
            world.forgetLog()
        }
    }
}
