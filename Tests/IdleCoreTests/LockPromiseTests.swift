import TestSupport
import Testing

@testable import IdleCore

/// Promises 7 to 9 of docs/architecture.md, over seeded random days.
struct LockPromiseTests {
    /// Keeps its own account of who holds the grabs and whether the owner has given a password.
    private final class Referee {
        /// How long the core may take to notice a change, which it sees only with its next probe.
        private static let reactionTime = LockTiming.shortestProbeGap * 2

        private(set) var broken: Set<Int> = []
        private(set) var proofs = 0
        private(set) var crashesHidden = 0
        var isUnlockAskedFor = false
        private unowned let world: World
        private var unlockedAt: Duration?
        private var isSealed = false
        private var mustHideDesk = false
        private var policysJobs: Set<JobID> = []

        init(_ world: World) {
            self.world = world
            world.inspect = { [unowned self] in inspect($0) }
            world.observe = { [unowned self] in observe() }
        }

        private var isReallyLocked: Bool { world.display.holdingLocker != nil }

        /// Records that the owner has typed the password. The seal is not lifted by a locker that the user has started
        /// or chosen, because that locker is not the policy's.
        func ownerAuthenticates() {
            let locker = world.display.holdingLocker
            let isResident = locker?.name == "xscreensaver" || locker === world.desktop?.program
            if isResident || locker?.job.map(policysJobs.contains) == true { isSealed = false }
            mustHideDesk = false
        }

        func lockerCrashes() {
            // An old kernel does not report a locker's crash inside a script. The desk may then show, and only the seal
            // holds.
            if !world.tellsExitStatus { mustHideDesk = false }
            if mustHideDesk { crashesHidden += 1 }
        }

        private func inspect(_ effect: Effect) {
            switch effect {
            case .report(.locked(isConfirmed: true), _), .report(.confirmed, _):
                proofs += 1
                if !isReallyLocked { broken.insert(7) }
            case .run(let job) where job.isLocker && job.command != LockPromiseTests.usersLocker:
                policysJobs.insert(job.id)
            case .report(.cleared(_, _, let reason), _):
                // These two reasons do not seal. As in the grace, input brings back the windows that were cleared
                // because of `LockedHint` or a blank screen.
                if reason != "timeout", reason != "lock" { isSealed = true }
            case .report(.locking, _):
                isSealed = true
            case .desktop(.windows(.uncover)):
                if isSealed { broken.insert(8) }
            case .report(.lockFailed(_, isRetrying: false), _) where !world.machine.configuration.failClosed:
                mustHideDesk = false
            default:
                break
            }
        }

        private func observe() {
            unlockedAt = isReallyLocked ? nil : unlockedAt ?? world.now
            let isConfirmed = world.status.isConfirmed
            if isConfirmed, let unlockedAt, world.now - unlockedAt > Self.reactionTime { broken.insert(7) }
            if isConfirmed, let locker = world.display.holdingLocker { mustHideDesk = locker.hidesDesk }
            if isUnlockAskedFor { mustHideDesk = false }
            let isSeeThroughOnPurpose = world.display.holdingLocker?.hidesDesk == false
            if mustHideDesk, world.display.showsDesk, !isSeeThroughOnPurpose { broken.insert(9) }
        }
    }

    /// The variants of the world. All of them have a `LockedHint` that may be wrong, and a kernel that may not report
    /// how a process has ended.
    enum Setting: CaseIterable {
        case plain
        /// The policy has only its rule, so the user has chosen the locker.
        case usersLocker
        /// Another display of the same session has a daemon too, and the two daemons share `LockedHint`.
        case twoDisplays
        case desktop
    }

    private static let usersLocker = Command.shell("mine")

