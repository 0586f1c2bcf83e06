import Testing

@testable import IdleCore

/// What happens to the session as a whole: a switch, a wake, a log-off, and the daemon's exit.
struct SessionTests {
    private let away = Event.sessionSwitched(isInFront: false)
    private let back = Event.sessionSwitched(isInFront: true)

    // MARK: Switching

    @Test(arguments: [true, false])
    func aSwitchLocksOnRequestEvenWhenDisabled(isWanted: Bool) {
        let world = World {
            $0.lockOnSwitch = isWanted
            $0.startDisabled = true
        }
        world.send(away)
        world.wait(1.s)
        #expect(world.notices.contains(.locking(.sessionSwitch)) == isWanted)
        #expect(world.status.isConfirmed == isWanted)
    }

    @Test(arguments: [nil, 1.s, 7.s], [true, false])
    func aCommandThatOnlySwitchesToAGreeterHasFailed(lockSignalAfter delay: Duration?, isMouseMoving: Bool) {
        let world = World.with(.locksNothing)
        let client = world.request(.lock)
        world.wait(100.ms)
        if isMouseMoving { world.input(.motion) }
        world.wait(400.ms)
        world.send(away)
        if let delay { world.after(delay) { world.send(.lockDemanded(.logind)) } }
        world.wait(1.m)
        #expect(world.status.lockError?.contains("left the desk open") == true)
        #expect(world.reply(to: client) == .error(.failed, world.status.lockError ?? ""))
        #expect(world.lockTimes.count == 1)
    }

    @Test func theFallbackLocksBehindTheGreeter() {
        let world = World.with(.locksNothing) { $0.fallbackLocker = .shell("fallback") }
        world.wait(10.m + 30.s)
        world.send(away)
        world.wait(11.s)
        #expect(world.status.isConfirmed)
    }

    @Test func aScreensaverBehindTheGreeterGetsItsTime() {
        let world = World.with(.locksNothing)
        world.request(.lock)
        world.after(500.ms) { [away] in world.send(away) }
        world.after(7.s) { world.send(.lockDemanded(.logind)) }
        world.after(8.s) { world.lockResident() }
        world.wait(1.m)
        #expect(world.status.isConfirmed)
        #expect(!world.notices.contains { if case .lockFailed = $0 { true } else { false } })
    }

