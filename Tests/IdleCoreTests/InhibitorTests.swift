import Testing

@testable import IdleCore

struct InhibitorTests {
    @Test(arguments: [(60.m, 70.m), (235.m, 240.m), (500.m, 240.m)])
    func theEndOfAnInhibitorGivesAFreshTimeoutWithinTheCeiling(endsAt end: Duration, locksAt time: Duration) {
        let world = World()
        world.send(.inhibitorsChanged(.dbus, [.film]))
        #expect(world.status.inhibitors == [.film])
        world.wait(until: end)
        world.send(.inhibitorsChanged(.dbus, []))
        world.wait(until: 600.m)
        #expect(world.lockTimes == [time])
    }

    @Test func anInhibitorCancelsAWarningButNotAGrace() {
        for (time, state) in [(9.m + 40.s, State.active), (10.m + 5.s, .grace)] {
            let world = World {
                $0.warn = 30.s
                $0.grace = 10.s
            }
            world.wait(time)
            world.send(.inhibitorsChanged(.dbus, [.film]))
            #expect(world.state == state)
        }
    }

    @Test func aCeilingOfZeroIgnoresThemAndAsksNothing() {
        let world = World {
            $0.maxInhibit = .zero
            $0.notWhen = [.shell("busy")]
        }
        world.send(.inhibitorsChanged(.dbus, [.film]))
        world.wait(11.m)
        #expect(world.lockTimes == [10.m])
        #expect(world.commands == ["locker"])
        #expect(world.status.inhibitors.isEmpty)
    }

    @Test func aQuestionIsAskedOnlyWhenDueAndThenUntilItSaysNo() throws {
        let world = World { $0.notWhen = [.shell("busy")] }
        world.wait(30.m)
        #expect(world.jobs.first?.at == 10.m)
        #expect(world.status.inhibitors.map(\.reason) == ["busy"])
        world.commandResult = { _ in (10.ms, 1) }
        world.wait(30.m)
        #expect(world.lockTimes.count == 1)
        #expect((40.m...41.m + 1.s).contains(try #require(world.lockTimes.first)))
    }

    @Test func aQuestionThatHangsDelaysTheLockTwoSeconds() {
        let world = World { $0.notWhen = [.shell("busy")] }
        world.commandResult = { _ in nil }
        world.wait(11.m)
        #expect(world.lockTimes == [10.m + 2.s])
        #expect(world.times(of: .kill(1)) == [10.m + 2.s])
    }

    @Test func softwareResetsInhibitUpToTheCeiling() {
        let world = World { $0.maxInhibit = 60.m }
        for minute in 1...70 {
            world.wait(until: minute.m)
            world.resetCounter()
            if minute == 30 { #expect(world.status.inhibitors.map(\.source) == [.reset]) }
        }
        #expect(world.lockTimes == [60.m])
    }

    @Test func aScreenThatShrinksUnderThePointerIsNoInhibitor() {
        let world = World()
        world.wait(5.m)
        world.screenWidth = 400
        world.pointer.x = 399
        world.resetCounter()
        world.wait(20.m)
        #expect(world.lockTimes == [10.m])
    }

    @Test func aHeldKeyIsNeitherAPersonNorAnInhibitor() {
        let world = World()
        world.input(at: 1.m)
        world.isKeyHeld = true
        world.wait(20.m)
        #expect(world.lockTimes == [11.m])
    }

    @Test func jitterNeverAddsUpAndRealMotionCounts() throws {
        let world = World { $0.ignoredMotion = 5 }
        for tick in 0..<9000 {
            world.wait(100.ms)
            world.pointer.x = (tick < 1000 ? 500 : 600) + tick % 7 - 3
            world.input(.motion)
        }
        #expect(world.lockTimes.count == 1)
        #expect((11.m + 40.s...11.m + 45.s).contains(try #require(world.lockTimes.first)))
    }

    @Test func aJumpJustAfterARestsSampleCounts() {
        let world = World { $0.ignoredMotion = 5 }
        world.input(.motion, at: 1.m)
        // The pointer jumps after the sample, and before the order to listen again is carried out.
        world.inspect = { [unowned world] in if $0 == .desktop(.selectInput(.everything)) { world.pointer.x = 900 } }
        world.wait(5.s)
        #expect(world.status.idle < 5.s)
    }

    @Test func aLockingCornerNeedsThePointerToArriveAndRest() {
        let world = World { $0.corners.actions = [.nothing, .lock, .inhibit, .nothing] }
        world.pointer = (995, 3)
        world.input(.motion, at: 1.m)
        world.wait(1.m)
        #expect(world.lockTimes == [1.m + 5.s])
        world.unlock()
        world.input()
        world.wait(1.m)
        #expect(world.state == .active)
        world.pointer = (0, 999)
        world.input(.motion)
        world.wait(60.m)
        #expect(world.lockTimes.count == 1)
        #expect(world.status.inhibitors.map(\.source) == [.corner])
    }
}

struct StepTests {
    private let world = World {
        $0.steps = [("off", 20.m), ("dim", 4.m)].map {
            Step(name: $0, after: $1, run: .shell($0), undo: .shell("un" + $0))
        }
    }

    @Test(arguments: [Request.reset, .disable(for: nil), .exit])
    func stepsGoOnWhileLockedAndAreUndoneInReverse(by request: Request) {
        world.wait(30.m)
        world.request(request)
        world.wait(1.s)
        #expect(world.commands == ["dim", "locker", "off", "unoff", "undim"])
        #expect(world.jobs.prefix(3).map(\.at) == [4.m, 10.m, 20.m])
    }

    @Test func anUndoWaitsForItsOwnCommand() {
        world.commandResult = { _ in (30.s, 0) }
        world.input(at: 4.m + 1.s)
        world.wait(1.m)
        #expect(world.jobs.map(\.at) == [4.m, 4.m + 30.s])
    }

    @Test func atExitACommandThatHangsIsKilledBeforeItsUndo() {
        world.commandResult = { _ in nil }
        world.wait(5.m)
        world.request(.exit)
        world.wait(4.s)
        #expect(world.times(of: .kill(1)) == [5.m + 3.s])
        #expect(world.commands == ["dim", "undim"])
        #expect(world.log.contains { $0.effect == .quit(.done) })
    }

    @Test func anEarlyStepDoesNotFireOnSomeoneWhoTypes() {
        let world = World { $0.steps = [Step(name: "dim", after: 30.s, run: .shell("dim"), undo: nil)] }
        world.isKeyHeld = true
        for second in 1...300 { world.input(at: second.s) }
        #expect(world.jobs.isEmpty)
    }

    @Test func aStepDoesNotFireTheMomentTheMachineWakes() {
        world.wait(15.m)
        world.sleep(60.m)
        world.wait(30.m)
        #expect(world.jobs.last?.at == 95.m)
    }
}
