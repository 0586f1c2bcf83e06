import Testing

@testable import IdleCore

struct LoginTests {
    private static let rule = Rule.clinic {
        $0.reveal = .click
        $0.login = .shell("ask")
    }

    /// Returns a world in which the records are cleared. The login exits with `status` after ten seconds, or hangs if
    /// `status` is nil.
    private func cleared(status: Int?, rules: [Rule] = [rule]) -> World {
        let world = World(windows: [.page(10, "Records 1"), .page(20, "Records 2")]) {
            $0.timeout = 600.m
            $0.rules = rules
        }
        world.commandResult = { _ in status.map { (10.s, $0) } }
        world.wait(3.m)
        return world
    }

    @Test(arguments: [0, 1, 127, 139, 143])
    func onlyExitZeroRevealsAndNothingLocks(status: Int) {
        let world = cleared(status: status)
        for id: WindowID in [10, 10, 20] { world.send(.coverClicked(id)) }
        world.wait(11.s)
        #expect(world.commands == ["ask"])
        #expect(world.jobs.first?.job.facts.contains("XLULL_WINDOW=0xa") == true)
        #expect(world.notices.contains(.login(rules: ["records"], succeeded: status == 0)))
        #expect(world.status.cleared == (status == 0 ? [] : [10, 20]))
        #expect(world.status.sealed == (status == 0 ? [] : ["records"]))
    }

    @Test func oneThatHangsIsEndedAndTheNextCanStart() throws {
        let world = cleared(status: nil)
        world.send(.coverClicked(10))
        let job = try #require(world.jobs.first).job.id
        world.wait(5.m)
        #expect(world.times(of: .end(job)) == [3.m + Login.timeLimit])
        #expect(world.times(of: .kill(job)).count == 1)
        world.send(.processEnded(job, ProcessExit(status: 0)))
        #expect(world.status.cleared == [10, 20])
        world.send(.coverClicked(10))
        #expect(world.commands == ["ask", "ask"])
    }

    @Test func aLockEndsItAndItsLateSuccessRevealsNothing() throws {
        let world = cleared(status: 0)
        world.send(.coverClicked(10))
        world.request(.lock)
        world.wait(1.m)
        #expect(world.status.isConfirmed)
        #expect(world.times(of: .end(try #require(world.jobs.first).job.id)) == [3.m])
        #expect(world.status.cleared == [10, 20])
        world.unlock()
        #expect(world.covered.isEmpty)
    }

    @Test func itsOwnWindowIsUsableForAsLongAsItRuns() {
        let world = cleared(status: 1)
        world.send(.coverClicked(10))
        world.open(
            .page(30, "Records login") {
                $0.job = world.jobs.first?.job.id
                $0.transientFor = 10
            })
        #expect(world.covered[30] == nil)
        world.wait(1.s)
        world.send(.coverClicked(10))
        #expect(world.times(of: .desktop(.windows(.activate(30)))) == [3.m, 3.m + 1.s])
        world.wait(1.m)
        #expect(world.covered[30] != nil)
    }

    @Test func aUsersLoginIsNoWayRoundAPolicy() {
        let own = Rule.records { $0.login = .shell("true") }
        for strict in [Self.rule, .clinic()] {
            let world = cleared(status: 0, rules: [strict, own])
            world.send(.coverClicked(10))
            world.wait(1.m)
            #expect(world.commands == ["locker"])
            #expect(world.status.cleared == [10, 20])
        }
    }

    @Test func neitherRestoreNorABrokenLockerStandsInForAPolicysLogin() {
        let world = cleared(status: 1)
        #expect(world.reply(to: world.request(.restore)) != .done)
        world.locker = .missing
        world.request(.lock)
        world.wait(5.s)
        world.send(.coverClicked(10))
        world.wait(1.m)
        #expect(world.commands.last == "ask")
        #expect(world.status.cleared == [10, 20])
    }
}