    private static func play(seed: Int, in setting: Setting = .plain, lies: Bool = false) -> (
        broken: Set<Int>, proofs: Int, crashesHidden: Int
    ) {
        var random = Seeded(seed)
        let world = World.with(.stays, hasRecord: seed % 4 != 3) {
            $0.timeout = 2.m
            $0.rules = [.emr { $0.reveal = .unlock }]
            $0.rules[0].policy = "policy"
            $0.rules[0].lockers = [.desktop, .shell("locker"), .shell("fallback")]
            if setting == .usersLocker { $0.locker = .command(usersLocker) }
            $0.prefersDesktop = setting == .desktop
            $0.requireLock = random.oneIn(2)
            $0.failClosed = random.oneIn(2)
            $0.fallbackLocker = random.pick([nil, .shell("fallback")])
        }
        world.display.lies = lies
        if setting == .desktop { world.startDesktop() }
        let referee = Referee(world)
        let other = setting == .twoDisplays ? secondDisplay(beside: world) : nil
        for _ in 0..<400 {
            world.tellsExitStatus = world.display.holdingLocker == nil ? !random.oneIn(4) : world.tellsExitStatus
            world.wait(random.number(1...random.pick([30, 500, 4000, 12000, 150_000])).ms)
            other?.wait(until: world.now)
            if let other, random.oneIn(4) { other.display.holdingLocker == nil ? other.input() : other.unlock() }
            if let desktop = world.desktop, random.oneIn(3) { doAnything(to: desktop, &random) }
            world.deliver()
            doAnything(in: world, referee, &random)
            world.forgetLog()
        }
        return (referee.broken, referee.proofs, referee.crashesHidden)
    }

    private static func secondDisplay(beside world: World) -> World {
        let other = World.with(.stays) { $0.timeout = 20.s }
        other.inspect = { if case .setLockedHint(let isSet) = $0 { world.send(.lockedHintChanged(isSet)) } }
        return other
    }

    private static func doAnything(to desktop: FakeDesktop, _ random: inout Seeded) {
        desktop.start()
        switch random.number(0...4) {
        case 0, 1: desktop.activate(locks: random.oneIn(2))
        case 2: if !desktop.isActive { desktop.isSwitchedOff = random.oneIn(4) }
        default: if desktop.isBlank { desktop.deactivate() }
        }
    }

    private static func doAnything(in world: World, _ referee: Referee, _ random: inout Seeded) {
        let isLocked = world.display.holdingLocker != nil
        switch random.number(0...15) {
        case 0, 1:
            world.input()
        case 2, 3:
            guard isLocked else { return }
            referee.ownerAuthenticates()
            world.unlock()
            world.wait(2.s)
        case 4, 5:
            referee.lockerCrashes()
            world.unlock(status: random.pick([134, 137, 139]))
        case 6:
            world.locker = random.pick(World.Locker.working + World.Locker.allCases)
        case 7, 8:
            world.removeObstacles()
            // The game is left out. Any program that covers the screen and takes both grabs just after a command has
            // handed over counts as a lock.
            world.obstruct(with: random.pick(World.Obstacle.allCases.filter { $0 != .game }))
        case 9:
            world.removeObstacles()
        case 10:
            world.send(random.pick([.lockDemanded(.logind), .lockDemanded(.corner), .coverClicked(10)]))
        case 11:
            world.request(random.pick([.lock, .clear, .restore, .disable(for: 1.m)]))
        case 12:
            world.send(.sleepAnnounced(limit: 5.s))
            world.wait(5.s)
            world.sleep(60.m)
        case 13:
            // Any program may set `LockedHint`, and the daemon of another display in the same session does so.
            world.send(.lockedHintChanged(random.oneIn(2)))
        case 14:
            referee.isUnlockAskedFor = true
            world.request(.unlock)
            world.wait(4.s)
            referee.isUnlockAskedFor = false
        default:
            if !isLocked { world.startLockerByHand(random.pick([.stays, .forks, .seeThrough])) }
        }
    }

    @Test(arguments: 0..<8, Setting.allCases)
    func confirmedIsTrueTheSealHoldsAndTheDeskNeverShows(seed: Int, setting: Setting) {
        let game = Self.play(seed: seed, in: setting)
        #expect(game.broken == [])
        #expect(game.proofs > 10)
        #expect(game.crashesHidden > 3)
    }

    @Test func theRefereeCatchesACoreThatBelievesAnyGrab() {
        let broken = (0..<3).flatMap { Self.play(seed: $0, lies: true).broken }
        #expect(Set(broken) == [7, 8, 9])
    }
}