    @Test func aConsoleLockerThatRunsOnIsNoFailure() throws {
        let world = World.with(.hangs)
        world.request(.lock)
        world.send(away)
        world.wait(5.m)
        #expect(world.state == .locked)
        world.end(try #require(world.jobs.last).job.id, after: .zero, ProcessExit(status: 0))
        world.after(50.ms) { [back] in world.send(back) }
        world.wait(1.m)
        #expect(world.status.lockError == nil)
        #expect(world.unlocks.count == 1)
    }

    @Test(arguments: [true, false])
    func aTimeoutsCommandMayDeclineWhenItsUserHasGoneToAConsole(isAfterTimeout: Bool) {
        let world = World.with(.locksNothing)
        world.input(at: isAfterTimeout ? 11.m : 1.m)
        world.wait(100.ms)
        world.send(away)
        world.wait(15.m)
        #expect(!world.lockTimes.isEmpty)
        #expect(world.status.lockError == nil)
    }

    // MARK: The server's own reset of its counter

    @Test(arguments: [0.ms, 300.ms, 4.s], [2.s, 3.m])
    func sleepIsCountedThoughTheServerResetsItsCounter(after delay: Duration, slept: Duration) {
        let world = World { $0.onSleep = .count }
        world.input(at: 1.m)
        world.wait(1.s)
        world.sleep(slept)
        world.after(delay) { world.resetCounter() }
        world.wait(20.m)
        #expect(world.lockTimes == [11.m])
    }

    @Test(arguments: [true, false])
    func aReturnFromAConsoleIsNoInhibitorAndAPlayerStillIs(isPlaying: Bool) {
        let world = World()
        world.after(1.m) { [away] in world.send(away) }
        world.after(8.m) { [back] in world.send(back) }
        world.after(8.m + 700.ms) { world.resetCounter() }
        if isPlaying { world.after(8.m + 10.s) { world.resetCounter() } }
        world.wait(11.m)
        #expect(world.lockTimes == (isPlaying ? [] : [10.m]))
    }

    // MARK: Steps

    @Test(arguments: [true, false])
    func aStepThatSuspendsDoesSoAgainAfterAWakeWithNobodyThere(hasUndo: Bool) {
        let world = World {
            $0.steps = [
                Step(name: "dim", after: 1.m, run: .shell("dim"), undo: .shell("undim")),
                Step(name: "off", after: 2.m, run: .shell("off"), undo: nil),
                Step(name: "suspend", after: 3.m, run: .shell("suspend"), undo: hasUndo ? .shell("woken") : nil),
            ]
            $0.timeout = 600.m
            $0.onSleep = .count
        }
        world.wait(3.m + 5.s)
        world.forgetLog()
        world.sleep(60.m)
        let wake = world.now
        world.wait(10.m)
        world.input()
        world.wait(10.s)
        let undo = hasUndo ? ["woken"] : []
        #expect(world.commands == undo + ["off", "suspend"] + undo + ["undim"])
        #expect(world.jobs.first { $0.job.command.text == "suspend" }?.at == wake + 3.m)
    }

    // MARK: The hint

    @Test func aHintThatWasLeftSetIsClearedOnceTheDeskIsPlainlyOpen() {
        let world = World()
        world.obstruct(with: .menu)
        world.send(.lockedHintFound)
        world.wait(5.s)
        #expect(world.times(of: .setLockedHint(false)).isEmpty)
        world.removeObstacles()
        world.input(at: 1.m)
        #expect(world.times(of: .setLockedHint(false)) == [1.m])
    }

    @Test func aHintThatWasLeftSetStaysWhileAConsoleLockerMayOwnIt() {
        let world = World()
        world.send(away)
        world.send(.lockedHintFound)
        #expect(world.times(of: .setLockedHint(false)).isEmpty)
    }

    @Test func theHintGoesWithTheDaemon() {
        let world = World()
        world.wait(11.m)
        world.request(.exit)
        #expect(world.times(of: .setLockedHint(false)) == [11.m])
    }

    // MARK: Ending

    private func lockedWorld(logoffAfter: Duration?) -> World {
        let world = World(windows: [.make(10)]) {
            $0.rules = [.emr { $0.onRestore = .shell("on-restore") }]
            $0.onUnlock = .shell("on-unlock")
            $0.logoffAfter = logoffAfter
        }
        world.wait(11.m + 1.s)
        world.forgetLog()
        return world
    }

    @Test(arguments: [(1.m, true), (1.m, false), (nil, false)] as [(Duration?, Bool)], [143, 129, 1])
    func theEndOfTheSessionIsNoUnlock(story: (logoffAfter: Duration?, isLockerFirst: Bool), status: Int) {
        let world = lockedWorld(logoffAfter: story.logoffAfter)
        world.after(story.isLockerFirst ? 0.ms : 100.ms) { world.unlock(status: status) }
        world.after(50.ms) { world.send(.terminated(.signal)) }
        world.after(51.ms) { world.send(.reconfigured(world.machine.configuration)) }
        world.wait(1.s)
        #expect(world.times(of: .desktop(.shield(nil))).isEmpty)
        #expect(world.covered[10] != nil)
        world.send(.terminated(.displayClosed))
        world.send(.reconfigured(world.machine.configuration))
        #expect(world.notices == [.stopped(.signal, by: nil)])
        #expect(world.commands.isEmpty)
    }

    @Test(arguments: [143, 129])
    func anEndOfTheSessionThatReachesTheLockerFirstIsNoUnlock(status: Int) {
        let world = lockedWorld(logoffAfter: nil)
        world.unlock(status: status)
        world.wait(50.ms)
        world.send(.terminated(.signal))
        world.wait(1.s)
        #expect(world.times(of: .desktop(.shield(nil))).isEmpty)
        #expect(world.covered[10] != nil)
        world.send(.terminated(.displayClosed))
        #expect(world.notices == [.stopped(.signal, by: nil)])
    }

    @Test func aDisplayThatClosesRestoresNothing() {
        let world = lockedWorld(logoffAfter: nil)
        world.send(.terminated(.displayClosed))
        #expect(world.notices == [.stopped(.displayClosed, by: nil)])
    }

    @Test func aDaemonThatEndsAloneRestoresTheWindowsUnderTheLock() {
        let world = lockedWorld(logoffAfter: nil)
        world.send(.terminated(.signal))
        world.wait(1.s)
        #expect(world.notices == [.restored([10], rules: ["emr"]), .stopped(.signal, by: nil)])
    }

    @Test(arguments: [(0, 1.s), (143, 3.s)])
    func aLogOffThatEndsNothingShutsNobodyOut(status: Int, within time: Duration) {
        let world = lockedWorld(logoffAfter: 1.m)
        world.unlock(status: status)
        world.wait(time)
        #expect(world.unlocks.count == 1)
        #expect(world.covered.isEmpty)
    }
}
