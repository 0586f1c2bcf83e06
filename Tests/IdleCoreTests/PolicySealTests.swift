import Testing

@testable import IdleCore

struct PolicySealTests {
    private func world(_ change: (inout Rule) -> Void = { _ in }) -> World {
        World(windows: [.page(10, "Records"), .make(20)]) {
            $0.rules = [.clinic(change), .emr { $0.timeout = 1.m }]
            $0.hasTimeout = false
        }
    }

    @Test(arguments: [true, false])
    func disablingStopsOnlyTheClocksThatItMay(outlastsDisabling: Bool) {
        let world = world { $0.outlastsDisabling = outlastsDisabling }
        for _ in 0..<5 {
            world.request(.disable(for: nil))
            world.wait(30.s)
            world.request(.enable)
        }
        #expect(world.status.cleared == (outlastsDisabling ? [10] : []))
    }

    @Test func aLockerThatCameBeforeThePolicysOwnLiftsNoSeal() {
        let world = world()
        world.locker = .slow
        world.wait(3.m)
        world.request(.lock)
        world.startLockerByHand()
        world.wait(1.s)
        #expect(world.status.isConfirmed)
        world.unlock()
        #expect(world.status.sealed == ["records"])
    }

    @Test func aScreensaverThatThePolicysLockerDidNotAskLiftsNoSeal() {
        let world = world()
        world.locker = .hangs
        world.wait(3.m)
        world.send(.coverClicked(10))
        world.lockResident()
        world.wait(2.s)
        #expect(world.status.isConfirmed)
        world.unlock()
        world.wait(2.s)
        #expect(world.status.sealed == ["records"])
    }

    @Test func theUserCannotExemptASealedProgramByCallingItALocker() {
        let world = World(windows: [.page(10, "Records")]) {
            $0.rules = [.clinic()]
            $0.knownLockers = [Glob("browser")]
        }
        world.request(.clear)
        world.open(.page(11, "") { $0.kind = .borderless })
        #expect(world.covered[11] != nil)
    }

    @Test(arguments: [World.Locker.missing, .fails, .locksNothing])
    func aPolicysLockerThatDoesNotLockGivesWayAtTheNextClick(_ locker: World.Locker) {
        let world = world { $0.lockers = [.shell("locker"), .shell("fallback")] }
        world.locker = locker
        world.wait(3.m)
        for _ in 0..<2 {
            world.input()
            world.send(.coverClicked(10))
            world.wait(15.s)
        }
        world.unlock()
        #expect(world.status.sealed == [])
    }

    @Test(arguments: [
        ("i3lock -n", true), ("~/lock >/dev/null", true), ("'my lock'", true), ("a; b", false), ("A=1 lock", false),
        ("$PREFIX lock", false), ("2>/dev/null A=1 lock", false), ("exec lock", false), ("\\exec lock", false),
    ])
    func onlyAPlainCommandTakesTheShellsPlace(line: String, does: Bool) {
        #expect(Command.shell(line).textWithoutShell == (does ? "exec " + line : line))
    }

    @Test func afterAnEndingThatCannotBeReadAClickStartsTheNextLocker() {
        let world = world { $0.lockers = [.shell("locker"), .shell("fallback")] }
        world.locker = .wrapped
        world.tellsExitStatus = false
        world.wait(3.m)
        for isLast in [false, true] {
            world.send(.coverClicked(10))
            world.wait(1.s)
            world.unlock()
            world.wait(2.s)
            #expect(world.status.sealed.isEmpty == isLast)
        }
        #expect(world.commands == ["locker", "fallback"])
    }
}
