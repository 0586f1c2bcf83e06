import Testing

@testable import IdleCore

/// The desk's owner can always get back in, and loses nothing on the way.
struct OwnerTests {
    private static func endings(in world: World) -> [Effect] {
        world.log.map(\.effect).filter {
            switch $0 {
            case .end, .kill, .endProcess, .desktop(.disconnectOwner): true
            default: false
            }
        }
    }

    private static func type(in world: World, for duration: Duration) {
        let end = world.now + duration
        while world.now < end {
            world.input(.motion)
            world.input()
            world.wait(500.ms)
        }
    }

    // MARK: What is ended

    @Test(arguments: [5.ms, 3.s], [true, false])
    func whatAFinishedScriptLeftRunningLivesOn(runTime: Duration, isCancelled: Bool) throws {
        let world = World.with(.hangs)
        world.request(.lock)
        world.end(try #require(world.jobs.first).job.id, after: runTime, ProcessExit(status: 0, othersRemain: true))
        world.wait(4.s)
        if isCancelled { world.request(.unlock) }
        Self.type(in: world, for: 20.s)
        #expect(Self.endings(in: world) == [])
        #expect(world.state == .active)
    }

    @Test func aConsoleLockersScriptThatRestartsACompositorHasNotFailed() throws {
        let world = World.with(.hangs) { $0.fallbackLocker = .shell("fallback") }
        world.request(.lock)
        world.end(try #require(world.jobs.first).job.id, after: 1.m, ProcessExit(status: 0, othersRemain: true))
        world.wait(1.m)
        Self.type(in: world, for: 5.s)
        #expect(world.commands == ["locker"])
        #expect(world.status.lockError == nil)
        #expect(world.covered.isEmpty)
    }

    @Test func aCommandThatHangsIsEnded() throws {
        let world = World.with(.hangs)
        world.request(.lock)
        Self.type(in: world, for: 12.s)
        #expect(Self.endings(in: world) == [.end(try #require(world.jobs.first).job.id)])
    }

    @Test func aLockerThatAFinishedScriptLeftWaitingIsEndedAlone() throws {
        let world = World.with(.hangs)
        world.obstruct(with: .rootGrab)
        world.request(.lock)
        let job = try #require(world.jobs.first).job.id
        let locker = world.display.connect("i3lock", job: job, isLocker: true)
        let anothers = world.display.connect("slock", isLocker: true)
        for program in [locker, anothers] { world.display.grab(.pointer, for: program) }
        world.end(job, after: 5.ms, ProcessExit(status: 0, othersRemain: true))
        world.wait(2100.ms)
        #expect(Self.endings(in: world) == [.endProcess(pid: locker.pid, forcibly: false)])
    }

    @Test func anUnlockEndsWhatTheCommandLeftHoldingTheKeyboard() throws {
        let world = World.with(.hangs)
        world.request(.lock)
        let job = try #require(world.jobs.first).job.id
        let locker = world.display.connect("mylock", job: job, isLocker: true)
        world.display.grab(.keyboard, for: locker)
        world.wait(5.ms)
        world.processEnded(locker.pid, status: 0, isChild: true)
        world.end(job, after: .zero, ProcessExit(status: 0, othersRemain: true))
        world.wait(5.s)
        world.request(.unlock)
        #expect(Self.endings(in: world) == [.end(job)])
    }

    @Test(arguments: [true, false], [nil, World.Obstacle.viewer])
    func aLockerWithNoNameIsNeitherEndedNorProven(hasRecord: Bool, obstacle: World.Obstacle?) {
        for requiresLock in [true, false] {
            let world = World.with(.nameless, hasRecord: hasRecord) { $0.requireLock = requiresLock }
            if let obstacle { world.obstruct(with: obstacle) }
            world.request(.lock)
            world.wait(1.s)
            Self.type(in: world, for: 1.m)
            #expect(Self.endings(in: world) == [])
            #expect(world.display.holdingLocker?.escapes == 0)
            #expect(!world.status.isConfirmed)
            #expect((world.status.lockError != nil) == requiresLock)
        }
    }

    // MARK: Getting back in

    private static func crash(_ world: World, times: Int) {
        for _ in 0..<times {
            world.wait(5.s)
            world.unlock(status: 139)
        }
        world.wait(5.s)
    }

    @Test func lockersThatKeepCrashingTakeTurns() {
        let world = World.with(.stays) { $0.fallbackLocker = .shell("fallback") }
        world.request(.lock)
        Self.crash(world, times: 6)
        #expect(world.commands == ["locker", "locker", "locker", "fallback", "fallback", "fallback", "locker"])
        #expect(world.status.isConfirmed)
    }

    @Test func aSuccessorGoesOnCountingTheLockersCrashes() {
        let world = World.with(.stays) { $0.fallbackLocker = .shell("fallback") }
        world.request(.lock)
        Self.crash(world, times: 2)
        world.killKeptDaemon()
        Self.crash(world, times: 1)
        #expect(world.commands == ["locker", "locker", "locker", "fallback"])
    }

    @Test func aSuccessorGoesBackToTheLockerThatCrashedIfTheFallbackFails() {
        let world = World.with(.stays) { $0.fallbackLocker = .shell("fallback") }
        world.request(.lock)
        Self.crash(world, times: 3)
        world.killKeptDaemon()
        world.fallback = .fails
        Self.crash(world, times: 1)
        world.wait(1.m)
        #expect(world.commands.last == "locker")
        #expect(world.status.isConfirmed)
    }

    @Test(arguments: [World.Locker.missing, .fails, .locksNothing])
    func crashingTheLockerIsNoWayInThoughTheFallbackIsBroken(_ fallback: World.Locker) {
        let world = World.with(.stays) { $0.fallbackLocker = .shell("fallback") }
        world.fallback = fallback
        world.request(.lock)
        Self.crash(world, times: 3)
        world.wait(1.m)
        #expect(world.commands.contains("fallback"))
        #expect(world.status.isConfirmed)
        #expect(world.unlocks.isEmpty)
    }

    @Test(arguments: [(10.s, 19_500.ms), (5.m, 35.s)])
    func logOffWaitsForThePasswordButNotForEver(typing: Duration, logsOffAfter: Duration) throws {
        let world = World.with(.stays) { $0.logoffAfter = 30.m }
        world.request(.lock)
        world.wait(1.s)
        let lockedAt = try #require(world.times(of: .locked(isConfirmed: true)).first)
        world.wait(until: lockedAt + 30.m - 5.s)
        let start = world.now
        Self.type(in: world, for: typing)
        world.wait(5.m)
        #expect(world.times(of: .endSession) == [start + logsOffAfter])
    }

    // MARK: Closing

    private static func closings(in world: World) -> [WindowID] {
        world.log.compactMap { if case .desktop(.windows(.askToClose(let id))) = $0.effect { id } else { nil } }
    }

    private static func restart(_ old: WindowID, as new: WindowID, in world: World) {
        world.close(old)
        world.wait(1.s)
        world.open(.make(new))
    }

    @Test(arguments: [nil, 2.m])
    func aKiosksBrowserIsClosedOnceForEachAbsence(ownTimeout: Duration?) {
        let world = World(windows: [.make(10)]) {
            $0.grace = 600.m
            $0.rules = [.emr { $0.action = .close }]
            $0.rules[0].timeout = ownTimeout
        }
        world.wait(11.m)
        Self.restart(10, as: 20, in: world)
        world.wait(60.m)
        #expect(Self.closings(in: world) == [10])
        #expect(world.covered[20] != nil)
        world.input()
        world.send(.coverClicked(20))
        #expect(world.covered.isEmpty)
        world.wait(11.m)
        #expect(Self.closings(in: world) == [10, 20])
    }

    @Test func workInAnotherWindowDoesNotCloseARestartedOneAgain() {
        let world = World(windows: [.make(10)]) { $0.rules = [.emr { $0.action = .close }] }
        world.request(.clear)
        world.wait(1.s)
        world.input()
        Self.restart(10, as: 20, in: world)
        #expect(Self.closings(in: world) == [10])
        world.request(.restore)
        world.request(.clear)
        #expect(Self.closings(in: world) == [10, 20])
    }

    @Test func eachWindowThatTheVisitorLeftIsClosedAtItsOwnTime() {
        let world = World(windows: [.make(10), .make(20)]) {
            $0.rules = [.emr { $0.action = .close }]
            $0.rules[0].timeout = 2.m
        }
        world.wait(1.m)
        world.use(20)
        world.wait(5.m)
        #expect(Self.closings(in: world) == [10, 20])
    }

    // MARK: Picks

    @Test func aPickEndsWithItsWindowAndTheDialogsThatOutliveIt() {
        let world = World(windows: [.make(10), .make(11) { $0.transientFor = 10 }]) {
            $0.rules = [Rule(name: "pick", matches: [.id(10)])]
        }
        world.request(.clear)
        world.close(10)
        #expect(world.covered[11] != nil)
        #expect(world.times(of: .dropRules(naming: 10)).isEmpty)
        world.close(11)
        #expect(world.times(of: .dropRules(naming: 10)).count == 1)
    }
}
