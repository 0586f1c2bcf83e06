import TestSupport
import Testing

@testable import IdleCore

/// What happens between a daemon's death and its successor's start, and what forged notes can do.
struct SuccessionTests {
    private func lockedWorld(_ locker: World.Locker = .stays) -> World {
        let world = World.with(locker) { $0.rules[0].reveal = .unlock }
        world.request(.lock)
        world.wait(5.s)
        world.forgetLog()
        return world
    }

    @Test func aPasswordBetweenTwoDaemonsUnlocks() {
        let world = lockedWorld()
        world.killKeptDaemon(meanwhile: { world.display.holdingLocker?.onSignal(0) })
        world.wait(2.s)
        #expect(world.unlocks == [.unlocked(wasConfirmed: true, .exit)])
        #expect(world.covered.isEmpty)
        #expect(world.display.showsDesk)
    }

    @Test(arguments: [World.Locker.stays, .wrapped])
    func aCrashBetweenTwoDaemonsShowsNothing(locker: World.Locker) {
        let world = lockedWorld(locker)
        world.observe = { [unowned world] in #expect(!world.display.showsDesk && world.isHidden(10)) }
        world.killKeptDaemon(meanwhile: { world.display.holdingLocker?.onSignal(139) })
        world.wait(5.s)
        #expect(world.status.isConfirmed)
    }

    @Test func aDesktopsLockThatEndsBetweenTwoDaemonsLiftsNoSeal() {
        let world = World.with(.stays) {
            $0.locker = .desktop
            $0.rules[0].reveal = .unlock
        }
        let desktop = world.startDesktop()
        world.request(.lock)
        world.wait(5.s)
        world.killKeptDaemon(meanwhile: { desktop?.deactivate() })
        world.wait(5.s)
        #expect(world.display.showsDesk)
        #expect(world.isHidden(10))
    }

    @Test(arguments: [false, true])
    func aDeathInTheMiddleOfAnUnlockLeavesNoCover(wasClearedByHand: Bool) {
        let world = World.with(.stays)
        if wasClearedByHand { world.request(.clear) }
        world.request(.lock)
        world.wait(5.s)
        let older = world.machine.windowNotes
        world.unlock()
        world.wait(1.s)
        world.killKeptDaemon(leaving: older)
        #expect(world.covered.isEmpty)
    }

    @Test func aDeathInTheMiddleOfAFailureLeavesTheCoversToAClick() {
        let world = World.with(.missing)
        let older = world.machine.windowNotes
        world.request(.lock)
        world.wait(15.s)
        world.killKeptDaemon(leaving: older)
        world.input()
        #expect(world.covered[10] == Caption(.failure, .click))
    }

    @Test func aDialogWhoseWindowClosesBetweenTwoDaemonsStaysCovered() {
        let world = World.with(.stays)
        world.request(.clear)
        world.open(.make(11, "dialog") { $0.transientFor = 10 })
        world.killKeptDaemon(meanwhile: { world.close(10) })
        #expect(world.isHidden(11))
    }

    @Test func aWindowsOwnClockGoesOnFromItsLastUse() {
        let world = World.with(.stays) { $0.rules[0].timeout = 2.m }
        world.wait(1.m)
        world.use(10)
        world.wait(30.s)
        world.killKeptDaemon()
        world.wait(until: 3.m - 1.ms)
        #expect(!world.isHidden(10))
        world.wait(1.ms)
        #expect(world.isHidden(10))
    }

    @Test func somebodyWhoTypesBetweenTwoDaemonsIsNotLockedOut() {
        let world = World { $0.maxInhibit = .zero }
        world.wait(10.m - 1.s)
        world.killKeptDaemon(meanwhile: {
            world.stall(3.s)
            world.resetCounter()
        })
        world.wait(9.m)
        #expect(world.lockTimes.isEmpty)
    }

    @Test func aStepThatHasLeftTheFileIsStillUndone() {
        let world = World { $0.steps = [Step(name: "dim", after: 1.m, run: .shell("dim"), undo: .shell("undim"))] }
        world.wait(2.m)
        var configuration = world.machine.configuration
        configuration.steps = []
        world.send(.reconfigured(configuration))
        world.killKeptDaemon()
        world.input()
        #expect(world.commands == ["dim", "undim"])
    }

    @Test(arguments: [true, false])
    func aShutScreenOutlastsItsSetting(isKilled: Bool) {
        let world = World.with(.fails) { $0.failClosed = true }
        world.request(.lock)
        world.wait(5.s)
        var configuration = world.machine.configuration
        configuration.failClosed = false
        world.send(.reconfigured(configuration))
        if isKilled { world.killKeptDaemon() }
        world.input()
        world.wait(5.s)
        #expect(world.lockTimes.count == 6)
        #expect(world.display.showsShield)
    }

    @Test func anExitThatWasUnderWayIsFinished() {
        let world = World { $0.steps = [Step(name: "dim", after: 1.m, run: .shell("dim"), undo: .shell("undim"))] }
        world.wait(2.m)
        world.request(.exit)
        world.killKeptDaemon()
        world.wait(1.s)
        #expect(world.times(of: .quit(.done)).count == 1)
        #expect(world.commands == ["dim", "undim"])
    }

    @Test func noForgedNoteStretchesAPolicyOrNamesALocker() {
        var random = Seeded(1)
        let words = ["", "true", "false", "0", "-1", "\(Int.max)", "99999999", "request", "signal", "evil", "fallback"]
        let keys = [
            "enabled", "timeline", "stopping", "listener", "away", "step", "task", "tries", "episode", "proof",
            "record", "command", "jobs", "locker-process",
        ]
        for _ in 0..<300 {
            let world = World {
                $0.maxInhibit = .zero
                $0.policy.timeout = 10.m
                $0.policy.allowExit = false
                $0.policy.allowDisable = false
            }
            world.wait(9.m)
            world.killKeptDaemon(forging: { notes in
                for key in keys where random.oneIn(2) {
                    notes = notes.without(key)
                    notes.add(key, more: (0..<9).map { _ in random.pick(words) })
                }
            })
            world.wait(10.m + 30.s)
            #expect(world.status.isConfirmed || world.display.showsShield)
            #expect(world.jobs.allSatisfy { !$0.job.isLocker || $0.job.command.text == "locker" })
        }
    }
}
